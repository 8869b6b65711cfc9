/* SPDX-License-Identifier: MIT */
/* A device's mean frequency, its time at each frequency, and its changes of clock. */
#ifndef CLOCKS_H
#define CLOCKS_H

#include "cmd/stat/sums.h"
#include "model/sample.h"

struct residency {
	uint64_t hz, time_ns;
};

/* Starts zeroed, but for @changes and @last_hz, which start as UNKNOWN. The caller frees @at. */
struct clocks {
	struct residency *at;		/* sorted */
	size_t count;
	double time_ns;			/* the sum of their times */
	struct mean mean;
	uint64_t changes;
	uint64_t last_hz;		/* make it UNKNOWN where a run ends */
};

/* Add @awake_ns at @sample's clock, if it has one. */
void clocks_add_time(struct clocks *clocks, const struct drmtelem_sample *sample,
		     uint64_t awake_ns);

/* Move on to @sample's clock, if it has one. Returns whether that is a change. */
bool clocks_follow(struct clocks *clocks, const struct drmtelem_sample *sample);

#endif
