// SPDX-License-Identifier: MIT
/* drmtelem perfetto: counter tracks to view beside a system trace. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/save.h"
#include "base/stop.h"
#include "base/write.h"
#include "cmd/option.h"
#include "cmd/perfetto/packet.h"
#include "cmd/perfetto/tracks.h"
#include "model/source.h"

#define BATCH_SIZE	((size_t)64 * 1024)
#define CLOCK_STEP_NS	NS_PER_MS

static const char help[] =
	"Usage: drmtelem perfetto -o FILE [OPTION...]\n"
	"Write a Perfetto trace of load, frequency and memory, until interrupted.\n"
	"\nOptions:\n"
	HELP_DEVICE
	"  -o, --output FILE     where to write the trace; - is standard output\n"
	"      --duration TIME   stop after TIME, such as 250ms, 2s or 1h\n"
	"      --input FILE      convert a recording of 'watch --json'; - is standard input\n"
	HELP_HELP
	"\nExamples:\n"
	"  drmtelem perfetto --duration 10s -o gpu.pftrace\n"
	"  drmtelem perfetto --input run.jsonl -o gpu.pftrace\n"
	"  cat system.pftrace gpu.pftrace > both.pftrace\n";

enum {
	OPT_DURATION = OPT_OWN,
	OPT_INPUT,
};

struct trace {
	const char *input, *output;
	uint64_t duration_ns;

	int fd;
	struct buf packets;
	bool has_clocks;
	uint64_t slept_ns;	/* BOOTTIME less MONOTONIC, when we last said so */
};

static bool is_stdio(const char *path)
{
	return !strcmp(path, "-");
}

static void parse(struct trace *trace, int argc, char **argv)
{
	static const struct option longs[] = {
		{ "output", required_argument, NULL, 'o' },
		{ "duration", required_argument, NULL, OPT_DURATION },
		{ "input", required_argument, NULL, OPT_INPUT },
		OPTION_DEVICE, OPTION_HELP, {}
	};
	int opt;

	while ((opt = option_next(argc, argv, "d:o:h", longs, help)) != -1) {
		if (opt == 'o')
			trace->output = optarg;
		else if (opt == OPT_DURATION)
			trace->duration_ns = option_interval("--duration", optarg);
		else if (trace->input)
			die_usage("give --input once; join recordings with cat");
		else
			trace->input = optarg;
	}
	if (!trace->output)
		die_usage("no output given; add -o FILE");
	if (is_stdio(trace->output) && isatty(STDOUT_FILENO))
		die_usage("a trace is not for a terminal; give -o a file");
	if (trace->input && trace->duration_ns)
		die_usage("--duration is for a live trace, not for --input");
	if (trace->input && save_overwrites(trace->output, trace->input))
		die_usage("%s is the recording itself; give -o another file", trace->output);
}

/* The file is opened only now, so that a command that cannot work destroys nothing. */
static void flush(struct trace *trace)
{
	if (trace->fd < 0 && is_stdio(trace->output))
		trace->fd = STDOUT_FILENO;
	else if (trace->fd < 0)
		trace->fd = open(trace->output, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
	if (trace->fd >= 0 && !buf_write(&trace->packets, trace->fd))
		return;
	if (errno == EPIPE)
		exit(EXIT_SUCCESS);
	die("cannot write %s: %s", trace->output, strerror(errno));
}

/*
 * A system trace is on BOOTTIME, which runs on through a system suspend, so a
 * live trace gives the clocks again after one. A recording does not have it.
 */
static void add_clocks(struct trace *trace, const struct drmtelem_sample *sample)
{
	uint64_t boot_ns = UNKNOWN, slept_ns = 0;
	struct timespec boot;

	if (!trace->input) {
		clock_gettime(CLOCK_BOOTTIME, &boot);
		boot_ns = boot.tv_sec * NS_PER_S + boot.tv_nsec;
		boot_ns -= wallclock_now() - sample->time_ns;
		slept_ns = boot_ns - sample->timestamp_ns;
	}
	if (trace->has_clocks && (int64_t)(slept_ns - trace->slept_ns) < (int64_t)CLOCK_STEP_NS)
		return;
	packet_clocks(&trace->packets, sample->timestamp_ns, boot_ns,
		      trace->has_clocks ? UNKNOWN : sample->time_ns);
	trace->has_clocks = true;
	trace->slept_ns = slept_ns;
}

static void add_event(struct trace *trace, const struct event *event)
{
	if (event->type == EVENT_SAMPLE) {
		add_clocks(trace, event->sample);
		tracks_add(&trace->packets, event->device, event->sample);
	} else if (event->type == EVENT_REMOVED) {
		tracks_removed(&trace->packets, event->device);
	}
	/* A live trace that is killed keeps all that it had. */
	if (trace->packets.len > (trace->input ? BATCH_SIZE : 0))
		flush(trace);
}

static struct source *open_source(struct trace *trace)
{
	struct source *src = trace->input ? source_recording(trace->input, &options.selector) :
				options_source((struct live_options){ .mode = LIVE_WINDOWS });

	if (!src)
		die_failed();
	if (trace->duration_ns)
		stop_after(trace->duration_ns);
	return src;
}

int main(int argc, char **argv)
{
	struct trace trace = { .fd = -1 };
	enum source_status status;
	struct source *src;
	struct event event;
	int cut_by;

	parse(&trace, argc, argv);
	signal(SIGPIPE, SIG_IGN);
	stop_on_interrupt();
	src = open_source(&trace);

	while ((status = source_next(src, NEVER, &event)) != SOURCE_END) {
		if (status == SOURCE_ERROR)
			die_failed();
		if (status == SOURCE_EVENT)
			add_event(&trace, &event);
	}
	/* A signal is how a live trace ends, but it leaves a conversion short. */
	cut_by = trace.input ? stop_requested() : 0;
	stop_clear();
	if (cut_by)
		warning("interrupted: the trace is of what was read until then");
	source_close(src, tracks_free);

	if (!trace.has_clocks && trace.input)
		die("%s holds no samples; record with 'drmtelem watch --json'", trace.input);
	if (!trace.has_clocks)
		die("no samples came; see 'drmtelem list' for the devices");
	flush(&trace);
	if (close(trace.fd))
		die("cannot write %s: %s", trace.output, strerror(errno));

	buf_free(&trace.packets);
	return cut_by ? 128 + cut_by : EXIT_SUCCESS;
}
