// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/stop.h"
#include "cmd/plot/run.h"
#include "model/timeline.h"

/* The time that a value is drawn over. */
struct span {
	int64_t start_ns, end_ns;
};

static struct track *find_track(const struct subject *subject, enum quantity quantity,
				const char *part)
{
	for (size_t i = 0; subject && i < subject->count; i++)
		if (subject->tracks[i].quantity == quantity &&
		    !strcmp(subject->tracks[i].part, part))
			return &subject->tracks[i];
	return NULL;
}

const struct series *subject_series(const struct subject *subject, enum quantity quantity,
				    const char *part)
{
	const struct track *track = find_track(subject, quantity, part);

	return track && track->series.count ? &track->series : NULL;
}

/* Returns 0 or fail(). */
static int put_part(struct subject *subject, enum quantity quantity, const char *part,
		    struct span span, double value)
{
	struct track *track = find_track(subject, quantity, part);
	size_t alike = 0;

	if (isnan(value))
		return 0;
	if (!track) {
		for (size_t i = 0; i < subject->count; i++)
			alike += subject->tracks[i].quantity == quantity;
		if (alike == PARTS_LIMIT)
			return fail("a device has more than %d %s, which is the limit", PARTS_LIMIT,
				    quantity == ENGINE ? "engines" : "regions");
		subject->tracks = xreallocarray(subject->tracks, subject->count + 1,
						sizeof(*track));
		track = &subject->tracks[subject->count++];
		*track = (struct track){ .quantity = quantity };
		memcpy(track->part, part, strnlen(part, DT_NAME_SIZE - 1));
	}
	series_add(&track->series, span.start_ns, span.end_ns, value);
	return 0;
}

static void put(struct subject *subject, enum quantity quantity, struct span span, double value)
{
	put_part(subject, quantity, "", span, value);
}

static double number(uint64_t value)
{
	return value == UNKNOWN ? NAN : (double)value;
}

static struct span clip(const struct run *run, int64_t start_ns, int64_t end_ns)
{
	return (struct span){ start_ns < run->from_ns ? run->from_ns : start_ns, end_ns };
}

/* The time asleep in @event's window. @last is the sample before it, or NULL. */
static uint64_t time_asleep(const struct event *event, const struct drmtelem_sample *last)
{
	uint64_t ns = last ? sample_time_asleep(event->sample, last) : UNKNOWN;

	if (ns == UNKNOWN)
		ns = event->sample->window_suspended_ns;
	if (ns == UNKNOWN)
		ns = sample_guess_asleep(event->sample, event->device, last && last->suspended);
	return ns;
}

/* Unlike fmin(), this keeps an unknown load unknown. */
static double scale_load(double percent, double factor)
{
	return percent * factor > 100 ? 100 : percent * factor;
}

/* Put @sample's loads, each times @factor. */
static int put_loads(struct subject *subject, struct span span,
		     const struct drmtelem_sample *sample, double factor)
{
	int err = 0;

	put(subject, LOAD, span, scale_load(sample->load_percent, factor));
	for (size_t i = 0; i < sample->engines.count && !err; i++)
		err = put_part(subject, ENGINE, sample->engines.at[i].name, span,
			       scale_load(sample->engines.at[i].load_percent, factor));
	return err;
}

static int put_limit_and_memory(struct subject *subject, struct span span,
				const struct drmtelem_sample *sample)
{
	int err = 0;

	put(subject, LIMIT, span, number(sample->freq_limit_hz));
	for (size_t i = 0; i < sample->regions.count && !err; i++) {
		const struct dt_part *region = &sample->regions.at[i];

		err = put_part(subject, USED, region->name, span, number(region->used_bytes)) ?:
		      put_part(subject, SIZE, region->name, span, number(region->total_bytes));
	}
	return err;
}

static void put_sensors(struct subject *subject, struct span span, const struct device *dev)
{
	put(subject, TEMPERATURE, span, dev->temperature_celsius);
	put(subject, POWER, span, dev->power_watts);
}

/* @span is all sleep, and is the whole of @sample's window or its first part. */
static int put_sleep(struct subject *subject, struct span span,
		     const struct drmtelem_sample *sample, const struct drmtelem_sample *last)
{
	/* What was read after waking says nothing about a sleep, which may have lasted hours. */
	bool woke = last && last->suspended && !sample->suspended;

	put(subject, ASLEEP, span, 1);
	put(subject, THROTTLED, span, 0);
	return put_loads(subject, span, sample, 0) ?:
	       put_limit_and_memory(subject, span, woke ? last : sample);
}

