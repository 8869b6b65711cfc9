// SPDX-License-Identifier: MIT
#include "cmd/stat/runs.h"

void runs_add(struct runs *runs, const struct drmtelem_sample *sample)
{
	uint64_t end_ns = sample->timestamp_ns;
	struct run *run = &runs->current;

	if (!run->to_ns) {
		run->from_ns = end_ns - min_u64(sample->window_ns, end_ns);
		run->wall_from_ns = dt_step(sample->time_ns, sample->window_ns);
		/* An unknown time could be any. As an end, UNKNOWN is already the latest. */
		if (run->wall_from_ns == UNKNOWN)
			run->wall_from_ns = 0;
	}
	run->to_ns = end_ns;
	run->wall_to_ns = sample->time_ns;
}

/* Timestamps start afresh at each boot, so the wall clock must agree. */
static bool overlap(const struct run *a, const struct run *b)
{
	return a->from_ns < b->to_ns && b->from_ns < a->to_ns &&
	       a->wall_from_ns <= b->wall_to_ns && b->wall_from_ns <= a->wall_to_ns;
}

void runs_end_current(struct runs *runs)
{
	if (!runs->current.to_ns)
		return;
	for (size_t i = 0; i < runs->n_earlier && !runs->replugged; i++)
		runs->overlap |= overlap(&runs->current, &runs->earlier[i]);
	runs->n_earlier += runs->n_earlier < RUNS_LIMIT;
	runs->earlier[runs->n_earlier - 1] = runs->current;
	runs->current.to_ns = 0;
	runs->replugged = false;
}
