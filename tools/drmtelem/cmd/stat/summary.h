/* SPDX-License-Identifier: MIT */
/* What "stat" adds up for one device, in memory that does not grow with time. */
#ifndef SUMMARY_H
#define SUMMARY_H

#include "cmd/stat/load.h"
#include "cmd/stat/runs.h"
#include "model/source.h"

/* A mean that is weighted by time. */
struct mean {
	double sum, time_ns;
};

struct residency {
	uint64_t hz, time_ns;
};

/* A figure that the device never reported is UNKNOWN, or NaN. */
struct summary {
	/* For the report. The loads and the mean frequency are set by summary_finish(). */
	const struct device *dev;
	uint64_t windows, lost, duration_ns, busy_ns, busy_cycles, suspended_ns, throttled_ns;
	double load_mean, load_p95, load_peak, freq_mean;
	struct residency *freqs;	/* sorted */
	size_t n_freqs;
	struct dt_parts engines;	/* their load_percent is a mean */
	struct dt_parts regions;	/* their used_bytes is a peak */

	uint64_t load_unknown_ns, sampled_ns;
	struct mean freq;
	struct load_sum load;
	struct stretches stretches;
	struct runs runs;
	bool reports_load;		/* even if no window had one */
	struct engine_sums {
		struct mean load;
		uint64_t sampled_ns;	/* the sampled time for which it had a load */
	} engine_sums[NAMES_LIMIT];	/* one for each of @engines */

	struct drmtelem_sample last, span;
	bool has_last;
	bool last_was_awake;		/* the totals show no sleep in @last's window */
	bool bridge;			/* a gap before the next window is part of the run */
	bool unplugged;			/* a "removed" event came after @last */
	bool cut_short;			/* a signal ended the wait for the last window */
};

/* The summary in @dev->priv, which is made on first use. */
struct summary *summary_of(struct device *dev);
void summary_free(void *priv);

/* These two return 0, or fail() if the device has had too many engines or regions. */
int summary_take(struct summary *summary, const struct event *event);

/* Start the summary where @sample's window ends. */
int summary_start_after(struct summary *summary, const struct drmtelem_sample *sample);

/*
 * Call this after the last event. If the load was unknown for over 1% of the duration, it
 * makes all figures of load and work unknown, and returns true: the rest of the run may be
 * only the idle moments around a job. An engine's figures also become unknown if it was
 * missing from sampled windows for that long, but that does not change the return value.
 */
bool summary_finish(struct summary *summary);

#endif
