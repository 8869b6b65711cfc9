/* SPDX-License-Identifier: MIT */
/*
 * Waits for a sample, a mark or a deadline. poll() would set up both descriptors and a timer for
 * each sample, which costs nearly half as much as handling the sample.
 */
#ifndef RECORD_WAITER_H
#define RECORD_WAITER_H

#include "base/util.h"

struct waiter {
	/* Private. */
	int epoll, timer;
	uint64_t deadline;		/* for which @timer is set */
};

/* Returns 0 or fail(). */
int waiter_open(struct waiter *waiter, int source_fd, int marks_fd);

/*
 * Wait until @deadline at the latest, a time of now_ns(). A signal ends the wait too. The source
 * must have been read until it had no event left. Returns whether there are marks to read.
 */
bool waiter_wait(struct waiter *waiter, uint64_t deadline);
void waiter_close(struct waiter *waiter);

#endif
