// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>

#include "cmd/top/gpu.h"

double series_at(const struct series *series, size_t age)
{
	if (age >= series->count || age >= HISTORY)
		return NAN;
	return series->at[(series->count - 1 - age) % HISTORY];
}

static void series_add(struct series *series, double value)
{
	series->at[series->count++ % HISTORY] = (float)value;
}

static void series_add_number(struct series *series, uint64_t value)
{
	series_add(series, value == UNKNOWN ? NAN : (double)value);
}

struct gpu *gpu_new(struct device *dev)
{
	struct gpu *gpu = xzalloc(sizeof(*gpu));

	gpu->dev = dev;
	gpu->now = (struct sample){
		.load_percent = NAN,
		.busy_ns = UNKNOWN,
		.freq_hz = UNKNOWN,
		.freq_limit_hz = UNKNOWN,
	};
	return gpu;
}

void gpu_free(struct gpu *gpu)
{
	sample_free(&gpu->now);
	sample_free(&gpu->answer);
	free(gpu->regions);
	free(gpu);
}

/* Keep each region's history, if the device's list of them has changed. */
static void match_regions(struct gpu *gpu, const struct sample *sample)
{
	bool same = sample->n_regions == gpu->now.n_regions;
	struct series *matched;

	for (size_t i = 0; i < sample->n_regions && same; i++)
		same = sample_region(&gpu->now, sample->regions[i].name) == &gpu->now.regions[i];
	if (same)
		return;
	matched = xzalloc(sample->n_regions * sizeof(*matched));
	for (size_t i = 0; i < sample->n_regions; i++) {
		const struct region *old = sample_region(&gpu->now, sample->regions[i].name);

		if (old)
			matched[i] = gpu->regions[old - gpu->now.regions];
	}
	free(gpu->regions);
	gpu->regions = matched;
}

/* The load comes from the totals, so that a burst between two updates is not missed. */
static void take(struct gpu *gpu, const struct source *src, const struct sample *answer)
{
	bool no_new_window = gpu->has_answer && answer->timestamp_ns <= gpu->answer.timestamp_ns;

	match_regions(gpu, answer);
	if (no_new_window) {
		gpu->now.n_regions = 0;
		for (size_t i = 0; i < answer->n_regions; i++)
			*sample_add_region(&gpu->now, "") = answer->regions[i];
		return;
	}
	sample_copy(&gpu->now, answer);
	if (gpu->has_answer)
		sample_span(&gpu->now, &gpu->answer);
	else if (source_is_history(src, gpu->dev, answer))
		sample_span(&gpu->now, answer);
	sample_copy(&gpu->answer, answer);
	gpu->has_answer = true;
}

int gpu_update(struct gpu *gpu, struct source *src)
{
	const struct sample *now = &gpu->now, *answer;
	int here = source_query(src, gpu->dev, &answer);

	if (here < 0)
		return -1;
	if (here) {
		take(gpu, src, answer);
		gpu->seen_ns = now_ns();
	} else {
		gpu->has_answer = false;
	}

	series_add(&gpu->load, here ? now->load_percent : NAN);
	series_add(&gpu->asleep, here && now->suspended);
	series_add_number(&gpu->freq, here ? now->freq_hz : UNKNOWN);
	series_add_number(&gpu->limit,
			  here && sample_throttled(now, gpu->dev) ? now->freq_limit_hz : UNKNOWN);
	for (size_t i = 0; i < now->n_regions; i++)
		series_add_number(&gpu->regions[i], here ? now->regions[i].used_bytes : UNKNOWN);
	return 0;
}
