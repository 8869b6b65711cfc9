// SPDX-License-Identifier: MIT
/* drmtelem perfetto: counter tracks to view beside a system trace. */
#include <errno.h>
#include <limits.h>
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
#include "cmd/perfetto/context.h"
#include "cmd/perfetto/packet.h"
#include "cmd/perfetto/tracks.h"
#include "model/source.h"
#include "sensors/gpu.h"

#define BATCH_SIZE	((size_t)64 * 1024)
#define LAST_WRITE_NS	(2 * NS_PER_S)
#define HELD_SIZE	((size_t)16 * 1024 * 1024)
#define CLOCK_STEP_NS	NS_PER_MS

static const char help[] =
	"Usage: drmtelem perfetto -o FILE [OPTION...]\n"
	"Write a Perfetto trace of load, frequency, memory and sensors, until interrupted.\n"
	"A recording of 'record' also gives the CPUs, the clients and the marks.\n"
	"\nOptions:\n"
	HELP_DEVICE
	"  -o, --output FILE     where to write the trace; - is stdout\n"
	"      --duration TIME   stop after TIME, such as 250ms, 2s or 1h\n"
	"  -i, --input FILE      convert a recording; - is stdin\n"
	HELP_HELP
	"\nExamples:\n"
	"  drmtelem perfetto --duration 10s -o gpu.pftrace\n"
	"  drmtelem perfetto --input run.jsonl -o gpu.pftrace\n"
	"  tar cf both.tar system.pftrace gpu.pftrace    # Perfetto opens these as one\n";

enum { OPT_DURATION = OPT_OWN };

struct trace {
	const char *input, *output;
	uint64_t duration_ns;

	int stopped_by;		/* the signal that ended the input, or 0 */
	int fd;
	struct buf packets;
	struct context_tracks *context;
	bool has_sample, has_clocks;
	uint64_t slept_ns;	/* BOOTTIME minus MONOTONIC in the last clock packet */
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
		{ "input", required_argument, NULL, 'i' },
		OPTION_DEVICE, OPTION_HELP, {}
	};
	int opt;

	while ((opt = option_next(argc, argv, "d:i:o:h", longs, help)) != -1) {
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

static NORETURN void die_writing(const struct trace *trace)
{
	int signo = trace->stopped_by ?: stop_requested();

	if (errno == EPIPE)
		exit(EXIT_SUCCESS);
	if (errno != EINTR)
		die("cannot write %s: %s%s", trace->output, strerror(errno), write_remedy(errno));
	warning("interrupted while waiting for the reader of %s: the trace is incomplete",
		trace->output);
	exit(signo == SIGALRM ? EXIT_FAILURE : 128 + signo);
}

/* A pipe takes up to PIPE_BUF bytes in one piece, so a signal cannot split a packet. */
static void flush(struct trace *trace)
{
	const char *data = trace->packets.data;

	/* The file is opened only now, so that a command that cannot work destroys nothing. */
	if (trace->fd < 0)
		trace->fd = is_stdio(trace->output) ? STDOUT_FILENO : save_open(trace->output);
	if (trace->fd < 0)
		die_failed();
	for (size_t start = 0, end = 0; start < trace->packets.len; start = end) {
		do {
			end += packet_size(data + end);
		} while (end < trace->packets.len &&
			 end + packet_size(data + end) - start <= PIPE_BUF);
		if (write_whole(trace->fd, data + start, end - start))
			die_writing(trace);
	}
	trace->packets.len = 0;
}

/*
 * A system trace uses BOOTTIME, which unlike MONOTONIC keeps running while the system is
 * suspended. So a live trace writes the clocks again after that. A recording has no BOOTTIME.
 */
static void add_clocks(struct trace *trace, uint64_t timestamp_ns, uint64_t time_ns)
{
	uint64_t boot_ns = UNKNOWN, slept_ns = 0;
	struct timespec boot;

	if (!trace->input) {
		clock_gettime(CLOCK_BOOTTIME, &boot);
		boot_ns = boot.tv_sec * NS_PER_S + boot.tv_nsec;
		boot_ns -= wallclock_now() - time_ns;
		slept_ns = boot_ns - timestamp_ns;
	}
	if (trace->has_clocks && (int64_t)(slept_ns - trace->slept_ns) < (int64_t)CLOCK_STEP_NS)
		return;
	packet_clocks(&trace->packets, timestamp_ns, boot_ns,
		      trace->has_clocks ? UNKNOWN : time_ns);
	trace->has_clocks = true;
	trace->slept_ns = slept_ns;
}

/* How many bytes of packets may wait in memory. */
static size_t batch_size(const struct trace *trace)
{
	/* A recording may yet be refused for having no sample. The old file should then stay. */
	if (!trace->has_sample)
		return HELD_SIZE;
	/* Write live samples at once, so that none is lost if we are killed. */
	return trace->input ? BATCH_SIZE : 0;
}

static void add_event(struct trace *trace, const struct event *event)
{
	if (event->type == EVENT_SAMPLE) {
		if (!trace->input)
			sensors_read(event->device, event->sample);
		add_clocks(trace, event->sample->timestamp_ns, event->sample->time_ns);
		tracks_add(&trace->packets, event->device, event->sample);
		trace->has_sample = true;
	} else if (event->type == EVENT_REMOVED) {
		tracks_removed(event->device);
	} else if (event->context) {
		add_clocks(trace, event->context->timestamp_ns, event->context->time_ns);
	}
	context_tracks_add(trace->context, event);
	if (trace->packets.len > batch_size(trace))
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
	signal(SIGXFSZ, SIG_IGN);
	stop_on_interrupt();
	src = open_source(&trace);
	trace.context = context_tracks_new(&trace.packets);

	while ((status = source_next(src, NEVER, &event)) != SOURCE_END) {
		if (status == SOURCE_ERROR)
			die_failed();
		if (status == SOURCE_EVENT)
			add_event(&trace, &event);
	}
	while (!trace.input && source_close_sleeps(src, &event))
		add_event(&trace, &event);
	trace.stopped_by = stop_requested();
	stop_clear();
	/* The reader of a pipe gets time for the last packets, but may have stalled for good. */
	if (trace.stopped_by)
		stop_after(LAST_WRITE_NS);
	/* A signal is the normal end of a live trace, but it leaves a conversion incomplete. */
	cut_by = trace.input ? trace.stopped_by : 0;
	if (cut_by)
		warning("interrupted: the trace has only what was read until then");
	context_tracks_finish(trace.context);
	source_close(src, tracks_free);

	if (!trace.has_sample)
		die("no samples came; see 'drmtelem list' for the devices");
	flush(&trace);
	/* A pipe or a device gives EINVAL: it has nothing to sync. */
	if ((fsync(trace.fd) && errno != EINVAL) || close(trace.fd))
		die_writing(&trace);

	buf_free(&trace.packets);
	return cut_by ? 128 + cut_by : EXIT_SUCCESS;
}
