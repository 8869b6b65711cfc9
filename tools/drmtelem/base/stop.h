/* SPDX-License-Identifier: MIT */
/*
 * Ending a command in good order. Once a stop is requested, every blocking
 * system call soon fails with EINTR, so a loop needs no poll() to notice it.
 * This takes SIGALRM and ITIMER_REAL.
 */
#ifndef STOP_H
#define STOP_H

#include "base/util.h"

/* Request a stop on @signo. */
void stop_on(int signo);

/* Request a stop on SIGINT and SIGTERM, and on SIGHUP unless that is ignored. */
void stop_on_interrupt(void);

/* Request a stop in @ns. */
void stop_after(uint64_t ns);

/* The signal that asked for the stop, or 0. */
int stop_requested(void);

/* Withdraw the request, to block again. */
void stop_clear(void);

#endif
