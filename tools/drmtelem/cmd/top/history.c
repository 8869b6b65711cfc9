// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "cmd/top/history.h"
#include "cmd/top/tally.h"

#define PARTS_LIMIT	256			/* different names, over the whole recording */
#define EARLY_NS	((int64_t)NS_PER_S)	/* a device is listed so long before its start */

/* An engine's load, or a region's use. It has the place of its name in struct history. */
union part {
	struct tally load;
	struct {
		uint64_t used_bytes, total_bytes;
		bool listed;
	};
};

/* An entry of the track. */
struct window {
	int64_t start_ns, end_ns;
	struct tally load;
	struct tally asleep;		/* a fraction; it is known in every window */
	uint64_t freq_hz, last_freq_hz, limit_hz, time_ns;
	int64_t inexact_ns;		/* the end of the last window with an @inexact source */
	float temperature_celsius, power_watts;
	uint16_t n_engines, n_regions;
	uint8_t inexact;		/* DRMTELEM_BUSY_SOURCE_QUEUED or _SAMPLED, or 0 */
	bool reports_load, removed;
	union part parts[];		/* the engines, and then the regions */
};

struct history {
	struct track track;
	struct dt_parts engines, regions;	/* only the names */
	struct window *last;			/* NULL before the first */
	struct drmtelem_sample sample;		/* the last, of the run @run */
	uint64_t run;
};

struct history *history_new(struct spool *spool)
{
	struct history *history = xzalloc(sizeof(*history));

	history->track.spool = spool;
	return history;
}

void history_free(void *priv)
{
	struct history *history = priv;

	track_free(&history->track);
	free(history->engines.at);
	free(history->regions.at);
	free(history->last);
	dt_sample_release(&history->sample);
	free(history);
}

static size_t window_size(size_t parts)
{
	return sizeof(struct window) + parts * sizeof(union part);
}

/* Start a window with the totals of @last, which may be NULL, and room for all known parts. */
static struct window *next_window(const struct history *history, const struct window *last)
{
	struct window *window = xzalloc(window_size(history->engines.count +
						    history->regions.count));

	window->last_freq_hz = UNKNOWN;
	if (last)
		memcpy(window, last, window_size(last->n_engines));
	window->n_engines = history->engines.count;
	window->n_regions = history->regions.count;
	return window;
}

static double fraction_asleep(const struct history *history, const struct event *event)
{
	const struct drmtelem_sample *sample = event->sample;
	uint64_t asleep_ns = sample->window_suspended_ns;

	if (asleep_ns == UNKNOWN && history->run == event->run)
		asleep_ns = sample_time_asleep(sample, &history->sample);
	if (asleep_ns == UNKNOWN || !sample->window_ns)
		return dt_sample_is_sleep(sample);
	return (double)asleep_ns / (double)sample->window_ns;
}

static void fill(struct window *window, const struct history *history, const struct event *event)
{
	const struct drmtelem_sample *sample = event->sample;
	int64_t ns = window->end_ns - window->start_ns;

	tally_add(&window->load, sample->load_percent, ns);
	tally_add(&window->asleep, fraction_asleep(history, event), ns);
	window->freq_hz = sample->freq_hz;
	if (sample->freq_hz != UNKNOWN)
		window->last_freq_hz = sample->freq_hz;
	window->limit_hz = sample->freq_limit_hz;
	window->temperature_celsius = (float)event->device->temperature_celsius;
	window->power_watts = (float)event->device->power_watts;
	window->reports_load |= sample->reports_load || !isnan(sample->load_percent);
	if (sample->busy_source == DRMTELEM_BUSY_SOURCE_QUEUED ||
	    sample->busy_source == DRMTELEM_BUSY_SOURCE_SAMPLED) {
		window->inexact = sample->busy_source;
		window->inexact_ns = window->end_ns;
	}
	for (size_t i = 0; i < window->n_engines; i++) {
		const struct dt_part *engine = dt_parts_find(&sample->engines,
							     history->engines.at[i].name);

		tally_add(&window->parts[i].load, engine ? engine->load_percent : NAN, ns);
		window->parts[i].load.listed = engine;
	}
	for (size_t i = 0; i < window->n_regions; i++) {
		const struct dt_part *region = dt_parts_find(&sample->regions,
							     history->regions.at[i].name);

		if (region)
			window->parts[window->n_engines + i] = (union part){
				.used_bytes = region->used_bytes,
				.total_bytes = region->total_bytes,
				.listed = true,
			};
	}
}

