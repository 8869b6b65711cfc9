// SPDX-License-Identifier: MIT
/* drmtelem watch: every sample as it comes. */
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/stop.h"
#include "cmd/commands.h"
#include "format/output.h"

static const char help[] =
	"Usage: drmtelem watch [OPTION...]\n"
	"Print every sample as it comes. A sleeping device gets one line, and is not woken.\n"
	"\nOptions:\n"
	HELP_DEVICE
	"  -n, --count N         stop after N lines for each device\n"
	"      --duration TIME   stop after TIME, such as 250ms, 2s or 1h\n"
	"      --interval TIME   one line for each TIME, spanning it\n"
	HELP_OUTPUT HELP_HELP
	"\nExamples:\n"
	"  drmtelem watch -d card0\n"
	"  drmtelem watch --json --duration 30s > run.jsonl\n"
	"  drmtelem watch --interval 1s --csv --fields time,device,load_percent,freq_hz\n";

enum {
	OPT_DURATION = OPT_OWN,
	OPT_INTERVAL,
};

struct watch {
	struct selector selector;
	struct live_options live;
	uint64_t count, duration_ns;
	struct output out;
	struct source *src;
	bool planned;
	bool flowing;		/* the last line was of a device that will send another */
};

static void parse(struct watch *watch, int argc, char **argv)
{
	static const struct option options[] = {
		{ "count", required_argument, NULL, 'n' },
		{ "duration", required_argument, NULL, OPT_DURATION },
		{ "interval", required_argument, NULL, OPT_INTERVAL },
		OPTION_DEVICE, OPTION_JSON, OPTION_CSV, OPTION_FIELDS, OPTION_NO_HEADER,
		OPTION_HELP, {}
	};
	int opt;

	while ((opt = option_next(argc, argv, "d:n:Jh", options, help)) != -1) {
		switch (opt) {
		case 'd':
			selector_add(&watch->selector, optarg);
			break;
		case 'n':
			watch->count = option_count("--count", optarg);
			break;
		case OPT_DURATION:
			watch->duration_ns = option_interval("--duration", optarg);
			break;
		case OPT_INTERVAL:
			watch->live.mode = LIVE_INTERVALS;
			watch->live.interval_ns = option_interval("--interval", optarg);
			break;
		default:
			output_option(&watch->out, opt);
		}
	}
	output_init(&watch->out, LINE_SAMPLE, view_watch);
}

/* Choose the columns, and then their widths, to suit all the devices that are there. */
static void plan(struct watch *watch, const struct event *first)
{
	const struct sample *sample;
	struct device *dev;

	watch->planned = true;
	if (watch->out.format == FORMAT_JSON)
		return;
	for (size_t i = 0; (dev = source_device(watch->src, i)); i++)
		if (source_query(watch->src, dev, &sample) > 0)
			output_plan(&watch->out, sample);
	output_plan(&watch->out, first->sample);
	for (size_t i = 0; (dev = source_device(watch->src, i)); i++)
		if (source_query(watch->src, dev, &sample) > 0)
			output_measure(&watch->out, dev, sample);
}

static uint64_t *lines_of(struct device *dev)
{
	if (!dev->priv)
		dev->priv = xzalloc(sizeof(uint64_t));
	return dev->priv;
}

/* Some device has had all its lines, and none that is still there lacks any. */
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

/* While lines flow, a write finds a closed pipe. In a silence, only poll() does. */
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

int cmd_watch(int argc, char **argv)
{
	struct watch watch = { .live.mode = LIVE_WINDOWS, .count = UINT64_MAX };
	uint64_t deadline = NEVER;
	enum source_status status;
	struct device *dev;
	struct event event;

	parse(&watch, argc, argv);
	stop_on_interrupt();
	watch.live.selector = &watch.selector;
	watch.src = source_live(&watch.live);
	if (!watch.src)
		die_failed();

	/*
	 * A signal ends a stream of windows, which then needs no poll(). A deadline
	 * ends intervals, so that the last one that fits is still printed.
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

	for (size_t i = 0; (dev = source_device(watch.src, i)); i++)
		free(dev->priv);
	source_close(watch.src);
	output_free(&watch.out);
	selector_free(&watch.selector);
	return EXIT_SUCCESS;
}
