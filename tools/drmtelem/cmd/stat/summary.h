/* SPDX-License-Identifier: MIT */
/* What "stat" adds up for one device, in memory that does not grow with time. */
#ifndef SUMMARY_H
#define SUMMARY_H

#include "cmd/stat/clocks.h"
#include "cmd/stat/load.h"
#include "cmd/stat/runs.h"
#include "cmd/stat/saturation.h"
#include "model/range.h"
#include "model/source.h"

/* A figure that the device never reported is UNKNOWN, or NaN. */
struct summary {
	/* For the report. The loads and the mean frequency are set by summary_finish(). */
	const struct device *dev;
	uint64_t windows, lost, duration_ns, busy_ns, busy_cycles, suspended_ns, throttled_ns;
	double load_mean, load_p95, load_peak, freq_mean;
	struct saturation saturation;
	struct clocks clocks;
	struct dt_parts engines;	/* their load_percent is a mean */
	struct dt_parts regions;	/* their used_bytes is a peak */

	/* Set by the caller. */
	const char *input;
	const struct range *range;	/* only what lies within it counts; NULL for everything */
	double cpu_load_mean, cpu_busiest_mean;

	uint64_t load_unknown_ns, sampled_ns;
	struct load_sum load;
	struct stretches stretches;
	struct runs runs;
	bool reports_load;		/* even if no window had one */
	struct engine_sums {
		struct mean load;
		uint64_t sampled_ns;	/* the sampled time for which it had a load */
	} engine_sums[NAMES_LIMIT];	/* one for each of @engines */

	struct drmtelem_sample cut_span, cut_window;	/* buffers for cut_sample() */

	/* Lost windows that no sample has followed yet; those whose line was in the range. */
	uint64_t lost_pending, lost_pending_in_range;
	struct drmtelem_sample last, span;
	bool has_last;
	bool last_was_awake;		/* the totals show no sleep in @last's window */
	bool bridge;			/* a gap before the next window is part of the run */
	bool unplugged;			/* a "removed" event came after @last */
	bool cut_short;			/* a signal ended the wait for the last window */
};

/* What one sample adds to the figures. */
struct step {
	const struct drmtelem_sample *sample;
	/* From the previous sample to @sample: longer after a loss, shorter if the two overlap. */
	const struct drmtelem_sample *span;
	const struct drmtelem_sample *window;	/* the shorter of those two */
	uint64_t cycles, span_asleep_ns;	/* in @span */
	uint64_t asleep_ns;			/* in @window */
	int64_t end_ns;				/* on the recording's time axis */
};

/* The summary in @dev->priv, which is made on first use. */
struct summary *summary_of(struct device *dev);
void summary_free(void *priv);

void summary_add_step(struct summary *summary, const struct step *step);
void summary_add_memory(struct summary *summary, const struct drmtelem_sample *sample,
			int64_t end_ns);

/* Call this between two joined runs, and at a replug. */
void summary_end_run(struct summary *summary);

/*
 * Call this after the last event. If the load was unknown for over 1% of the duration, it
 * makes all figures of load and work unknown, and returns true: the rest of the run may be
 * only the idle moments around a job. An engine's figures also become unknown if it was
 * missing from sampled windows for that long, but that does not change the return value.
 */
bool summary_finish(struct summary *summary);

#endif
