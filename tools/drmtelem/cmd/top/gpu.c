// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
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
	gpu->now.load_percent = NAN;
	gpu->now.freq_hz = UNKNOWN;
	gpu->now.freq_limit_hz = UNKNOWN;
	return gpu;
}

void gpu_free(void *priv)
{
	struct gpu *gpu = priv;

	dt_sample_release(&gpu->now);
	dt_sample_release(&gpu->answer);
	free(gpu->regions);
	free(gpu);
}

/* If the device's list of regions has changed, move each graph to its region's new place. */
static void match_regions(struct gpu *gpu, const struct dt_parts *regions)
{
	const struct dt_parts *before = &gpu->now.regions;
	bool same = regions->count == before->count;
	struct series *matched;

	for (size_t i = 0; i < regions->count && same; i++)
		same = !strcmp(regions->at[i].name, before->at[i].name);
	if (same)
		return;
	matched = xzalloc(regions->count * sizeof(*matched));
	for (size_t i = 0; i < regions->count; i++) {
		const struct dt_part *old = dt_parts_find(before, regions->at[i].name);

		if (old)
			matched[i] = gpu->regions[old - before->at];
	}
	free(gpu->regions);
	gpu->regions = matched;
}

/* The load comes from the totals, so that a burst between two updates is not missed. */
static void take(struct gpu *gpu, const struct source *src, const struct drmtelem_sample *answer)
{
	bool no_new_window = gpu->has_answer && answer->timestamp_ns <= gpu->answer.timestamp_ns;

	match_regions(gpu, &answer->regions);
	if (no_new_window) {
		gpu->now.regions.count = 0;
		for (size_t i = 0; i < answer->regions.count; i++)
			*parts_add(&gpu->now.regions, "") = answer->regions.at[i];
		return;
	}
	sample_copy(&gpu->now, answer);
	if (gpu->has_answer) {
		dt_sample_span(&gpu->now, &gpu->answer);
		sample_set_slept(&gpu->now, gpu->now.window_suspended_ns);
	} else if (source_is_stale(src, gpu->dev, answer) ||
		   dt_sample_is_short(answer, device_period(gpu->dev))) {
		/* An empty span has no load. */
		dt_sample_span(&gpu->now, answer);
	}
	/* Show the state since the last update, not that of this instant. */
	gpu->now.suspended = gpu->now.slept;
	sample_copy(&gpu->answer, answer);
	gpu->has_answer = true;
}

int gpu_update(struct gpu *gpu, struct source *src)
{
	const struct drmtelem_sample *now = &gpu->now;
	int here = source_query(src, gpu->dev);

	if (here < 0)
		return -1;
	if (here) {
		take(gpu, src, &gpu->dev->answer);
		gpu->seen_ns = now_ns();
	} else {
		gpu->has_answer = false;
	}

	series_add(&gpu->load, here ? now->load_percent : NAN);
	series_add(&gpu->asleep, here && now->suspended);
	series_add_number(&gpu->freq, here ? now->freq_hz : UNKNOWN);
	series_add_number(&gpu->limit,
			  here && sample_throttled(now, gpu->dev) ? now->freq_limit_hz : UNKNOWN);
	for (size_t i = 0; i < now->regions.count; i++)
		series_add_number(&gpu->regions[i], here ? now->regions.at[i].used_bytes : UNKNOWN);
	return 0;
}
