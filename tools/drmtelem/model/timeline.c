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
	if (sequence->run == timeline->run ? end < sequence->timestamp_ns :
					     end + (end - start) + GAP_NS < timeline->latest_ns)
		return true;
	/* A mark in a long sleep comes before the window that covers it. */
	if (event->type == EVENT_MARK && strcmp(event->context->name, MARK_START) != 0)
		return false;
	return !timeline->gap_explained && start > timeline->latest_ns + GAP_NS;
}

static void place_window(struct timeline *timeline, struct sequence *sequence, struct event *event,
			 uint64_t timestamp_ns, uint64_t window_ns)
{
	int64_t end = (int64_t)min_u64(timestamp_ns, TIMELINE_MAX);
	int64_t start = end - (int64_t)min_u64(window_ns, TIMELINE_MAX);

	if (starts_run(timeline, sequence, event, start, end)) {
		timeline->run++;
		timeline->offset_ns = limited(timeline->latest_ns + timeline->offset_ns) - start;
		timeline->latest_ns = end;
	}
	if (end > timeline->latest_ns)
		timeline->latest_ns = end;
	if (sequence)
		*sequence = (struct sequence){ timeline->run, end };
	event->start_ns = limited(start + timeline->offset_ns);
	event->end_ns = limited(end + timeline->offset_ns);
}

void timeline_place(struct timeline *timeline, struct sequence *samples, struct event *event)
{
	const struct context *context = event->context;

	if (event->sample) {
		place_window(timeline, samples, event, event->sample->timestamp_ns,
			     event->sample->window_ns);
		timeline->gap_explained = false;
	} else if (context) {
		place_window(timeline,
			     event->type == EVENT_CPU ? &timeline->cpu :
			     event->type == EVENT_MARK ? &timeline->marks : NULL,
			     event, context->timestamp_ns, context->window_ns);
	} else {
		event->start_ns = limited(timeline->latest_ns + timeline->offset_ns);
		event->end_ns = event->start_ns;
		timeline->gap_explained |= event->type != EVENT_REMOVED;
	}
	event->run = timeline->run ?: 1;
}
