// SPDX-License-Identifier: MIT
#include "base/error.h"
#include "format/event.h"

struct row row_of_event(const struct event *event)
{
	struct row row = { event_type_name(event->type), event->device, .body = event };

	if (event->sample)
		return row_of_sample(event->device, event->sample);
	if (event->context) {
		row.body = event->context;
		row.parts[IN_CPU] = event->context->cpus;
		row.parts[IN_ENGINE] = event->context->engines;
		row.parts[IN_REGION] = event->context->regions;
	}
	return row;
}

void output_event(struct output *out, const struct event *event)
{
	const struct device *dev = event->device;
	const struct row row = row_of_event(event);
	struct paths *paths = &out->events[event->type].paths;

	if (event->type == EVENT_SAMPLE) {
		output_row(out, row);
	} else if (out->style.format == FORMAT_JSON) {
		if (!paths->count)
			paths_parse(paths, event_fields(event->type), NULL, 0);
		jsonline_row(&out->text, &out->events[event->type].lines, paths, &row);
	} else if (event->type == EVENT_LOST) {
		warning("%s: lost %ju windows%s", dev->name, (uintmax_t)event->count,
			event->run ? " when it was recorded" : "; read faster, or use --interval");
	} else if (!event->context) {
		warning("%s: %s (%s, %s)", dev->name, row.type, dev->driver ?: "-",
			dev->bus_id ?: "-");
	}
}

void output_hint(struct output *out, const struct source *src)
{
	const struct device *dev;

	for (size_t i = 0; (dev = source_device(src, i)); i++)
		if (dev->answered)
			output_note(out, row_of_sample(dev, &dev->answer));
	if (out->noted)
		paths_warn_missing(&out->wanted, out->known);
}

size_t output_answers(struct output *out, const struct source *src, const char *type)
{
	const struct device *dev;
	size_t count = 0;

	for (size_t i = 0; (dev = source_device(src, i)); i++)
		if (dev->answered)
			output_plan(out, row_of_sample(dev, &dev->answer));
	for (size_t i = 0; (dev = source_device(src, i)); i++) {
		struct row row = row_of_sample(dev, &dev->answer);

		row.type = type;
		if (dev->answered)
			output_row(out, row);
		count += dev->answered;
	}
	output_flush(out);
	output_hint(out, src);
	return count;
}
