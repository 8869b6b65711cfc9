// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "model/sample.h"

uint64_t device_period(const struct device *dev)
{
	return dev->period_ns && dev->period_ns != UNKNOWN ? dev->period_ns : DEFAULT_PERIOD_NS;
}

static void *grow(void *array, size_t count, size_t *room, size_t size)
{
	if (count < *room)
		return array;
	*room = 2 * count + 4;
	return xreallocarray(array, *room, size);
}

static void set_name(char *to, const char *name)
{
	size_t len = strnlen(name, NAME_SIZE - 1);

	memcpy(to, name, len);
	to[len] = '\0';
}

struct engine *sample_add_engine(struct sample *sample, const char *name)
{
	sample->engines = grow(sample->engines, sample->n_engines, &sample->engine_room,
			       sizeof(*sample->engines));
	set_name(sample->engines[sample->n_engines].name, name);
	return &sample->engines[sample->n_engines++];
}

struct region *sample_add_region(struct sample *sample, const char *name)
{
	sample->regions = grow(sample->regions, sample->n_regions, &sample->region_room,
			       sizeof(*sample->regions));
	set_name(sample->regions[sample->n_regions].name, name);
	return &sample->regions[sample->n_regions++];
}

static double clamp_to_load(uint64_t *busy_ns, uint64_t window_ns, uint64_t capacity)
{
	uint64_t most;

	if (*busy_ns == UNKNOWN)
		return NAN;
	if (__builtin_mul_overflow(window_ns, capacity, &most))
		most = UNKNOWN - 1;
	*busy_ns = min_u64(*busy_ns, most);
	return most ? 100 * ((double)*busy_ns / (double)most) : NAN;
}

void sample_derive(struct sample *sample)
{
	bool device_wide = sample->window_busy_ns != UNKNOWN;

	sample->load_percent = clamp_to_load(&sample->window_busy_ns, sample->window_ns, 1);
	sample->window_idle_ns = counter_step(sample->window_ns, sample->window_busy_ns);
	if (sample->window_suspended_ns != UNKNOWN)
		sample->window_suspended_ns = min_u64(sample->window_suspended_ns,
						      sample->window_ns);
	for (size_t i = 0; i < sample->n_engines; i++) {
		struct engine *engine = &sample->engines[i];

		engine->load_percent = clamp_to_load(&engine->window_busy_ns, sample->window_ns,
						     engine->capacity);
		if (!device_wide &&
		    (isnan(sample->load_percent) || engine->load_percent > sample->load_percent))
			sample->load_percent = engine->load_percent;
	}
}

const struct engine *sample_engine(const struct sample *sample, const char *name)
{
	for (size_t i = 0; i < sample->n_engines; i++)
		if (!strcmp(sample->engines[i].name, name))
			return &sample->engines[i];
	return NULL;
}

const struct region *sample_region(const struct sample *sample, const char *name)
{
	for (size_t i = 0; i < sample->n_regions; i++)
		if (!strcmp(sample->regions[i].name, name))
			return &sample->regions[i];
	return NULL;
}

bool sample_has_totals(const struct sample *sample)
{
	return sample->busy_ns != UNKNOWN || sample->n_engines;
}

bool sample_reports_load(const struct sample *sample)
{
	return sample_has_totals(sample) || sample->busy_source;
}

/* A kernel that sends no suspended_ns knows of no unseen work, and its totals lack nothing. */
bool sample_misses_load(const struct sample *sample)
{
	return isnan(sample->load_percent) && sample->window_ns && sample->suspended_ns != UNKNOWN;
}

bool sample_is_still(const struct sample *sample)
{
	return sample->freq_hz == UNKNOWN && !(sample->load_percent > 0);
}

bool sample_throttled(const struct sample *sample, const struct device *dev)
{
	return dev->freq_max_hz != UNKNOWN && sample->freq_limit_hz < dev->freq_max_hz;
}

void sample_copy(struct sample *to, const struct sample *from)
{
	struct sample old = *to;

	*to = *from;
	to->engines = old.engines;
	to->engine_room = old.engine_room;
	to->n_engines = 0;
	to->regions = old.regions;
	to->region_room = old.region_room;
	to->n_regions = 0;
	for (size_t i = 0; i < from->n_engines; i++)
		*sample_add_engine(to, "") = from->engines[i];
	for (size_t i = 0; i < from->n_regions; i++)
		*sample_add_region(to, "") = from->regions[i];
}

void sample_free(struct sample *sample)
{
	free(sample->engines);
	free(sample->regions);
	*sample = (struct sample){};
}

uint64_t counter_step(uint64_t now, uint64_t then)
{
	return now == UNKNOWN || now < then ? UNKNOWN : now - then;
}

void sample_span(struct sample *sample, const struct sample *earlier)
{
	uint64_t asleep = counter_step(sample->suspended_ns, earlier->suspended_ns);
	bool unseen = sample->unseen_ns != UNKNOWN && sample->unseen_ns > earlier->unseen_ns;

	sample->window_ns = sample->timestamp_ns -
			    min_u64(earlier->timestamp_ns, sample->timestamp_ns);
	sample->window_suspended_ns = asleep;
	/* A sleep is idle, though after unseen work it has no totals of busy time. */
	if (sample->window_busy_ns || asleep != sample->window_ns)
		sample->window_busy_ns = counter_step(sample->busy_ns,
						      unseen ? UNKNOWN : earlier->busy_ns);
	for (size_t i = 0; i < sample->n_engines; i++) {
		struct engine *engine = &sample->engines[i];
		const struct engine *then = sample_engine(earlier, engine->name);

		engine->window_busy_ns = counter_step(engine->busy_ns,
						      then && !unseen ? then->busy_ns : UNKNOWN);
	}
	sample_derive(sample);
}

uint64_t sample_time_asleep(const struct sample *sample, const struct sample *earlier)
{
	uint64_t since = counter_step(sample->timestamp_ns, earlier->timestamp_ns);
	uint64_t asleep = counter_step(sample->suspended_ns, earlier->suspended_ns);
	uint64_t seen = min_u64(since, sample->window_ns);

	if (asleep == UNKNOWN || since == UNKNOWN)
		return UNKNOWN;
	/* A window that shows signs of being awake gets only what the lost ones cannot hold. */
	if (!sample_is_still(sample))
		asleep -= min_u64(asleep, since - seen);
	return min_u64(asleep, seen);
}

void sample_rewind(struct sample *sample)
{
	sample->timestamp_ns -= min_u64(sample->window_ns, sample->timestamp_ns);
	sample->busy_ns = counter_step(sample->busy_ns, sample->window_busy_ns);
	sample->suspended_ns = counter_step(sample->suspended_ns, sample->window_suspended_ns);
	for (size_t i = 0; i < sample->n_engines; i++) {
		struct engine *engine = &sample->engines[i];

		engine->busy_ns = counter_step(engine->busy_ns, engine->window_busy_ns);
	}
}
