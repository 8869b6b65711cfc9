/* SPDX-License-Identifier: MIT */
/* What "stat" adds up for one device, in memory that does not grow with time. */
#ifndef SUMMARY_H
#define SUMMARY_H

#include "model/source.h"

#define LOAD_STEPS 1000

/* A mean that is weighted by time. */
struct mean {
	double sum, time_ns;
};

struct residency {
	uint64_t hz, time_ns;
};

/* An engine or a region. */
struct part_summary {
	char name[NAME_SIZE];
	struct mean load;
	uint64_t busy_ns;
	uint64_t sampled_ns;		/* the sampled time for which it had a load */
	uint64_t peak_bytes, total_bytes;
};

struct part_summaries {
	struct part_summary *at;
	size_t count;
};

/* A total that the device never reported is UNKNOWN. */
struct summary {
	const struct device *dev;
	uint64_t windows, lost, duration_ns, load_unknown_ns, sampled_ns;
	uint64_t busy_ns, busy_cycles, suspended_ns, throttled_ns;
	struct mean load, freq;
	double load_peak;
	bool reports_load;	/* even if no window had one */
	uint64_t time_at_load[LOAD_STEPS + 1];
	struct residency *freqs;	/* sorted */
	size_t n_freqs;
	struct part_summaries engines, regions;

	struct sample last, span;
	bool has_last;
	bool last_was_awake;		/* the totals show no sleep in @last's window */
	bool bridge;			/* a gap before the next window is part of the run */
};

/* The summary in @dev->priv, which is made on first use. */
struct summary *summary_of(struct device *dev);
void summary_free(struct summary *summary);

/* These two return 0, or fail() if the device has had too many engines or regions. */
int summary_take(struct summary *summary, const struct event *event);

/* Count from the end of @sample's window on. */
int summary_start_after(struct summary *summary, const struct sample *sample);

/*
 * After the last event. If the load was known at times, but unknown for over 1% of the
 * duration, make all figures of load and work unknown, and return true. The rest of a
 * run says nothing of that time: it may be the idle moments around a job. The same
 * goes for an engine that sampled windows lack, but that alone returns false.
 */
bool summary_drop_partial_load(struct summary *summary);

/* Each is NaN if unknown. */
double mean_value(const struct mean *mean);
double summary_load_quantile(const struct summary *summary, double share);

struct part_summary *summary_part(const struct part_summaries *parts, const char *name);

#endif
