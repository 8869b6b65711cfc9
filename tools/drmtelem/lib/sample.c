// SPDX-License-Identifier: MIT
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sample.h"

static int reserve(struct dt_parts *parts, size_t count)
{
	struct dt_part *at;

	if (count <= parts->room)
		return 0;
	at = reallocarray(parts->at, 2 * count, sizeof(*at));
	if (!at)
		return -ENOMEM;
	parts->at = at;
	parts->room = 2 * count;
	return 0;
}

struct dt_part *dt_parts_add_unnamed(struct dt_parts *parts)
{
	static const struct dt_part unknown = {
		.load_percent = NAN,
		.capacity = 1,
		.window_busy_ns = DRMTELEM_UNKNOWN,
		.busy_ns = DRMTELEM_UNKNOWN,
		.used_bytes = DRMTELEM_UNKNOWN,
		.total_bytes = DRMTELEM_UNKNOWN,
		.freq_hz = DRMTELEM_UNKNOWN,
	};

	if (reserve(parts, parts->count + 1))
		return NULL;
	parts->at[parts->count] = unknown;
	return &parts->at[parts->count++];
}

struct dt_part *dt_parts_add(struct dt_parts *parts, const char *name)
{
	struct dt_part *part = dt_parts_add_unnamed(parts);

	if (part)
		memcpy(part->name, name, strnlen(name, DT_NAME_SIZE - 1));
	return part;
}

struct dt_part *dt_parts_find(const struct dt_parts *parts, const char *name)
{
	for (size_t i = 0; i < parts->count; i++)
		if (!strcmp(parts->at[i].name, name))
			return &parts->at[i];
	return NULL;
}

static struct dt_parts copy_parts(struct dt_parts to, const struct dt_parts *from)
{
	for (to.count = 0; to.count < from->count; to.count++)
		to.at[to.count] = from->at[to.count];
	return to;
}

int dt_sample_copy(struct drmtelem_sample *to, const struct drmtelem_sample *from)
{
	struct drmtelem_sample copy = *from;

	if (reserve(&to->engines, from->engines.count) ||
	    reserve(&to->regions, from->regions.count))
		return -ENOMEM;
	copy.engines = copy_parts(to->engines, &from->engines);
	copy.regions = copy_parts(to->regions, &from->regions);
	*to = copy;
	return 0;
}

void dt_sample_swap(struct drmtelem_sample *a, struct drmtelem_sample *b)
{
	struct drmtelem_sample old = *a;

	*a = *b;
	*b = old;
}

void dt_sample_release(struct drmtelem_sample *sample)
{
	free(sample->engines.at);
	free(sample->regions.at);
}

uint64_t dt_step(uint64_t now, uint64_t then)
{
	return now == DRMTELEM_UNKNOWN || now < then ? DRMTELEM_UNKNOWN : now - then;
}

static double clamp_to_load(uint64_t *busy_ns, uint64_t window_ns, uint64_t capacity)
{
	uint64_t most;

	if (*busy_ns == DRMTELEM_UNKNOWN)
		return NAN;
	if (__builtin_mul_overflow(window_ns, capacity, &most))
		most = DRMTELEM_UNKNOWN - 1;
	if (*busy_ns > most)
		*busy_ns = most;
	return most ? 100 * ((double)*busy_ns / (double)most) : NAN;
}

double dt_engines_derive(struct dt_parts *engines, uint64_t window_ns)
{
	double busiest = NAN;

	for (size_t i = 0; i < engines->count; i++) {
		struct dt_part *engine = &engines->at[i];

		if (!engine->capacity || engine->capacity == DRMTELEM_UNKNOWN)
			engine->capacity = 1;
		engine->load_percent = clamp_to_load(&engine->window_busy_ns, window_ns,
						     engine->capacity);
		if (isnan(busiest) || engine->load_percent > busiest)
			busiest = engine->load_percent;
	}
	return busiest;
}

void dt_sample_derive(struct drmtelem_sample *sample)
{
	sample->load_percent = dt_engines_derive(&sample->engines, sample->window_ns);
	if (sample->window_busy_ns != DRMTELEM_UNKNOWN)
		sample->load_percent = clamp_to_load(&sample->window_busy_ns, sample->window_ns, 1);
	sample->window_idle_ns = dt_step(sample->window_ns, sample->window_busy_ns);
	sample->reports_load = dt_sample_has_totals(sample) ||
			       sample->busy_source != DRMTELEM_UNKNOWN;
	if (sample->window_suspended_ns != DRMTELEM_UNKNOWN &&
	    sample->window_suspended_ns > sample->window_ns)
		sample->window_suspended_ns = sample->window_ns;
}

