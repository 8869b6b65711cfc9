// SPDX-License-Identifier: MIT
#include <string.h>

#include "model/timeline.h"

/* A longer time that no line covers or explains lies between two runs. */
#define GAP_NS ((int64_t)(2 * NS_PER_S))

static int64_t limited(int64_t ns)
{
	return ns > TIMELINE_MAX ? TIMELINE_MAX : ns < -TIMELINE_MAX ? -TIMELINE_MAX : ns;
}

static bool starts_run(const struct timeline *timeline, const struct sequence *sequence,
		       const struct event *event, int64_t start, int64_t end)
{
	if (!timeline->run)
		return true;
	if (!sequence)
		return false;
	/* Marks can be out of order, and one in a long sleep comes before the sleep's window. */
	if (event->type == EVENT_MARK && strcmp(event->context->name, MARK_START) != 0)
		return end + GAP_NS < timeline->latest_ns;
	if (sequence->run != timeline->run) {
		if (end + (end - start) + GAP_NS < timeline->latest_ns)
			return true;
	} else if (end < sequence->timestamp_ns || (end == sequence->timestamp_ns && start < end)) {
		return true;
	}
	return !timeline->gap_explained && !sequence->gap_explained &&
	       start > timeline->latest_ns + GAP_NS;
}

/* Whether @sample is a sleep that began before its run. See starts_asleep() in "stat". */
static bool is_earlier_sleep(const struct timeline *timeline, const struct sequence *samples,
			     const struct drmtelem_sample *sample, int64_t start, int64_t end)
{
	if (!sample_is_sleep_so_far(sample))
		return false;
	if (samples->run != timeline->run || !samples->plugged || end <= samples->timestamp_ns)
		return true;
	if (samples->gap_explained)
		return false;
	return start > samples->timestamp_ns ||
	       (sample->seq != UNKNOWN && sample->seq == samples->seq &&
		(samples->had_clock || start < samples->timestamp_ns));
}

static void place_window(struct timeline *timeline, struct sequence *sequence, struct event *event,
			 uint64_t timestamp_ns, uint64_t window_ns)
{
	int64_t end = (int64_t)min_u64(timestamp_ns, TIMELINE_MAX);
	int64_t start = end - (int64_t)min_u64(window_ns, TIMELINE_MAX);

	if (event->sample && is_earlier_sleep(timeline, sequence, event->sample, start, end))
		start = end;
	if (starts_run(timeline, sequence, event, start, end)) {
		timeline->run++;
		timeline->offset_ns = limited(timeline->latest_ns + timeline->offset_ns) - start;
		timeline->latest_ns = end;
	} else if (event->sample && sequence->run == timeline->run &&
		   start < sequence->timestamp_ns) {
		/* The window of a sleep includes the sleep so far, which was the line before. */
		start = sequence->timestamp_ns;
	}
	if (end > timeline->latest_ns)
		timeline->latest_ns = end;
	if (sequence)
		*sequence = (struct sequence){ .run = timeline->run, .timestamp_ns = end };
	event->start_ns = limited(start + timeline->offset_ns);
	event->end_ns = limited(end + timeline->offset_ns);
}

void timeline_place(struct timeline *timeline, struct sequence *samples, struct event *event)
{
	const struct context *context = event->context;

	if (event->sample) {
		place_window(timeline, samples, event, event->sample->timestamp_ns,
			     event->sample->window_ns);
		samples->seq = event->sample->seq;
		samples->had_clock = event->sample->freq_hz != UNKNOWN;
		samples->plugged = true;
		timeline->gap_explained = false;
	} else if (context) {
		place_window(timeline,
			     event->type == EVENT_CPU ? &timeline->cpu :
			     event->type == EVENT_MARK ? &timeline->marks : NULL,
			     event, context->timestamp_ns, context->window_ns);
	} else {
		event->start_ns = limited(timeline->latest_ns + timeline->offset_ns);
		event->end_ns = event->start_ns;
		samples->plugged &= event->type == EVENT_LOST;
		samples->gap_explained |= event->type != EVENT_REMOVED;
		timeline->gap_explained |= event->type != EVENT_REMOVED;
	}
	event->run = timeline->run ?: 1;
}
