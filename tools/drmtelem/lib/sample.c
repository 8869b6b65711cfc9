// SPDX-License-Identifier: MIT
/* A sample's storage, its getters and the load that it shows. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sample.h"

struct dt_part *dt_parts_add(struct dt_parts *parts)
{
	if (parts->count == parts->room) {
		size_t room = parts->room ? 2 * parts->room : 16;
		struct dt_part *at = reallocarray(parts->at, room, sizeof(*at));

		if (!at)
			return NULL;
		parts->at = at;
		parts->room = room;
	}
	return &parts->at[parts->count++];
}

void dt_sample_release(struct drmtelem_sample *sample)
{
	free(sample->engines.at);
	free(sample->regions.at);
}

/* Keep a decoded sample without copying it: the decoder reuses the old one. */
void dt_sample_swap(struct drmtelem_sample *a, struct drmtelem_sample *b)
{
	struct drmtelem_sample old = *a;

	*a = *b;
	*b = old;
}

uint64_t drmtelem_sample_get(const struct drmtelem_sample *sample, enum drmtelem_sample_key key)
{
	return (unsigned int)key < DT_SAMPLE_KEYS ? sample->value[key] : DRMTELEM_UNKNOWN;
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

static const char *part_name(const struct dt_parts *parts, size_t index)
{
	return index < parts->count ? parts->at[index].name : NULL;
}

static uint64_t part_get(const struct dt_parts *parts, size_t index, unsigned int key)
{
	if (index >= parts->count || key >= DT_PART_KEYS)
		return DRMTELEM_UNKNOWN;
	return parts->at[index].value[key];
}

const char *drmtelem_engine_name(const struct drmtelem_sample *sample, size_t index)
{
	return part_name(&sample->engines, index);
}

uint64_t drmtelem_engine_get(const struct drmtelem_sample *sample, size_t index,
			     enum drmtelem_engine_key key)
{
	return part_get(&sample->engines, index, key);
}

const char *drmtelem_region_name(const struct drmtelem_sample *sample, size_t index)
{
	return part_name(&sample->regions, index);
}

uint64_t drmtelem_region_get(const struct drmtelem_sample *sample, size_t index,
			     enum drmtelem_region_key key)
{
	return part_get(&sample->regions, index, key);
}

static double percent(uint64_t busy, uint64_t length, uint64_t capacity)
{
	double load;

	if (busy == DRMTELEM_UNKNOWN || !length)
		return NAN;
	load = 100.0 * (double)busy / (double)length / (double)capacity;
	return load < 100 ? load : 100;
}

static uint64_t step(uint64_t now, uint64_t then)
{
	return now == DRMTELEM_UNKNOWN || now < then ? DRMTELEM_UNKNOWN : now - then;
}

static uint64_t engine_step(const struct dt_part *engine, const struct dt_parts *earlier)
{
	for (size_t i = 0; i < earlier->count; i++)
		if (!strcmp(earlier->at[i].name, engine->name))
			return step(engine->value[DRMTELEM_ENGINE_BUSY_NS],
				    earlier->at[i].value[DRMTELEM_ENGINE_BUSY_NS]);
	return DRMTELEM_UNKNOWN;
}

/* The load from the end of @earlier, or without it in @sample's own window. */
double dt_sample_load_since(const struct drmtelem_sample *sample,
			    const struct drmtelem_sample *earlier)
{
	uint64_t length = sample->value[DRMTELEM_SAMPLE_WINDOW_NS];
	uint64_t busy = sample->value[DRMTELEM_SAMPLE_WINDOW_BUSY_NS];
	double busiest = NAN;

	if (earlier) {
		const uint64_t *now = sample->value, *then = earlier->value;

		if (now[DRMTELEM_SAMPLE_UNSEEN_NS] != then[DRMTELEM_SAMPLE_UNSEEN_NS])
			return NAN;
		length = now[DRMTELEM_SAMPLE_TIMESTAMP_NS] - then[DRMTELEM_SAMPLE_TIMESTAMP_NS];
		/* A sleep is idle, though after unseen work it has no totals of busy time. */
		if (busy || length != step(now[DRMTELEM_SAMPLE_SUSPENDED_NS],
					   then[DRMTELEM_SAMPLE_SUSPENDED_NS]))
			busy = step(now[DRMTELEM_SAMPLE_BUSY_NS], then[DRMTELEM_SAMPLE_BUSY_NS]);
	}
	if (busy != DRMTELEM_UNKNOWN)
		return percent(busy, length, 1);

	for (size_t i = 0; i < sample->engines.count; i++) {
		const struct dt_part *engine = &sample->engines.at[i];
		double load;

		busy = earlier ? engine_step(engine, &earlier->engines) :
				 engine->value[DRMTELEM_ENGINE_WINDOW_BUSY_NS];
		load = percent(busy, length, engine->value[DRMTELEM_ENGINE_CAPACITY]);
		if (isnan(busiest) || load > busiest)
			busiest = load;
	}
	return busiest;
}

double drmtelem_sample_load(const struct drmtelem_sample *sample)
{
	return dt_sample_load_since(sample, NULL);
}
