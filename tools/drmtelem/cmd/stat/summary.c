// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "cmd/stat/summary.h"

/* Far more frequencies than a device has. It bounds what a damaged recording costs. */
#define FREQS_LIMIT	1024

struct summary *summary_of(struct device *dev)
{
	struct summary *summary = dev->priv;

	if (summary)
		return summary;
	summary = xzalloc(sizeof(*summary));
	summary->dev = dev;
	summary->busy_ns = UNKNOWN;
	summary->busy_cycles = UNKNOWN;
	summary->throttled_ns = UNKNOWN;
	dev->priv = summary;
	return summary;
}

void summary_free(void *priv)
{
	struct summary *summary = priv;

	free(summary->freqs);
	free(summary->engines.at);
	free(summary->regions.at);
	dt_sample_release(&summary->last);
	dt_sample_release(&summary->span);
	free(summary);
}

/* A total stops at the largest known number: it neither wraps nor becomes unknown. */
static void add_known(uint64_t *total, uint64_t step)
{
	if (step != UNKNOWN)
		*total = step + min_u64(*total == UNKNOWN ? 0 : *total, UNKNOWN - 1 - step);
}

static void mean_add(struct mean *mean, double value, uint64_t time_ns)
{
	if (isnan(value))
		return;
	mean->sum += value * (double)time_ns;
	mean->time_ns += (double)time_ns;
}

static double mean_value(const struct mean *mean)
{
	return mean->time_ns > 0 ? mean->sum / mean->time_ns : NAN;
}

static int add_names(struct summary *summary, const struct drmtelem_sample *sample)
{
	bool fit = true;

	for (size_t i = 0; i < sample->engines.count && fit; i++)
		fit = parts_need(&summary->engines, sample->engines.at[i].name, NAMES_LIMIT);
	for (size_t i = 0; i < sample->regions.count && fit; i++)
		fit = parts_need(&summary->regions, sample->regions.at[i].name, NAMES_LIMIT);
	if (!fit)
		return fail("a device has had more than %d engines or regions, which is the limit",
			    NAMES_LIMIT);
	return 0;
}

static void add_frequency(struct summary *summary, uint64_t hz, uint64_t time_ns)
{
	struct residency *freqs = summary->freqs;
	size_t i = 0, count = summary->n_freqs;

	while (i < count && freqs[i].hz < hz)
		i++;
	if (count == FREQS_LIMIT) {
		/* The list is full, so the nearest frequency in it gets the time. */
		if (i == count || (i && hz - freqs[i - 1].hz < freqs[i].hz - hz))
			i--;
	} else if (i == count || freqs[i].hz != hz) {
		freqs = xreallocarray(freqs, count + 1, sizeof(*freqs));
		memmove(&freqs[i + 1], &freqs[i], (count - i) * sizeof(*freqs));
		freqs[i] = (struct residency){ .hz = hz };
		summary->freqs = freqs;
		summary->n_freqs++;
	}
	add_known(&freqs[i].time_ns, time_ns);
}

/* Add the figures that come from totals. They are exact even if @span covers lost windows. */
static void add_totals(struct summary *summary, const struct drmtelem_sample *span, uint64_t cycles)
{
	bool sampled = span->busy_source == DRMTELEM_BUSY_SOURCE_SAMPLED;

	add_known(&summary->duration_ns, span->window_ns);
	add_known(&summary->busy_ns, span->window_busy_ns);
	add_known(&summary->busy_cycles, cycles);
	load_add(&summary->load, span, &summary->engines);
	runs_add(&summary->runs, span);
	summary->reports_load |= span->reports_load;
	if (dt_sample_misses_load(span))
		add_known(&summary->load_unknown_ns, span->window_ns);
	if (sampled)
		add_known(&summary->sampled_ns, span->window_ns);
	for (size_t i = 0; i < span->engines.count; i++) {
		const struct dt_part *engine = &span->engines.at[i];
		struct dt_part *part = dt_parts_find(&summary->engines, engine->name);
		struct engine_sums *sums = &summary->engine_sums[part - summary->engines.at];

		add_known(&part->busy_ns, engine->window_busy_ns);
		mean_add(&sums->load, engine->load_percent, span->window_ns);
		if (sampled && !isnan(engine->load_percent))
			add_known(&sums->sampled_ns, span->window_ns);
	}
}

/* With no step in suspended_ns to go by, take the window to be all sleep or none. */
static uint64_t guess_time_asleep(const struct device *dev, const struct drmtelem_sample *window,
				  bool after_suspend)
{
	bool has_clock = dev->freq_max_hz != UNKNOWN && window->busy_ns != UNKNOWN;

	/* A clock that gives no cycles is firmware's, and may be unknown in any idle window. */
	if (window->busy_cycles == UNKNOWN && window->suspended_ns != UNKNOWN)
		has_clock = false;
	if (!dt_sample_is_still(window) || !(after_suspend || has_clock))
		return 0;
	return min_u64(window->window_ns, window->suspended_ns);
}

