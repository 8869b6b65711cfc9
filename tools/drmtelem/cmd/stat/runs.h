/* SPDX-License-Identifier: MIT */
/* A recording can be several runs of "watch", joined by cat. This finds those that overlap. */
#ifndef RUNS_H
#define RUNS_H

#include "model/sample.h"

/* The first runs are remembered, and in the last place the latest. */
#define RUNS_LIMIT 64

/* Starts zeroed. */
struct runs {
	struct run {
		uint64_t from_ns, to_ns, wall_from_ns, wall_to_ns;
	} current, earlier[RUNS_LIMIT];
	size_t n_earlier;
	bool replugged;		/* @current follows a replug, so it repeats no earlier run */
	bool overlap;		/* the result */
};

/* Extend the current run to the end of @sample's window. */
void runs_add(struct runs *runs, const struct drmtelem_sample *sample);
void runs_end_current(struct runs *runs);

#endif
