// SPDX-License-Identifier: MIT
#include "base/error.h"
#include "cmd/stat/cut.h"
#include "cmd/stat/feed.h"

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

static void move_past(struct summary *summary, const struct drmtelem_sample *sample, int64_t end_ns)
{
	summary_add_memory(summary, sample, end_ns);
	sample_copy(&summary->last, sample);
	summary->has_last = true;
	summary->bridge = false;
	summary->unplugged = false;
}

int feed_start_after(struct summary *summary, const struct drmtelem_sample *sample)
{
	if (add_names(summary, sample))
		return -1;
	move_past(summary, sample, 0);
	return 0;
}

/*
 * Whether @sample is the sleep so far with which a new run starts. That repeats the last seq.
 * So do intervals and closing sleeps from a kernel without suspended_ns, but they start where
 * the line before ends, and that line has no clock and is not known to have been awake.
 */
static bool starts_asleep(const struct summary *summary, const struct drmtelem_sample *sample)
{
	const struct drmtelem_sample *last = &summary->last;

	return sample_is_sleep_so_far(sample) && sample->seq != UNKNOWN &&
	       sample->seq == last->seq &&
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

static void add_next(struct summary *summary, const struct drmtelem_sample *sample, int64_t end_ns)
{
	const struct drmtelem_sample *last = &summary->last;
	uint64_t slept_ns = dt_step(sample->suspended_ns, last->suspended_ns);
	struct step step = {
		.sample = sample,
		.span = sample,
		.cycles = dt_step(sample->busy_cycles, last->busy_cycles),
		.asleep_ns = sample_time_asleep(sample, last),
		.end_ns = end_ns,
	};

	/* The window follows a loss, or covers a sleep of which a part is already counted. */
	if (sample->timestamp_ns - last->timestamp_ns != sample->window_ns) {
		sample_copy(&summary->span, sample);
		dt_sample_span(&summary->span, last);
		step.span = &summary->span;
	}
	step.window = step.span->window_ns < sample->window_ns ? step.span : sample;
	if (slept_ns == UNKNOWN)
		step.asleep_ns = sample_guess_asleep(step.window, summary->dev, last->suspended);
	step.span_asleep_ns = slept_ns == UNKNOWN ? step.asleep_ns :
						    min_u64(slept_ns, step.span->window_ns);
	summary_add_step(summary, &step);
	summary->last_was_awake = slept_ns == 0 && step.span->window_ns;
}

static void add_first(struct summary *summary, const struct drmtelem_sample *sample, int64_t end_ns)
{
	struct step step = {
		.sample = sample,
		.span = sample,
		.window = sample,
		.cycles = estimate_cycles(sample),
		.asleep_ns = sample->window_suspended_ns,
		.end_ns = end_ns,
	};

	summary_end_run(summary);
	summary->last_was_awake = false;
	/* The sleep so far at a run's start is time before the run, perhaps hours. */
	if (sample_is_sleep_so_far(sample))
		return;
	if (step.asleep_ns == UNKNOWN)
		step.asleep_ns = sample_guess_asleep(sample, summary->dev, false);
	step.span_asleep_ns = step.asleep_ns;
	summary_add_step(summary, &step);
}

int feed_event(struct summary *summary, const struct event *event)
{
	if (event->type == EVENT_SAMPLE) {
		if (add_names(summary, event->sample))
			return -1;
		if (continues(summary, event->sample))
			add_next(summary, event->sample, event->end_ns);
		else
			add_first(summary, event->sample, event->end_ns);
		move_past(summary, event->sample, event->end_ns);
	} else if (event->type == EVENT_LOST) {
		add_known(&summary->lost_pending, event->count);
		if (range_has_end(summary->range, event->end_ns))
			add_known(&summary->lost_pending_in_range, event->count);
		summary->bridge = true;
	} else {
		/* The totals of a replugged device start afresh. */
		summary->has_last = false;
		summary_end_run(summary);
		summary->runs.replugged = summary->unplugged && event->type == EVENT_ADDED;
		summary->unplugged = event->type == EVENT_REMOVED;
	}
	return 0;
}