/* @span is @window together with the windows that were lost before it. */
static void add_to_stretches(struct summary *summary, const struct drmtelem_sample *window,
			     const struct drmtelem_sample *span)
{
	uint64_t period_ns = device_period(summary->dev);
	/* To keep frames whole, the work before a suspend stays with the sleep after it. */
	bool may_end = !window->suspended || summary->last.suspended;
	/* The totals stand in for a short loss, which may be of just the sleep or just the work. */
	bool short_loss = span->window_ns - window->window_ns < period_ns / 2;
	struct load_sum load = {};

	load_add(&load, short_loss ? span : window, &summary->engines);
	if (!short_loss || (window->window_ns && !load.time_ns))
		stretches_break(&summary->stretches, (double)period_ns);
	if (load.time_ns)
		stretches_add(&summary->stretches, load, (double)period_ns, may_end);
}

/*
 * Add the figures that only a sample can give, not the totals. @span runs from the previous
 * sample to @sample: it is longer after a loss, and shorter if the two overlap.
 */
static void add_window(struct summary *summary, const struct drmtelem_sample *sample,
		       const struct drmtelem_sample *span, uint64_t asleep_ns)
{
	const struct drmtelem_sample *window = span->window_ns < sample->window_ns ? span : sample;
	const struct device *dev = summary->dev;
	uint64_t awake_ns = window->window_ns - asleep_ns;

	summary->windows += window->window_ns != 0;
	add_to_stretches(summary, window, span);
	if (sample->freq_hz != UNKNOWN && awake_ns) {
		mean_add(&summary->freq, (double)sample->freq_hz, awake_ns);
		/* An interval that ends asleep has a mean clock, which need not be a real one. */
		if (!sample->suspended || sample->window_suspended_ns == UNKNOWN)
			add_frequency(summary, sample->freq_hz, awake_ns);
	}
	if (window->freq_limit_hz != UNKNOWN && dev->freq_max_hz != UNKNOWN)
		add_known(&summary->throttled_ns, sample_throttled(window, dev) ? awake_ns : 0);
}

static void move_past(struct summary *summary, const struct drmtelem_sample *sample)
{
	for (size_t i = 0; i < sample->regions.count; i++) {
		const struct dt_part *region = &sample->regions.at[i];
		struct dt_part *part = dt_parts_find(&summary->regions, region->name);

		if (part->used_bytes == UNKNOWN ||
		    (region->used_bytes != UNKNOWN && region->used_bytes > part->used_bytes))
			part->used_bytes = region->used_bytes;
		part->total_bytes = region->total_bytes;
	}
	sample_copy(&summary->last, sample);
	summary->has_last = true;
	summary->bridge = false;
	summary->unplugged = false;
}

int summary_start_after(struct summary *summary, const struct drmtelem_sample *sample)
{
	if (add_names(summary, sample))
		return -1;
	move_past(summary, sample);
	return 0;
}

/* The answer to a query during a sleep. Intervals and closing sleeps have window_suspended_ns. */
static bool is_sleep_so_far(const struct drmtelem_sample *sample)
{
	return sample->suspended && dt_sample_is_still(sample) &&
	       sample->window_suspended_ns == UNKNOWN;
}

/*
 * Whether @sample is the sleep so far with which a new run starts. That repeats the last seq.
 * So do intervals and closing sleeps from a kernel without suspended_ns, but they start where
 * the line before ends, and that line has no clock and is not known to have been awake.
 */
static bool starts_asleep(const struct summary *summary, const struct drmtelem_sample *sample)
{
	const struct drmtelem_sample *last = &summary->last;

	return is_sleep_so_far(sample) && sample->seq != UNKNOWN && sample->seq == last->seq &&
	       (last->freq_hz != UNKNOWN || summary->last_was_awake ||
		sample->timestamp_ns - last->timestamp_ns != sample->window_ns);
}

/* Whether @sample is of the same run as the last one. If not, cat joined two runs here. */
static bool continues(const struct summary *summary, const struct drmtelem_sample *sample)
{
	const struct drmtelem_sample *last = &summary->last;

	if (!summary->has_last || sample->timestamp_ns < last->timestamp_ns ||
	    (sample->timestamp_ns == last->timestamp_ns && sample->window_ns) ||
	    (last->busy_ns != UNKNOWN && sample->busy_ns < last->busy_ns) ||
	    (last->suspended_ns != UNKNOWN && sample->suspended_ns < last->suspended_ns))
		return false;
	if (summary->bridge)
		return true;
	return sample->timestamp_ns - last->timestamp_ns <= sample->window_ns &&
	       !starts_asleep(summary, sample);
}

