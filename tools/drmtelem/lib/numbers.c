// SPDX-License-Identifier: MIT
/* The tables, and the getters of a sample, which go by them. */
#include <string.h>

#include "drm_telemetry.h"
#include "numbers.h"

#define END(type, member) (offsetof(struct type, member) + sizeof(uint64_t))
#define DEVICE(name) \
	.end_of[DRM_TELEMETRY_A_DEV_##name] = END(dt_device_info, value[DRMTELEM_DEVICE_##name])
#define NUMBER(name, type, member) \
	.end_of[DRM_TELEMETRY_A_##name] = END(type, member), \
	.type_of[DRMTELEM_##name] = DRM_TELEMETRY_A_##name

const struct dt_numbers dt_device_numbers = {
	DEVICE(ID),
	DEVICE(PRIMARY_MINOR),
	DEVICE(RENDER_MINOR),
	DEVICE(ACCEL_MINOR),
	DEVICE(PERIOD_NS),
	DEVICE(FREQ_MIN_HZ),
	DEVICE(FREQ_MAX_HZ),
};

const struct dt_numbers dt_sample_numbers = {
	NUMBER(SAMPLE_SEQ, drmtelem_sample, seq),
	NUMBER(SAMPLE_TIMESTAMP_NS, drmtelem_sample, timestamp_ns),
	NUMBER(SAMPLE_SUSPENDED, drmtelem_sample, suspended),
	NUMBER(SAMPLE_WINDOW_NS, drmtelem_sample, window_ns),
	NUMBER(SAMPLE_WINDOW_BUSY_NS, drmtelem_sample, window_busy_ns),
	NUMBER(SAMPLE_BUSY_NS, drmtelem_sample, busy_ns),
	NUMBER(SAMPLE_BUSY_CYCLES, drmtelem_sample, busy_cycles),
	NUMBER(SAMPLE_FREQ_HZ, drmtelem_sample, freq_hz),
	NUMBER(SAMPLE_FREQ_LIMIT_HZ, drmtelem_sample, freq_limit_hz),
	NUMBER(SAMPLE_BUSY_SOURCE, drmtelem_sample, busy_source),
	NUMBER(SAMPLE_SUSPENDED_NS, drmtelem_sample, suspended_ns),
	NUMBER(SAMPLE_UNSEEN_NS, drmtelem_sample, unseen_ns),
	NUMBER(SAMPLE_RESETS, drmtelem_sample, resets),
};

const struct dt_numbers dt_engine_numbers = {
	NUMBER(ENGINE_CAPACITY, dt_part, capacity),
	NUMBER(ENGINE_WINDOW_BUSY_NS, dt_part, window_busy_ns),
	NUMBER(ENGINE_BUSY_NS, dt_part, busy_ns),
};

const struct dt_numbers dt_region_numbers = {
	NUMBER(REGION_USED_BYTES, dt_part, used_bytes),
	NUMBER(REGION_TOTAL_BYTES, dt_part, total_bytes),
};

static uint64_t get(const void *holder, const struct dt_numbers *numbers, unsigned int key)
{
	size_t end = key < DT_NUMBERS_MAX ? numbers->end_of[numbers->type_of[key]] : 0;

	if (!holder || !end)
		return DRMTELEM_UNKNOWN;
	return *(const uint64_t *)((const char *)holder + end - sizeof(uint64_t));
}

static const struct dt_part *part_at(const struct dt_parts *parts, size_t index)
{
	return index < parts->count ? &parts->at[index] : NULL;
}

uint64_t drmtelem_sample_get(const struct drmtelem_sample *sample, enum drmtelem_sample_key key)
{
	return get(sample, &dt_sample_numbers, key);
}

double drmtelem_sample_load(const struct drmtelem_sample *sample)
{
	return sample->load_percent;
}

/* enum drmtelem_busy_source has the kernel's numbers, so a sample's needs no translation. */
const char *drmtelem_busy_source_name(uint64_t source)
{
	static const char *const names[] = {
		[DRMTELEM_BUSY_SOURCE_COUNTER] = "counter",
		[DRMTELEM_BUSY_SOURCE_JOBS] = "jobs",
		[DRMTELEM_BUSY_SOURCE_QUEUED] = "queued",
		[DRMTELEM_BUSY_SOURCE_SAMPLED] = "sampled",
	};

	return source < sizeof(names) / sizeof(*names) ? names[source] : NULL;
}

const char *drmtelem_engine_name(const struct drmtelem_sample *sample, size_t index)
{
	return index < sample->engines.count ? sample->engines.at[index].name : NULL;
}

uint64_t drmtelem_engine_get(const struct drmtelem_sample *sample, size_t index,
			     enum drmtelem_engine_key key)
{
	return get(part_at(&sample->engines, index), &dt_engine_numbers, key);
}

const char *drmtelem_region_name(const struct drmtelem_sample *sample, size_t index)
{
	return index < sample->regions.count ? sample->regions.at[index].name : NULL;
}

uint64_t drmtelem_region_get(const struct drmtelem_sample *sample, size_t index,
			     enum drmtelem_region_key key)
{
	return get(part_at(&sample->regions, index), &dt_region_numbers, key);
}

/* Drivers number such regions if a GPU can have several: "vram0", "local0". */
static bool is_on_board(const char *region)
{
	static const char *const names[] = { "vram", "local", "dram", NULL };

	for (const char *const *name = names; *name; name++)
		if (!strncmp(region, *name, strlen(*name)))
			return true;
	return false;
}

size_t drmtelem_main_region(const struct drmtelem_sample *sample)
{
	const struct dt_part *gtt = dt_parts_find(&sample->regions, "gtt");

	for (size_t i = 0; i < sample->regions.count; i++)
		if (is_on_board(sample->regions.at[i].name))
			return i;
	/* xe's fdinfo lists "system" first, but that has only buffers that the GPU cannot reach. */
	return gtt ? (size_t)(gtt - sample->regions.at) : 0;
}
