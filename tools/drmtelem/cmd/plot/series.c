// SPDX-License-Identifier: MIT
#include <math.h>

#include "cmd/plot/series.h"

#define STEPS_LIMIT 4096

static bool may_merge(const struct step *a, const struct step *b, int64_t grain_ns)
{
	if (a->end_ns == b->start_ns && a->min == a->max && b->min == b->max && a->min == b->min)
		return true;
	/* A long step stays whole, so that a spike beside it does not seem to last as long. */
	return b->end_ns - b->start_ns < grain_ns &&
	       a->start_ns / grain_ns == b->start_ns / grain_ns;
}

static void append(struct series *series, struct step step)
{
	struct step *last;

	if (!series->count || !may_merge(&series->at[series->count - 1], &step, series->grain_ns)) {
		series->at[series->count++] = step;
		return;
	}
	last = &series->at[series->count - 1];
	last->end_ns = step.end_ns;
	last->known_ns += step.known_ns;
	last->mean += (step.mean - last->mean) * step.known_ns / last->known_ns;
	last->min = fmin(last->min, step.min);
	last->max = fmax(last->max, step.max);
}

static void coarsen(struct series *series, int64_t grain_ns)
{
	size_t count = series->count;

	series->grain_ns = grain_ns;
	series->count = 0;
	for (size_t i = 0; i < count; i++)
		append(series, series->at[i]);
}

void series_add(struct series *series, int64_t start_ns, int64_t end_ns, double value)
{
	struct step step;

	if (series->count && start_ns < series->at[series->count - 1].end_ns)
		start_ns = series->at[series->count - 1].end_ns;
	if (isnan(value) || end_ns <= start_ns)
		return;
	if (!series->at)
		series->at = xreallocarray(NULL, STEPS_LIMIT, sizeof(*series->at));
	while (series->count == STEPS_LIMIT)
		coarsen(series, series->grain_ns * 2 ?: 1);
	step = (struct step){ start_ns, end_ns, (double)(end_ns - start_ns), value, value, value };
	append(series, step);
}

void series_finish(struct series *series, int64_t end_ns, int64_t grain_ns)
{
	while (series->count && series->at[series->count - 1].start_ns >= end_ns)
		series->count--;
	if (series->count && series->at[series->count - 1].end_ns > end_ns)
		series->at[series->count - 1].end_ns = end_ns;
	coarsen(series, grain_ns);

	series->min = NAN;
	series->max = NAN;
	for (size_t i = 0; i < series->count; i++) {
		series->min = fmin(series->min, series->at[i].min);
		series->max = fmax(series->max, series->at[i].max);
	}
}