bool dt_sample_has_totals(const struct drmtelem_sample *sample)
{
	return sample->busy_ns != DRMTELEM_UNKNOWN || sample->engines.count;
}

/* A kernel that sends no suspended_ns is too old to know of unseen work. */
bool dt_sample_misses_load(const struct drmtelem_sample *sample)
{
	return isnan(sample->load_percent) && sample->window_ns &&
	       sample->suspended_ns != DRMTELEM_UNKNOWN;
}

bool dt_sample_is_still(const struct drmtelem_sample *sample)
{
	return sample->freq_hz == DRMTELEM_UNKNOWN && !(sample->load_percent > 0);
}

/* A device that counts cycles has a clock in every window but a sleep. */
bool dt_sample_is_sleep(const struct drmtelem_sample *sample)
{
	return dt_sample_is_still(sample) &&
	       (sample->suspended || sample->busy_cycles != DRMTELEM_UNKNOWN);
}

/* The kernel rounds cycles down at each reading, so only the first four digits are kept. */
static uint64_t mean_clock(uint64_t cycles, uint64_t busy_ns)
{
	double hz = 1e9 * (double)cycles / (double)busy_ns;
	uint64_t step = 1;

	if (!cycles || hz >= 0x1p63)
		return DRMTELEM_UNKNOWN;
	while (hz / (double)step >= 10000)
		step *= 10;
	return (uint64_t)(hz / (double)step + 0.5) * step;
}

/* The clock that the work since @earlier ran at. Without cycles, the clock seen last must do. */
static uint64_t clock_of_work(const struct drmtelem_sample *sample,
			      const struct drmtelem_sample *earlier)
{
	uint64_t cycles = dt_step(sample->busy_cycles, earlier->busy_cycles);
	uint64_t busy_ns = dt_step(sample->busy_ns, earlier->busy_ns);

	if (cycles == DRMTELEM_UNKNOWN || busy_ns == DRMTELEM_UNKNOWN || !busy_ns)
		return earlier->freq_hz;
	return mean_clock(cycles, busy_ns);
}

void dt_sample_span(struct drmtelem_sample *sample, const struct drmtelem_sample *earlier)
{
	uint64_t length = dt_step(sample->timestamp_ns, earlier->timestamp_ns);
	bool seen = sample->unseen_ns == DRMTELEM_UNKNOWN ||
		    sample->unseen_ns <= earlier->unseen_ns;

	sample->window_ns = length == DRMTELEM_UNKNOWN ? 0 : length;
	sample->window_suspended_ns = dt_step(sample->suspended_ns, earlier->suspended_ns);
	/* A span that is all sleep keeps its busy time of 0, even if it has no totals. */
	if (sample->window_busy_ns || sample->window_suspended_ns != sample->window_ns)
		sample->window_busy_ns = seen ? dt_step(sample->busy_ns, earlier->busy_ns) :
						DRMTELEM_UNKNOWN;
	for (size_t i = 0; i < sample->engines.count; i++) {
		struct dt_part *engine = &sample->engines.at[i];
		const struct dt_part *then = dt_parts_find(&earlier->engines, engine->name);

		engine->window_busy_ns = then && seen ? dt_step(engine->busy_ns, then->busy_ns) :
							DRMTELEM_UNKNOWN;
	}
	dt_sample_derive(sample);
	if (sample->freq_hz == DRMTELEM_UNKNOWN && sample->load_percent > 0)
		sample->freq_hz = clock_of_work(sample, earlier);
}

void dt_sample_rewind(struct drmtelem_sample *sample)
{
	uint64_t start = dt_step(sample->timestamp_ns, sample->window_ns);

	sample->timestamp_ns = start == DRMTELEM_UNKNOWN ? 0 : start;
	sample->busy_ns = dt_step(sample->busy_ns, sample->window_busy_ns);
	sample->suspended_ns = dt_step(sample->suspended_ns, sample->window_suspended_ns);
	for (size_t i = 0; i < sample->engines.count; i++) {
		struct dt_part *engine = &sample->engines.at[i];

		engine->busy_ns = dt_step(engine->busy_ns, engine->window_busy_ns);
	}
}
