/* SPDX-License-Identifier: MIT */
/*
 * When a job that repeats is next due. Waking up can cost more than the job, so the job may wait
 * a little for a wake-up that comes anyway, with a sample. That does not lower its mean rate.
 */
#ifndef RECORD_BEAT_H
#define RECORD_BEAT_H

#include "base/util.h"

/* A little longer than a window of the default period */
#define BEAT_SLACK_NS (60 * NS_PER_MS)

/* Starts zeroed, which means that the job is due at once. */
struct beat {
	uint64_t due_ns;		/* do the job at any wake-up from then on */
	uint64_t deadline;		/* wake up for it then */
};

/* Call this when the job has been done at @done_ns. */
static inline void beat_advance(struct beat *beat, uint64_t done_ns, uint64_t interval_ns)
{
	uint64_t slack_ns = min_u64(interval_ns / 4, BEAT_SLACK_NS);

	beat->due_ns = max_u64(beat->due_ns + interval_ns, done_ns + interval_ns - slack_ns);
	beat->deadline = beat->due_ns + slack_ns;
}

#endif
