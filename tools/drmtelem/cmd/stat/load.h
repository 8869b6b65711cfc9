/* SPDX-License-Identifier: MIT */
/*
 * A device's mean, p95 and peak load. A window of a few milliseconds is often all busy or all
 * idle, so the p95 and the peak are taken from stretches: consecutive windows that together
 * last about a period. No time is in two stretches, so the mean cannot exceed the peak.
 */
#ifndef LOAD_H
#define LOAD_H

#include "model/sample.h"

#define LOAD_STEPS	1000
/* Far more engines or regions than a device has. It bounds what a damaged recording costs. */
#define NAMES_LIMIT	256

/* Load times time: the device's own, or each engine's while the device has none. Starts zeroed. */
struct load_sum {
	double time_ns, own, engines[NAMES_LIMIT];
};

/* Starts zeroed. */
struct stretches {
	struct load_sum open;		/* still too short */
	struct load_sum previous;	/* complete, but stretches_break() may add to it */
	double time_at_load[LOAD_STEPS + 1];
	double time_ns, peak;
};

/* Add @sample's window, if its load is known. @engines names all of the device's engines. */
void load_add(struct load_sum *sum, const struct drmtelem_sample *sample,
	      const struct dt_parts *engines);

/* In percent, or NaN. For a device with engines only, it is the busiest engine's. */
double load_mean(const struct load_sum *sum);

/* Add the next @window, which is not empty. Unless @may_end, a short one ends no stretch. */
void stretches_add(struct stretches *all, struct load_sum window, double period_ns, bool may_end);

/* Call this at each gap in the windows, and at their end. */
void stretches_break(struct stretches *all, double period_ns);

/* Call this last. Both loads are NaN if there was no window. */
void stretches_finish(struct stretches *all, double *p95, double *peak);

#endif