/* The work in the first window of a run, which has no earlier total to subtract. */
static uint64_t estimate_cycles(const struct drmtelem_sample *sample)
{
	double cycles = (double)sample->window_busy_ns * (double)sample->freq_hz / 1e9;

	if (sample->busy_cycles == UNKNOWN || sample->window_busy_ns == UNKNOWN ||
	    (sample->window_busy_ns && sample->freq_hz == UNKNOWN) || cycles >= 0x1p63)
		return UNKNOWN;
	return (uint64_t)(cycles + 0.5);
}

static void add_next(struct summary *summary, const struct drmtelem_sample *sample)
{
	const struct drmtelem_sample *last = &summary->last, *span = sample, *window;
	uint64_t step = dt_step(sample->suspended_ns, last->suspended_ns);
	uint64_t asleep_ns = sample_time_asleep(sample, last);

	/* The window follows a loss, or covers a sleep of which a part is already counted. */
	if (sample->timestamp_ns - last->timestamp_ns != sample->window_ns) {
		sample_copy(&summary->span, sample);
		dt_sample_span(&summary->span, last);
		span = &summary->span;
	}
	window = span->window_ns < sample->window_ns ? span : sample;
	if (step == UNKNOWN)
		asleep_ns = guess_time_asleep(summary->dev, window, last->suspended);

	add_known(&summary->suspended_ns,
		  step == UNKNOWN ? asleep_ns : min_u64(step, span->window_ns));
	add_totals(summary, span, dt_step(sample->busy_cycles, last->busy_cycles));
	add_window(summary, sample, span, asleep_ns);
	summary->last_was_awake = step == 0 && span->window_ns;
}

static void end_run(struct summary *summary)
{
	stretches_break(&summary->stretches, (double)device_period(summary->dev));
	runs_end_current(&summary->runs);
}

static void add_first(struct summary *summary, const struct drmtelem_sample *sample)
{
	uint64_t asleep_ns = sample->window_suspended_ns;

	end_run(summary);
	summary->last_was_awake = false;
	/* The sleep so far at a run's start is time before the run, perhaps hours. */
	if (is_sleep_so_far(sample))
		return;
	if (asleep_ns == UNKNOWN)
		asleep_ns = guess_time_asleep(summary->dev, sample, false);
	add_known(&summary->suspended_ns, asleep_ns);
	add_totals(summary, sample, estimate_cycles(sample));
	add_window(summary, sample, sample, asleep_ns);
}

int summary_take(struct summary *summary, const struct event *event)
{
	if (event->type == EVENT_SAMPLE) {
		if (add_names(summary, event->sample))
			return -1;
		if (continues(summary, event->sample))
			add_next(summary, event->sample);
		else
			add_first(summary, event->sample);
		move_past(summary, event->sample);
	} else if (event->type == EVENT_LOST) {
		add_known(&summary->lost, event->count);
		summary->bridge = true;
	} else {
		/* The totals of a replugged device start afresh. */
		summary->has_last = false;
		end_run(summary);
		summary->runs.replugged = summary->unplugged && event->type == EVENT_ADDED;
		summary->unplugged = event->type == EVENT_REMOVED;
	}
	return 0;
}

bool summary_finish(struct summary *summary)
{
	uint64_t most_ns;
	bool partial;

	end_run(summary);
	most_ns = summary->duration_ns / 100;
	partial = (summary->reports_load || summary->load.time_ns) &&
		  summary->load_unknown_ns > most_ns;
	for (size_t i = 0; i < summary->engines.count; i++) {
		const struct engine_sums *sums = &summary->engine_sums[i];

		if (partial || summary->sampled_ns - sums->sampled_ns > most_ns)
			summary->engines.at[i].busy_ns = UNKNOWN;
		else
			summary->engines.at[i].load_percent = mean_value(&sums->load);
	}
	summary->freq_mean = mean_value(&summary->freq);
	summary->load_mean = load_mean(&summary->load);
	stretches_finish(&summary->stretches, &summary->load_p95, &summary->load_peak);
	/* Under an even load, rounding errors can put the mean a trifle above the peak. */
	if (summary->load_mean > summary->load_peak &&
	    summary->load_mean - summary->load_peak < 0.000001)
		summary->load_peak = summary->load_mean;
	if (partial) {
		summary->load_mean = NAN;
		summary->load_p95 = NAN;
		summary->load_peak = NAN;
		summary->busy_ns = UNKNOWN;
		summary->busy_cycles = UNKNOWN;
	}
	return partial;
}
