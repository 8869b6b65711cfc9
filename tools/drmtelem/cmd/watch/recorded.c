// SPDX-License-Identifier: MIT
/*
 * "watch --input". It reads the recording twice. The first pass finds every engine, region and
 * CPU that needs a column, and any error, so that a refused file prints nothing.
 */
#include <stdlib.h>

#include "base/error.h"
#include "base/stop.h"
#include "cmd/option.h"
#include "cmd/watch/watch.h"

#define PARTS_LIMIT	1024	/* of one kind, in the whole recording */
#define FLUSH_ROWS	256

static bool is_wanted(const struct request *request, struct range *range, const struct event *event)
{
	if (!range_feed(range, event))
		return false;
	if (event->type == request->type)
		return true;
	/* output_event() warns of lost windows and replugs, if it cannot print them. */
	return !request->only_type && (!event->context || !options.style.fields);
}

static void plan_row(struct output *out, const struct source *src, struct row row)
{
	output_plan(out, row);
	output_note(out, row);
	for (enum holder group = IN_FREQUENCY; group < HOLDERS; group++) {
		if (out->planned[group].count <= PARTS_LIMIT)
			continue;
		fail("more than %d %s, which is the limit", PARTS_LIMIT, group_names[group]);
		source_blame_line(src);
		die_failed();
	}
}

/* Returns the number of events. A file that is still being written may have more later. */
static uint64_t plan(const struct request *request, struct output *out, struct source *src)
{
	struct range range = options.range;
	enum source_status status;
	uint64_t events = 0;
	struct event event;

	/* Ctrl-C is how "watch --json | watch -i -" ends. */
	if (!strcmp(request->input, "-"))
		stop_on_interrupt();
	for (; (status = source_next(src, NEVER, &event)) == SOURCE_EVENT; events++)
		if (range_feed(&range, &event) && event.type == request->type)
			plan_row(out, src, row_of_event(&event));
	if (status == SOURCE_ERROR || range_check(&range, request->input))
		die_failed();
	stop_clear();

	if (out->noted)
		paths_warn_missing(&out->wanted, out->known);
	else
		warning("there are no lines of the type '%s'%s", event_type_name(request->type),
			range.from.text || range.to.text ? " in that range" :
			"; only 'drmtelem record' writes those");
	return events;
}

void watch_recording(const struct request *request, struct output *out)
{
	struct source *src = source_recording(request->input, &options.selector);
	uint64_t events, rows = 0, deviceless = 0;
	enum source_status status = SOURCE_END;
	struct range range = options.range;
	struct event event;

	if (!src || source_keep(src))
		die_failed();
	events = plan(request, out, src);
	if (source_rewind(src))
		die_failed();

	while (events-- && (status = source_next(src, NEVER, &event)) == SOURCE_EVENT) {
		uint64_t *lines = event.device ? device_priv(event.device, sizeof(*lines)) :
						 &deviceless;

		if (!is_wanted(request, &range, &event) || *lines == request->count)
			continue;
		if (event.type == request->type) {
			output_row(out, row_of_event(&event));
			++*lines;
		} else {
			output_event(out, &event);
		}
		if (++rows % FLUSH_ROWS == 0)
			output_flush(out);
	}
	output_flush(out);
	if (status == SOURCE_ERROR)
		die_failed();
	source_close(src, free);
}
