// SPDX-License-Identifier: MIT
/* drmtelem watch: every sample as it comes. */
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/stop.h"
#include "cmd/commands.h"
#include "format/event.h"

static const char help[] =
	"Usage: drmtelem watch [OPTION...]\n"
	"Print every sample as it arrives. A sleeping device is not woken: its\n"
	"sleep is printed when it resumes, or when watch ends.\n"
	"\nOptions:\n"
	HELP_DEVICE
	"  -n, --count N         stop after N lines for each device\n"
	"      --duration TIME   stop after TIME, such as 250ms, 2s or 1h\n"
	"      --interval TIME   print one line every TIME, covering all of that time\n"
	HELP_OUTPUT HELP_HELP
	"\nExamples:\n"
	"  drmtelem watch -d card0\n"
	"  drmtelem watch --json --duration 30s > run.jsonl\n"
	"  drmtelem watch --interval 1s --csv --fields time,device,load_percent,freq_hz\n";

enum {
	OPT_DURATION = OPT_OWN,
	OPT_INTERVAL,
};

static const struct view_column view[] = {
	{ "TIME", .field = "time" },
	{ "DEVICE", .field = "device" },
	{ "STATE", .print = view_state, .stream_width = 9 },
	{ "WINDOW", .field = "window_ns", .stream_width = 7 },
	{ "LOAD", .field = "load_percent", .stream_width = 6 },
	{ "FREQ", .field = "freq_hz", .stream_width = 7 },
	{ "ENGINES", .print = view_engine_loads, .only_with_engines = true },
	{ "MEMORY", .print = view_region_uses },
	{}
};

struct watch {
	struct live_options live;
	uint64_t count, duration_ns;
	struct output out;
	struct source *src;
	bool planned;
	bool flowing;		/* the last line's device is awake, so more will follow */
};

static void parse(struct watch *watch, int argc, char **argv)
{
	static const struct option longs[] = {
		{ "count", required_argument, NULL, 'n' },
		{ "duration", required_argument, NULL, OPT_DURATION },
		{ "interval", required_argument, NULL, OPT_INTERVAL },
		OPTION_DEVICE, OPTION_JSON, OPTION_CSV, OPTION_FIELDS, OPTION_NO_HEADER,
		OPTION_HELP, {}
	};
	int opt;

	while ((opt = option_next(argc, argv, "d:n:Jh", longs, help)) != -1) {
		switch (opt) {
		case 'n':
			watch->count = option_count("--count", optarg);
			break;
		case OPT_DURATION:
			watch->duration_ns = option_interval("--duration", optarg);
			break;
		default:
			watch->live.mode = LIVE_INTERVALS;
			watch->live.interval_ns = option_interval("--interval", optarg);
		}
	}
	options_output(&watch->out, sample_fields, view);
}

/* Choose the columns, and then their widths, to suit all the devices that are there. */
static void plan(struct watch *watch, const struct event *first)
{
	struct device *dev;

	watch->planned = true;
	if (options.style.format == FORMAT_JSON && !options.style.fields)
		return;
	for (size_t i = 0; (dev = source_device(watch->src, i)); i++)
		if (source_query(watch->src, dev) > 0)
			output_plan(&watch->out, row_of_sample(dev, &dev->answer));
	output_plan(&watch->out, row_of_sample(first->device, first->sample));
	output_hint(&watch->out, watch->src);
	for (size_t i = 0; (dev = source_device(watch->src, i)); i++)
		if (dev->answered)
			output_measure(&watch->out, row_of_sample(dev, &dev->answer));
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
		if (*lines_of(dev) == watch->count)
			any = true;
		else if (dev->present)
			return false;
	}
	return any;
}

/* Returns whether to go on. */
static bool print_event(struct watch *watch, const struct event *event)
{
	uint64_t *lines = lines_of(event->device);
	bool is_sample = event->type == EVENT_SAMPLE;

	watch->flowing = is_sample && !event->sample->suspended && *lines + 1 < watch->count;
	if (*lines == watch->count && (is_sample || event->type == EVENT_LOST))
		return true;
	if (is_sample && !watch->planned)
		plan(watch, event);
	output_event(&watch->out, event);
	output_flush(&watch->out);

	*lines += is_sample;
	return (is_sample && *lines < watch->count) || !counted_out(watch);
}

/* While lines flow, a write notices a closed pipe. While all devices sleep, poll() must. */
static enum source_status next_event(struct watch *watch, uint64_t deadline, struct event *event)
{
	struct pollfd fds[] = {
		{ .fd = STDOUT_FILENO },
		{ .fd = source_fd(watch->src), .events = POLLIN },
	};
	enum source_status status;

	if (watch->flowing || watch->live.mode != LIVE_WINDOWS)
		return source_next(watch->src, deadline, event);
	status = source_next(watch->src, 0, event);
	if (status == SOURCE_TIMEOUT && poll(fds, ARRAY_SIZE(fds), -1) > 0 && fds[0].revents)
		return SOURCE_END;
	return status;
}

/* Only a recording needs the sample of no length, and only if the sleep itself can follow. */
static bool has_room_for_empty(const struct watch *watch, struct device *dev)
{
	return options.style.format == FORMAT_JSON && *lines_of(dev) + 1 < watch->count;
}

int cmd_watch(int argc, char **argv)
{
	struct watch watch = { .live.mode = LIVE_WINDOWS, .count = UINT64_MAX };
	uint64_t deadline = NEVER;
	enum source_status status;
	struct event event;

	parse(&watch, argc, argv);
	stop_on_interrupt();
	watch.src = options_source(watch.live);

	/*
	 * For windows, --duration is a signal, so that a read can block without a poll().
	 * For intervals it is a deadline, so that the last one that fits is still printed.
	 */
	if (watch.duration_ns && watch.live.mode == LIVE_WINDOWS)
		stop_after(watch.duration_ns);
	else if (watch.duration_ns)
		deadline = now_ns() + watch.duration_ns;

	do {
		status = next_event(&watch, deadline, &event);
		if (status == SOURCE_ERROR)
			die_failed();
	} while (status == SOURCE_EVENT ? print_event(&watch, &event) :
					  status == SOURCE_TIMEOUT && now_ns() < deadline);

	while (stop_requested() && watch.live.mode == LIVE_WINDOWS &&
	       source_close_sleeps(watch.src, &event))
		if (event.type != EVENT_SAMPLE || event.sample->window_ns ||
		    has_room_for_empty(&watch, event.device))
			print_event(&watch, &event);

	source_close(watch.src, free);
	output_free(&watch.out);
	return EXIT_SUCCESS;
}
