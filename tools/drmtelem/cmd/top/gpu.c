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
	gpu->now.load_percent = NAN;
	gpu->now.freq_hz = UNKNOWN;
	gpu->now.freq_limit_hz = UNKNOWN;
	gpu->now.busy_source = UNKNOWN;
	gpu->temperature_celsius = NAN;
	gpu->power_watts = NAN;
	return gpu;
}

struct gpu *gpu_copy(const struct gpu *gpu)
{
	struct gpu *copy = xzalloc(sizeof(*copy));

	*copy = *gpu;
	copy->now = (struct drmtelem_sample){};
	sample_copy(&copy->now, &gpu->now);
	copy->regions = xzalloc(gpu->now.regions.count * sizeof(*copy->regions));
	for (size_t i = 0; i < gpu->now.regions.count; i++)
		copy->regions[i] = gpu->regions[i];
	return copy;
}

void gpu_free(struct gpu *gpu)
{
	dt_sample_release(&gpu->now);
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

void gpu_add(struct gpu *gpu, const struct drmtelem_sample *sample, uint64_t span_ns)
{
	const struct drmtelem_sample *now = &gpu->now;
	bool here = sample;

	if (here) {
		match_regions(gpu, &sample->regions);
		sample_copy(&gpu->now, sample);
	}
	gpu->current = here;
	series_add(&gpu->seconds, (double)span_ns / NS_PER_S);
	series_add(&gpu->load, here ? now->load_percent : NAN);
	series_add(&gpu->asleep, here && now->slept);
	series_add_number(&gpu->freq, here ? now->freq_hz : UNKNOWN);
	series_add_number(&gpu->limit,
			  here && sample_throttled(now, gpu->dev) ? now->freq_limit_hz : UNKNOWN);
	for (size_t i = 0; i < now->regions.count; i++)
		series_add_number(&gpu->regions[i], here ? now->regions.at[i].used_bytes : UNKNOWN);
}