static int put_sample(const struct run *run, struct subject *subject, const struct event *event)
{
	bool continues = subject->last_run == event->run;
	const struct drmtelem_sample *sample = event->sample;
	const struct drmtelem_sample *last = continues ? &subject->last : NULL;
	struct span span = clip(run, event->start_ns, event->end_ns);
	int64_t length_ns = event->end_ns - event->start_ns;
	int64_t asleep_ns = (int64_t)min_u64(time_asleep(event, last), length_ns);
	double factor = 1;

	if (asleep_ns == length_ns) {
		put_sensors(subject, span, event->device);
		return put_sleep(subject, span, sample, last);
	}
	if (last && sample_merged_sleep(sample, last)) {
		int64_t resume_ns = event->start_ns + asleep_ns;

		if (put_sleep(subject, clip(run, event->start_ns, resume_ns), sample, last))
			return -1;
		/* All of the window's work was done after the resume. */
		span = clip(run, resume_ns, event->end_ns);
		factor = (double)sample->window_ns / (double)(length_ns - asleep_ns);
		asleep_ns = 0;
	}
	put(subject, ASLEEP, span, (double)asleep_ns / (double)length_ns);
	put(subject, THROTTLED, span, sample_throttled(sample, event->device));
	put(subject, CLOCK, span, number(sample->freq_hz));
	put_sensors(subject, span, event->device);
	return put_loads(subject, span, sample, factor) ?:
	       put_limit_and_memory(subject, span, sample);
}

static int take_sample(struct run *run, const struct event *event, bool in_range)
{
	struct subject *subject = event->device->priv;

	if (!subject) {
		if (run->n_devices == DEVICES_LIMIT)
			return fail("more than %d devices, which is the limit; choose some with -d",
				    DEVICES_LIMIT);
		subject = &run->devices[run->n_devices++];
		subject->dev = event->device;
		event->device->priv = subject;
	}
	if (in_range && put_sample(run, subject, event))
		return -1;
	sample_copy(&subject->last, event->sample);
	subject->last_run = event->run;
	return 0;
}

static int take(struct run *run, const struct event *event, bool in_range)
{
	struct span span = clip(run, event->start_ns, event->end_ns);
	const struct context *context = event->context;

	if (in_range && event->end_ns > run->to_ns)
		run->to_ns = event->end_ns;
	if (event->type == EVENT_SAMPLE)
		return take_sample(run, event, in_range);

	if (event->type == EVENT_REMOVED && event->device->priv) {
		((struct subject *)event->device->priv)->last_run = 0;
	} else if (event->type == EVENT_MARK && in_range && event->end_ns >= run->from_ns) {
		marks_add(&run->marks, event->end_ns, context->name);
	} else if (event->type == EVENT_CPU && in_range) {
		put(&run->cpu, CPU_BUSIEST, span, context->busiest_load_percent);
		put(&run->cpu, CPU_MEAN, span, context->load_percent);
		put(&run->cpu, CPU_CLOCK, span, number(context->busiest_freq_hz));
	}
	return 0;
}

const char *run_name(const struct run *run)
{
	return strcmp(run->path, "-") != 0 ? run->path : "stdin";
}

/*
 * "watch" of release 0.1 wrote one line for a device that slept throughout. A file of only such
 * lines covers no time, so draw the time before it for which they were all asleep.
 */
static int put_earlier_sleep(struct run *run)
{
	uint64_t ns = run->n_devices ? TIMELINE_MAX : 0;
	int err = 0;

	for (size_t i = 0; i < run->n_devices; i++)
		ns = min_u64(ns, run->devices[i].last.window_ns);
	run->to_ns = (int64_t)ns;
	for (size_t i = 0; i < run->n_devices && ns && !err; i++)
		err = put_sleep(&run->devices[i], (struct span){ 0, run->to_ns },
				&run->devices[i].last, NULL);
	return err;
}

int run_read(struct run *run, const struct selector *selector, struct range range)
{
	enum source_status status;
	struct event event;

	run->src = source_recording(run->path, selector);
	if (!run->src)
		return -1;
	while ((status = source_next(run->src, NEVER, &event)) == SOURCE_EVENT) {
		bool in_range = range_feed(&range, &event);

		if (range.from.text)
			run->from_ns = range_from(&range) > 0 ? range_from(&range) : 0;
		if (take(run, &event, in_range)) {
			source_blame_line(run->src);
			return -1;
		}
	}
	/* After Ctrl-C, a mark that has not come may be in the part that was not read. */
	if (status == SOURCE_ERROR || (!stop_requested() && range_check(&range, run->path)))
		return -1;
	if (!run->to_ns && !range.from.text && !range.to.text && put_earlier_sleep(run))
		return -1;
	if (run->to_ns > range_to(&range))
		run->to_ns = range_to(&range);
	if (run->to_ns <= run->from_ns && stop_requested())
		return fail("%s: interrupted before there was anything to draw", run_name(run));
	if (run->to_ns <= run->from_ns)
		return fail("%s has no windows to draw%s", run_name(run),
			    range.from.text || range.to.text ? " in that range" : "");
	return 0;
}

static void subject_finish(struct subject *subject, int64_t end_ns, int64_t grain_ns)
{
	for (size_t i = 0; i < subject->count; i++)
		series_finish(&subject->tracks[i].series, end_ns, grain_ns);
}

void run_finish(struct run *run, int64_t grain_ns)
{
	for (size_t i = 0; i < run->n_devices; i++)
		subject_finish(&run->devices[i], run->to_ns, grain_ns);
	subject_finish(&run->cpu, run->to_ns, grain_ns);
}

static void subject_release(void *priv)
{
	struct subject *subject = priv;

	for (size_t i = 0; i < subject->count; i++)
		free(subject->tracks[i].series.at);
	free(subject->tracks);
	dt_sample_release(&subject->last);
}

void run_free(struct run *run)
{
	source_close(run->src, subject_release);
	subject_release(&run->cpu);
	marks_free(&run->marks);
}
