// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "base/clock.h"
#include "base/stop.h"
#include "model/cover.h"

#define WAIT_PERIODS	4
#define BRIEF_WAIT_NS	NS_PER_S
/* A reader takes a device's first line for another run if it is 2 s old. See timeline.c. */
#define EMPTY_AGE_NS	NS_PER_S

struct track {
	struct device *dev;
	struct drmtelem_sample last;	/* the last passed on, or the answer at the start */
	bool has_last;
	bool started;			/* a sample has been passed on */
	bool open;			/* after the end: its last window is still to come */
	bool cut_short;
};

static struct track *track_of(struct cover *cover, const struct device *dev)
{
	for (size_t i = 0;; i++) {
		if (i == cover->count) {
			cover->tracks = xreallocarray(cover->tracks, ++cover->count,
						      sizeof(*cover->tracks));
			cover->tracks[i] = (struct track){ .dev = source_device(cover->src, i) };
		}
		if (cover->tracks[i].dev == dev)
			return &cover->tracks[i];
	}
}

/* Pass on cover->sample. */
static int pass(struct cover *cover, struct track *track)
{
	const struct event event = {
		.type = EVENT_SAMPLE,
		.device = track->dev,
		.sample = &cover->sample,
		.time_ns = cover->sample.time_ns,
	};

	sample_copy(&track->last, &cover->sample);
	track->has_last = true;
	track->started = true;
	return cover->take(cover->arg, &event);
}

/* Make cover->sample start where @earlier ends. */
static void span_from(struct cover *cover, const struct drmtelem_sample *earlier)
{
	dt_sample_span(&cover->sample, earlier);
	sample_set_slept(&cover->sample, cover->sample.window_suspended_ns);
}

/* Pass on a sample of no length and no clock, which gives a reader the totals at @at's end. */
static int pass_empty(struct cover *cover, struct track *track, const struct drmtelem_sample *at)
{
	sample_copy(&cover->sample, at);
	cover->sample.freq_hz = UNKNOWN;
	span_from(cover, at);
	return pass(cover, track);
}

static int take_window(struct cover *cover, struct track *track,
		       const struct drmtelem_sample *window)
{
	const struct drmtelem_sample *last = &track->last;
	uint64_t since = window->timestamp_ns - last->timestamp_ns;
	/* If a run starts with such a window, readers take it for a sleep from before the run. */
	bool like_sleep = window->suspended && dt_sample_is_still(window);

	/* The query at the start may have given a later sample than this one. */
	if (track->has_last && window->timestamp_ns <= last->timestamp_ns)
		return 0;
	if (track->has_last && !track->started && like_sleep && since < EMPTY_AGE_NS &&
	    pass_empty(cover, track, last))
		return -1;

	sample_copy(&cover->sample, window);
	if (track->has_last && !track->started) {
		/* A reader has no earlier line from which to work out a loss or a sleep. */
		if (like_sleep || since != window->window_ns ||
		    window->suspended_ns != last->suspended_ns)
			span_from(cover, last);
	} else if (track->has_last && since < window->window_ns) {
		span_from(cover, last);
		/* With this figure, a reader would take the kernel's clock for a mean. */
		if (window->freq_hz != UNKNOWN)
			cover->sample.window_suspended_ns = UNKNOWN;
	}
	return pass(cover, track);
}

static int take_event(struct cover *cover, const struct event *event)
{
	struct track *track = track_of(cover, event->device);

	if (cover->ending && !track->open)
		return 0;
	if (event->sample) {
		track->open &= event->sample->timestamp_ns <= track->dev->answer.timestamp_ns;
		return take_window(cover, track, event->sample);
	}
	/* The totals of a replugged device start afresh. */
	if (event->type != EVENT_LOST)
		track->has_last = false;
	if (event->type == EVENT_REMOVED)
		track->open = false;
	return cover->take(cover->arg, event);
}

/* Take events until @deadline, or just the next if @once. */
static int take_events(struct cover *cover, uint64_t deadline, bool once)
{
	enum source_status status;
	struct event event;

	do {
		status = source_next(cover->src, deadline, &event);
		if (status == SOURCE_EVENT && take_event(cover, &event))
			return -1;
	} while (status == SOURCE_EVENT && !once);
	return status == SOURCE_ERROR ? -1 : 0;
}

/*
 * As source_query(). A window has no totals if it had unseen work, however long ago that
 * ended. In that case, wait a few periods for a window that has them.
 */
