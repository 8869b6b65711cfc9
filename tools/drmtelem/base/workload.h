/* SPDX-License-Identifier: MIT */
/* The COMMAND that "stat" and "record" run. Its end, like any signal, requests a stop. */
#ifndef WORKLOAD_H
#define WORKLOAD_H

#include <sys/types.h>

#include "base/util.h"

struct workload {
	pid_t pid;			/* 0 once it has ended */
	int status;			/* then its exit status, as a shell gives it */
	bool interrupted;		/* a signal asked us to end, or killed it */
};

/* Run @argv and pass signals on to it. If it cannot start, exit with 126 or 127 as a shell does. */
void workload_start(struct workload *workload, char **argv);

/* Say that @name could not be run because of @err, and return that exit status. */
int workload_cannot_run(const char *name, int err);

/* Withdraw any request to stop, and return whether it has ended. It does not block. */
bool workload_ended(struct workload *workload);

/* Block the signals that were passed on, so that another Ctrl-C does not cost the output. */
void workload_block_signals(void);

#endif
