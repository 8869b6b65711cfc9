/* SPDX-License-Identifier: MIT */
/*
 * The time axis of a recording. It is 0 where the first line starts, and runs that were joined
 * with cat follow each other without a gap. A later line may start before 0: "record" writes its
 * first mark in the middle of a window. Lines are only roughly in the order of their ends.
 *
 * If a device is asleep when a run starts, its first line is the sleep so far, perhaps hours
 * long. That line has no length on the axis, and the next one starts where it is.
 */
#ifndef TIMELINE_H
#define TIMELINE_H

#include "model/event.h"

/* No time on the axis is further from 0, so sums and differences of two cannot overflow. */
#define TIMELINE_MAX (INT64_MAX / 4)

/* Lines whose timestamps never fall within a run: a device's samples, for example. */
struct sequence {
	uint64_t run;
	int64_t timestamp_ns;

	/* Only for a device. */
	uint64_t seq;			/* of its last sample */
	bool had_clock;			/* in that sample */
	bool plugged;			/* no "added" or "removed" line has followed that sample */
	bool gap_explained;		/* a "lost" or "added" line has followed it */
};

/* Both structs start zeroed. */
struct timeline {
	uint64_t run;			/* counts from 1 */
	int64_t offset_ns;		/* from a timestamp of this run to the axis */
	int64_t latest_ns;		/* the highest timestamp of this run */
	bool gap_explained;		/* by any device's lost windows or replug */
	struct sequence cpu, marks;
};

/* Set @event's place on the axis. @samples belongs to its device, if it has one. */
void timeline_place(struct timeline *timeline, struct sequence *samples, struct event *event);

#endif
