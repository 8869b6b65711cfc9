/* SPDX-License-Identifier: MIT */
/* The private state of a live source, which live.c shares with its queries. */
#ifndef QUERY_H
#define QUERY_H

#include "model/source.h"

/* A device's @link. */
struct link {
	struct drmtelem_device *handle;	/* NULL while unplugged */
	bool had_window;		/* the library has given a window of it, stale or not */
	bool has_last;
	struct drmtelem_sample last;	/* the last that was passed on, or an interval's start */
};

struct live {
	struct source source;
	struct drmtelem *ctx;
	uint64_t opened_ns;
	struct drmtelem_sample sample;

	uint64_t interval_ns, next_tick;
	size_t tick_index;		/* the next device to ask in this tick */
};

/* Copy a sample from the library, and set the members that it leaves to the programs. */
void live_copy_sample(struct drmtelem_sample *sample, const struct drmtelem_sample *from);

#endif
