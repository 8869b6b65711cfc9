/* SPDX-License-Identifier: MIT */
/* The processes that hold the same open file. fdinfo does not say which of them uses it. */
#ifndef HOLDERS_H
#define HOLDERS_H

#include "procs/walk.h"

/* One descriptor for each process. Starts zeroed; free @at. */
struct holders {
	struct descriptor *at;
	size_t count;
};

/* Add them in the order of their pids, or else call holders_sort() afterwards. */
void holders_add(struct holders *holders, const struct descriptor *descriptor);
void holders_sort(struct holders *holders);

/* The holder that most likely uses the file. There must be one. @gaps are those of the walk. */
const struct descriptor *holders_owner(const struct holders *holders, int gaps);

/* If there are any, allocate "1 412" in @pids and "1 (systemd), 412 (sleep)" in @for_people. */
void holders_list(const struct holders *holders, char **pids, char **for_people);

#endif
