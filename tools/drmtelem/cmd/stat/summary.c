// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>

#include "cmd/stat/cut.h"
#include "cmd/stat/summary.h"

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
	summary->saturation.total_ns = UNKNOWN;
	summary->saturation.longest_ns = UNKNOWN;
	summary->clocks.changes = UNKNOWN;
	summary->clocks.last_hz = UNKNOWN;
	summary->cpu_load_mean = NAN;
	summary->cpu_busiest_mean = NAN;
	dev->priv = summary;
	return summary;
}

void summary_free(void *priv)
{
	struct summary *summary = priv;

	free(summary->clocks.at);
	free(summary->engines.at);
	free(summary->regions.at);
	dt_sample_release(&summary->last);
	dt_sample_release(&summary->span);
	dt_sample_release(&summary->cut_span);
	dt_sample_release(&summary->cut_window);
	free(summary);
}

/* Add the figures that come from totals. They are exact even if @span covers lost windows. */
static void add_totals(struct summary *summary, const struct drmtelem_sample *span, uint64_t cycles)
{
	bool sampled = span->busy_source == DRMTELEM_BUSY_SOURCE_SAMPLED;

	add_known(&summary->duration_ns, span->window_ns);
	add_known(&summary->busy_ns, span->window_busy_ns);
	add_known(&summary->busy_cycles, cycles);
	load_add(&summary->load, span, &summary->engines);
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

/* Add the figures that only a window can give, not the totals. */
static void add_window(struct summary *summary, const struct step *step, const struct cut *cut)
{
	const struct drmtelem_sample *window = step->window;
	const struct device *dev = summary->dev;
	uint64_t counted_ns = overlap_ns(&cut->window);
	uint64_t awake_ns = counted_ns -
			    min_u64(overlap_share(&cut->window, step->asleep_ns), counted_ns);
	/* The clock is that of the whole window, so it changed where the window starts. */
	bool changed = window->window_ns > step->asleep_ns &&
		       clocks_follow(&summary->clocks, step->sample) && cut->has_start;

	if (cut->lost.length_ns)
		summary->saturation.stretch_ns = 0;
	saturation_add(&summary->saturation, window, counted_ns);
	if (!counted_ns && !cut->has_end)
		return;

	summary->windows += window->window_ns && cut->has_end;
	clocks_add_time(&summary->clocks, step->sample, awake_ns);
	if (summary->clocks.last_hz != UNKNOWN)
		add_known(&summary->clocks.changes, changed);
	if (window->freq_limit_hz != UNKNOWN && dev->freq_max_hz != UNKNOWN)
		add_known(&summary->throttled_ns, sample_throttled(window, dev) ? awake_ns : 0);
}

/* Lost windows are spread over their time, @gap. Without one, they count where their line was. */
static void add_lost(struct summary *summary, const struct overlap *gap)
{
	add_known(&summary->lost, gap->length_ns ? overlap_share(gap, summary->lost_pending) :
						   summary->lost_pending_in_range);
	summary->lost_pending = 0;
	summary->lost_pending_in_range = 0;
}

/* The work in @step's window, which is known only for its span. */
static uint64_t window_cycles(const struct step *step)
{
	uint64_t busy_ns = step->span->window_busy_ns;
	struct overlap share = { busy_ns, 0, min_u64(step->window->window_busy_ns, busy_ns) };

	return overlap_share(&share, step->cycles);
}

void summary_add_step(struct summary *summary, const struct step *step)
{
	const struct drmtelem_sample *span = step->span, *window = step->window;
	struct cut cut = cut_of(summary->range, step->end_ns, span->window_ns - window->window_ns,
				window->window_ns);
	uint64_t counted_ns = overlap_ns(&cut.lost) + overlap_ns(&cut.window);

	runs_add(&summary->runs, span);
	add_lost(summary, &cut.lost);
	add_window(summary, step, &cut);
	if (!counted_ns && !cut.has_end)
		return;
	if (counted_ns < span->window_ns) {
		struct cut without_loss = { .window = cut.window };

		cut_sample(&cut, &summary->cut_span, span, window);
		cut_sample(&without_loss, &summary->cut_window, window, window);
		span = &summary->cut_span;
		window = &summary->cut_window;
	}
	add_known(&summary->suspended_ns,
		  min_u64(cut_total(&cut, step->span_asleep_ns, step->asleep_ns), counted_ns));
	add_totals(summary, span, cut_total(&cut, step->cycles, window_cycles(step)));
	add_to_stretches(summary, window, span);
}

/* A sample has the use of memory at one moment: its end. */
void summary_add_memory(struct summary *summary, const struct drmtelem_sample *sample,
			int64_t end_ns)
{
	bool in_range = range_has_end(summary->range, end_ns);

	for (size_t i = 0; i < sample->regions.count; i++) {
		const struct dt_part *region = &sample->regions.at[i];
		struct dt_part *part = dt_parts_find(&summary->regions, region->name);

		if (in_range && region->used_bytes != UNKNOWN &&
		    (part->used_bytes == UNKNOWN || region->used_bytes > part->used_bytes))
			part->used_bytes = region->used_bytes;
		if (in_range || part->used_bytes == UNKNOWN)
			part->total_bytes = region->total_bytes;
	}
}

void summary_end_run(struct summary *summary)
{
	add_lost(summary, &(struct overlap){});
	stretches_break(&summary->stretches, (double)device_period(summary->dev));
	summary->saturation.stretch_ns = 0;
	summary->clocks.last_hz = UNKNOWN;
	runs_end_current(&summary->runs);
}

bool summary_finish(struct summary *summary)
{
	uint64_t most_ns;
	bool partial;

	summary_end_run(summary);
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
	summary->freq_mean = mean_value(&summary->clocks.mean);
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
		summary->saturation.total_ns = UNKNOWN;
		summary->saturation.longest_ns = UNKNOWN;
	}
	return partial;
}
