/* SPDX-License-Identifier: MIT */
/*
 * The rule for a device's load "right now". Its last window will usually do, but not if
 * that is too short, or is the sleep between two frames, or is stale: it began long ago,
 * because nobody was looking. The meter then measures at least a period from the totals.
 */
#ifndef DT_METER_H
#define DT_METER_H

#include "sample.h"

/* A window of more periods than this is stale, and such a sleep is no gap between frames. */
#define DT_LONG_PERIODS 4

/* For one device. Starts zeroed, and ends with dt_meter_release(). */
struct dt_meter {
	bool fed, measuring;
	bool needs_base;	/* the first window was no place to measure from */
	struct drmtelem_sample base, reading;
};

/* A device's period, or the kernel's default if @period_ns is 0 or unknown. */
uint64_t dt_period(uint64_t period_ns);

/* Whether the window began long before the caller started to look, @watched_ns ago. */
bool dt_sample_is_stale(const struct drmtelem_sample *sample, uint64_t period_ns,
			uint64_t watched_ns);

/* Whether the window is too short for its load to mean much: under 3/4 of a period. */
bool dt_sample_is_short(const struct drmtelem_sample *sample, uint64_t period_ns);

/* Give it the newest sample. Returns 1 if @meter->reading is now current, 0 if not, or -ENOMEM. */
int dt_meter_feed(struct dt_meter *meter, const struct drmtelem_sample *sample, uint64_t period_ns,
		  uint64_t watched_ns);
void dt_meter_release(struct dt_meter *meter);

#endif
