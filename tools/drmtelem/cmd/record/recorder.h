/* SPDX-License-Identifier: MIT */
/* One run of "record", from its first mark to its last window. */
#ifndef RECORDER_H
#define RECORDER_H

#include "model/source.h"

/* /proc/stat counts in ticks of 10 ms, so the load of a shorter time is noise. */
#define CPU_INTERVAL_MIN_NS (20 * NS_PER_MS)

struct request {
	const char *output;
	char **command;			/* or NULL */
	uint64_t duration_ns;		/* or 0 */
	uint64_t cpu_interval_ns;
	bool no_clients;
};

/* Record @src, which is of LIVE_WINDOWS, and close it. Returns the exit status. */
int recorder_run(struct source *src, const struct request *request);

#endif