static int query_totals(struct source *src, struct device *dev)
{
	const struct drmtelem_sample *answer = &dev->answer;
	int ret = source_query(src, dev);

	for (int i = 0; ret > 0 && i < WAIT_PERIODS; i++) {
		if (!answer->reports_load || dt_sample_has_totals(answer) || answer->suspended)
			break;
		sleep_ns(device_period(dev));
		ret = source_query(src, dev);
	}
	return ret;
}

int cover_begin(struct cover *cover)
{
	enum source_status status;
	struct event event;
	struct device *dev;

	for (size_t i = 0; (dev = source_device(cover->src, i)); i++)
		if (query_totals(cover->src, dev) < 0)
			return -1;
	/* What has come so far is from before the start. */
	do {
		status = source_next(cover->src, 0, &event);
	} while (status == SOURCE_EVENT);
	if (status == SOURCE_ERROR || source_query_all(cover->src))
		return -1;
	for (size_t i = 0; (dev = source_device(cover->src, i)); i++) {
		struct track *track = track_of(cover, dev);

		track->has_last = dev->answered;
		sample_copy(&track->last, &dev->answer);
	}
	return 0;
}

/* A device that is asleep at the start may never send a window, so say at once that it sleeps. */
static int open_sleeps(struct cover *cover)
{
	for (struct track *track = cover->tracks; track < cover->tracks + cover->count; track++)
		if (track->has_last && !track->started && track->last.suspended &&
		    pass_empty(cover, track, &track->last))
			return -1;
	return 0;
}

int cover_take(struct cover *cover, uint64_t deadline)
{
	return open_sleeps(cover) ?: take_events(cover, deadline, false);
}

/* The kernel sends a sleep only when it ends, so make a sample of the sleep so far. */
static int close_sleep(struct cover *cover, struct track *track)
{
	const struct drmtelem_sample *answer = &track->dev->answer;

	track->open = false;
	if (!track->has_last)
		return pass_empty(cover, track, answer);
	if (answer->timestamp_ns <= track->last.timestamp_ns)
		return 0;
	/* Release 0.1 takes a sleep that follows a clock for the start of another run. */
	if (track->last.freq_hz != UNKNOWN && pass_empty(cover, track, &track->last))
		return -1;
	sample_copy(&cover->sample, answer);
	span_from(cover, &track->last);
	return pass(cover, track);
}

int cover_take_queued(struct cover *cover)
{
	int err;

	do {
		cover->interrupted |= stop_clear_was_end();
		err = cover_take(cover, 0);
	} while (!err && stop_requested());
	return err;
}

static int await_window(struct cover *cover, const struct device *dev, uint64_t ended)
{
	int err = 0;

	while (!err && track_of(cover, dev)->open) {
		uint64_t deadline = ended + WAIT_PERIODS * device_period(dev) + NS_PER_S;

		cover->interrupted |= stop_clear_was_end();
		if (cover->interrupted)
			deadline = ended + BRIEF_WAIT_NS;
		if (now_ns() >= deadline) {
			track_of(cover, dev)->cut_short = cover->interrupted;
			track_of(cover, dev)->open = false;
		} else {
			err = take_events(cover, deadline, true);
		}
	}
	return err;
}

int cover_end(struct cover *cover)
{
	int err = cover_take_queued(cover) ?: source_query_all(cover->src);
	uint64_t ended = now_ns();
	struct device *dev;

	/* Each answer is a sleep so far, or the window before the one that holds the end. */
	cover->ending = true;
	for (size_t i = 0; (dev = source_device(cover->src, i)); i++)
		track_of(cover, dev)->open = dev->answered;
	err = err ?: cover_take_queued(cover);
	for (struct track *track = cover->tracks; track < cover->tracks + cover->count; track++)
		if (!err && track->open && track->dev->answer.suspended)
			err = close_sleep(cover, track);
	for (size_t i = 0; !err && (dev = source_device(cover->src, i)); i++)
		err = await_window(cover, dev, ended);
	return err;
}

bool cover_cut_short(struct cover *cover, const struct device *dev)
{
	return track_of(cover, dev)->cut_short;
}

void cover_free(struct cover *cover)
{
	for (size_t i = 0; i < cover->count; i++)
		dt_sample_release(&cover->tracks[i].last);
	free(cover->tracks);
	dt_sample_release(&cover->sample);
}
