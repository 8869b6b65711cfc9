/* SPDX-License-Identifier: MIT */
/*
 * A child process for jobs that may block for ever, such as reading a hung GPU's files. A thread
 * would not do: while it is in an uninterruptible sleep, its process cannot exit. The child does
 * one job at a time, and finds the request and leaves the result in shared memory.
 */
#ifndef CHILD_H
#define CHILD_H

#include <sys/types.h>

#include "base/util.h"

/* Starts zeroed. */
struct child {
	void *shared;
	pid_t pid;			/* 0 if it has not started, or has died */

	/* Private. */
	size_t size;
	int socket;
	bool busy, killed;
};

/* Start a child whose job is to call @work with @size shared bytes. Returns 0, or -1 and errno. */
int child_start(struct child *child, size_t size, void (*work)(void *shared));

/* Have it do its job once. */
void child_ask(struct child *child);

/* Returns whether the job is over by @deadline, because it is done or the child has died. */
bool child_wait(struct child *child, uint64_t deadline);

/* The kernel may not let a busy child die, so child_wait() must still tell when it has. */
void child_kill(struct child *child);

/* End a child that is not busy, and zero @child. */
void child_end(struct child *child);

/* Whether @pid is one of these children. */
bool is_child(pid_t pid);

#endif
