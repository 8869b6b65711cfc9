/* SPDX-License-Identifier: MIT */
/*
 * How every command waits for a signal. A signal requests a stop. From then on, each
 * blocking system call soon fails with EINTR, so a loop needs no poll() to notice it.
 * This uses SIGALRM and ITIMER_REAL.
 */
#ifndef STOP_H
#define STOP_H

#include <sys/types.h>

#include "base/util.h"

/* Request a stop on @signo, and unblock it. */
void stop_on(int signo);

/* Also send each such signal to the child @pid, unless it got it too; 0 ends that. */
void stop_pass_on(pid_t pid);

/* Request a stop on SIGINT and SIGTERM, and on SIGHUP unless that is ignored. */
void stop_on_interrupt(void);

/* Request a stop in @ns. */
void stop_after(uint64_t ns);

/* The signal that asked for the stop, or 0. */
int stop_requested(void);

/* Withdraw the request, to block again. */
void stop_clear(void);

/* The same, and return whether it came from a signal that asks a program to end. */
bool stop_clear_was_end(void);

#endif