void history_add(struct history *history, const struct event *event)
{
	const struct drmtelem_sample *sample = event->sample;
	struct window *last = history->last, *window;
	int64_t covered_ns = last ? last->end_ns : event->start_ns;

	/* A window that adds no time would only hide the one before it. */
	if (sample ? last && event->end_ns <= covered_ns : !last)
		return;
	for (size_t i = 0; sample && i < sample->engines.count; i++)
		parts_need(&history->engines, sample->engines.at[i].name, PARTS_LIMIT);
	for (size_t i = 0; sample && i < sample->regions.count; i++)
		parts_need(&history->regions, sample->regions.at[i].name, PARTS_LIMIT);

	window = next_window(history, last);
	window->start_ns = event->start_ns > covered_ns ? event->start_ns : covered_ns;
	window->end_ns = event->end_ns > covered_ns ? event->end_ns : covered_ns;
	window->time_ns = event->time_ns;
	window->removed = !sample;
	if (sample) {
		fill(window, history, event);
		sample_copy(&history->sample, sample);
	}
	history->run = sample ? event->run : 0;
	track_add(&history->track, window->end_ns, window,
		  window_size(window->n_engines + window->n_regions));
	history->last = window;
	free(last);
}

/* A copy of the window that covers @ns, with its totals at @ns; or of the one before; or NULL. */
static struct window *window_at(struct history *history, int64_t ns)
{
	struct cursor cursor;
	const struct window *found = track_after(&history->track, ns, &cursor);
	struct window *window;
	size_t size;

	/* At a border, take the window that ends there, unless it is the very first border. */
	if (!found || found->start_ns >= ns) {
		bool starts_here = found && found->start_ns == ns;

		found = track_until(&history->track, ns);
		if (!found && starts_here)
			found = track_after(&history->track, ns, &cursor);
	}
	if (!found)
		return NULL;
	size = window_size(found->n_engines + found->n_regions);
	window = memcpy(xzalloc(size), found, size);
	if (window->end_ns > ns) {
		tally_rewind(&window->load, window->end_ns - ns);
		tally_rewind(&window->asleep, window->end_ns - ns);
		for (size_t i = 0; i < window->n_engines; i++)
			tally_rewind(&window->parts[i].load, window->end_ns - ns);
	}
	return window;
}

/* Describe the time from @start_ns, when the totals were @then, to the time of @now. */
static void span(struct drmtelem_sample *sample, const struct history *history,
		 const struct window *now, const struct window *then, int64_t start_ns)
{
	int64_t covered_ns = now->asleep.known_ns - then->asleep.known_ns;
	double asleep = tally_mean(&now->asleep, &then->asleep, 0);
	static const struct tally nothing;

	sample->load_percent = tally_mean(&now->load, &then->load, covered_ns);
	sample->reports_load = now->reports_load;
	sample->busy_source = now->inexact && now->inexact_ns > start_ns ? now->inexact : UNKNOWN;
	sample->freq_hz = now->freq_hz == UNKNOWN && sample->load_percent > 0 ? now->last_freq_hz :
										 now->freq_hz;
	sample->freq_limit_hz = now->limit_hz;
	/* Only the ratio of the two times matters. */
	sample->window_ns = NS_PER_MS;
	sample_set_slept(sample, (uint64_t)(asleep * NS_PER_MS + 0.5));

	sample->engines.count = 0;
	sample->regions.count = 0;
	for (size_t i = 0; i < now->n_engines; i++) {
		const struct tally *load = &now->parts[i].load;
		const struct tally *earlier = i < then->n_engines ? &then->parts[i].load : &nothing;

		if (load->listed)
			parts_add(&sample->engines, history->engines.at[i].name)->load_percent =
				tally_mean(load, earlier, covered_ns);
	}
	for (size_t i = 0; i < now->n_regions; i++) {
		const union part *part = &now->parts[now->n_engines + i];
		struct dt_part *region;

		if (!part->listed)
			continue;
		region = parts_add(&sample->regions, history->regions.at[i].name);
		region->used_bytes = part->used_bytes;
		region->total_bytes = part->total_bytes;
	}
}

static bool is_listed(struct history *history, int64_t ns)
{
	struct window *window = window_at(history, ns) ?: window_at(history, ns + EARLY_NS);
	bool listed = window && (!window->removed || ns - window->end_ns <= (int64_t)LINGER_NS);

	free(window);
	return listed;
}

struct gpu *history_gpu(struct history *history, struct device *dev, int64_t at_ns,
			int64_t interval_ns, int points, uint64_t *time_ns)
{
	int64_t ns = at_ns - points * interval_ns;
	struct drmtelem_sample sample = {};
	static const struct window nothing;
	struct window *then, *now;
	struct gpu *gpu;

	if (!is_listed(history, at_ns))
		return NULL;
	gpu = gpu_new(dev);
	for (then = window_at(history, ns); ns < at_ns; ns += interval_ns, then = now) {
		bool covered;

		now = window_at(history, ns + interval_ns);
		covered = now && !now->removed && now->end_ns > ns;
		if (covered)
			span(&sample, history, now, then ?: &nothing, ns);
		gpu_add(gpu, covered ? &sample : NULL, interval_ns);
		free(then);
	}
	gpu->present = !then || !then->removed;
	if (then && gpu->current) {
		gpu->temperature_celsius = then->temperature_celsius;
		gpu->power_watts = then->power_watts;
		if (then->time_ns != UNKNOWN)
			*time_ns = then->time_ns + at_ns - then->end_ns;
	}
	free(then);
	dt_sample_release(&sample);
	return gpu;
}
