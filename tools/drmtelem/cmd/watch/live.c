// SPDX-License-Identifier: MIT
/* "watch" on the running kernel. */
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/stop.h"
#include "cmd/option.h"
#include "cmd/watch/watch.h"
#include "sensors/gpu.h"

struct watch {
	const struct request *request;
	struct output *out;
	struct source *src;
	bool planned, reads_sensors;
	bool flowing;		/* the last line's device is awake, so more will follow */
};

/* Choose the columns, and then their widths, to suit all the devices that are there. */
static void plan(struct watch *watch, const struct event *first)
{
	struct device *dev;

	watch->planned = true;
	if (options.style.format == FORMAT_JSON && !options.style.fields)
		return;
	for (size_t i = 0; (dev = source_device(watch->src, i)); i++)
		if (source_query(watch->src, dev) > 0)
			output_plan(watch->out, row_of_sample(dev, &dev->answer));
	output_plan(watch->out, row_of_sample(first->device, first->sample));
	output_hint(watch->out, watch->src);
	for (size_t i = 0; (dev = source_device(watch->src, i)); i++)
		if (dev->answered)
			output_measure(watch->out, row_of_sample(dev, &dev->answer));
}

static uint64_t *lines_of(struct device *dev)
{
	return device_priv(dev, sizeof(uint64_t));
}

/* Whether --count is reached: by some device, and by each that is still plugged in. */
static bool counted_out(const struct watch *watch)
{
	struct device *dev;
	bool any = false;

	for (size_t i = 0; (dev = source_device(watch->src, i)); i++) {
		if (*lines_of(dev) == watch->request->count)
			any = true;
		else if (dev->present)
			return false;
	}
	return any;
}

/* Returns whether to go on. */
static bool print_event(struct watch *watch, const struct event *event)
{
	uint64_t *lines = lines_of(event->device), count = watch->request->count;
	bool is_sample = event->type == EVENT_SAMPLE;

	watch->flowing = is_sample && !event->sample->suspended && *lines + 1 < count;
	if (*lines == count && (is_sample || event->type == EVENT_LOST))
		return true;
	if (is_sample && !watch->planned)
		plan(watch, event);
	if (is_sample && watch->reads_sensors)
		sensors_read(event->device, event->sample);
	output_event(watch->out, event);
	output_flush(watch->out);

	*lines += is_sample;
	return (is_sample && *lines < count) || !counted_out(watch);
}

/* While lines flow, a write notices a closed pipe. While all devices sleep, poll() must. */
static enum source_status next_event(struct watch *watch, uint64_t deadline, struct event *event)
{
	struct pollfd fds[] = {
		{ .fd = STDOUT_FILENO },
		{ .fd = source_fd(watch->src), .events = POLLIN },
	};
	enum source_status status;

	if (watch->flowing || watch->request->interval_ns)
		return source_next(watch->src, deadline, event);
	status = source_next(watch->src, 0, event);
	if (status == SOURCE_TIMEOUT && poll(fds, ARRAY_SIZE(fds), -1) > 0 && fds[0].revents)
		return SOURCE_END;
	return status;
}

/* Only a recording needs the sample of no length, and only if the sleep itself can follow. */
static bool has_room_for_empty(const struct watch *watch, struct device *dev)
{
	return options.style.format == FORMAT_JSON && *lines_of(dev) + 1 < watch->request->count;
}

void watch_live(const struct request *request, struct output *out)
{
	enum live_mode mode = request->interval_ns ? LIVE_INTERVALS : LIVE_WINDOWS;
	struct live_options live = { .mode = mode, .interval_ns = request->interval_ns };
	struct watch watch = { .request = request, .out = out };
	uint64_t deadline = NEVER;
	enum source_status status;
	struct event event;

	/* Each read costs a process, so it is done only on request. */
	watch.reads_sensors = out->style.fields && (output_wants(out, "temperature_celsius") ||
						    output_wants(out, "power_watts"));
	stop_on_interrupt();
	watch.src = options_source(live);

	/*
	 * For windows, --duration is a signal, so that a read can block without a poll().
	 * For intervals it is a deadline, so that the last one that fits is still printed.
	 */
	if (request->duration_ns && mode == LIVE_WINDOWS)
		stop_after(request->duration_ns);
	else if (request->duration_ns)
		deadline = now_ns() + request->duration_ns;

	do {
		status = next_event(&watch, deadline, &event);
		if (status == SOURCE_ERROR)
			die_failed();
	} while (status == SOURCE_EVENT ? print_event(&watch, &event) :
					  status == SOURCE_TIMEOUT && now_ns() < deadline);

	while (stop_requested() && mode == LIVE_WINDOWS && source_close_sleeps(watch.src, &event))
		if (event.type != EVENT_SAMPLE || event.sample->window_ns ||
		    has_room_for_empty(&watch, event.device))
			print_event(&watch, &event);

	source_close(watch.src, free);
}
