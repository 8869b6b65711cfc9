// SPDX-License-Identifier: MIT
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/stop.h"
#include "base/workload.h"
#include "cmd/record/busiest.h"
#include "cmd/record/marks.h"
#include "cmd/record/recorder.h"
#include "cmd/record/waiter.h"
#include "model/cover.h"
#include "sensors/cpu.h"
#include "sensors/gpu.h"

struct recorder {
	const struct request *request;
	struct cover cover;
	struct workload workload;
	struct file file;
	struct marks marks;
	struct context mark;		/* if it has a name, it waits for the windows before it */
	struct busiest busiest;
	struct cpu_meter cpu;
	struct beat cpu_beat;
	struct waiter waiter;
	uint64_t end_ns;
	bool source_failed;
};

/* Write the mark that waits, if there is one. */
static void write_mark(struct recorder *rec)
{
	if (rec->mark.name)
		file_write(&rec->file, &(struct event){ EVENT_MARK, .context = &rec->mark });
	rec->mark.name = NULL;
}

static void set_mark(struct recorder *rec, const char *name, uint64_t at_ns)
{
	rec->mark.name = (char *)name;
	rec->mark.timestamp_ns = timestamp_at(at_ns);
	rec->mark.time_ns = wallclock_at(rec->mark.timestamp_ns);
}

static int write_event(void *arg, const struct event *event)
{
	struct recorder *rec = arg;

	if (event->sample) {
		if (event->sample->timestamp_ns > rec->mark.timestamp_ns)
			write_mark(rec);
		sensors_read(event->device, event->sample);
		busiest_note(&rec->busiest, event->sample);
	}
	file_write(&rec->file, event);
	return 0;
}

static void check_source(struct recorder *rec, int err)
{
	if (err)
		warning("the recording ends early: %s", failure());
	rec->source_failed |= err != 0;
}

/* This comes before each context line, to keep the lines in order. */
static void write_queued(struct recorder *rec)
{
	if (!rec->source_failed)
		check_source(rec, cover_take_queued(&rec->cover));
}

static void write_cpu(struct recorder *rec)
{
	struct context context;

	cpu_read(&rec->cpu, &context);
	file_write(&rec->file, &(struct event){ EVENT_CPU, .context = &context });
	beat_advance(&rec->cpu_beat, rec->cpu.read_ns, rec->request->cpu_interval_ns);
}

static void take_mark(void *arg, char *name)
{
	struct recorder *rec = arg;

	/* After a time that no line covers, a reader takes this name for another run's start. */
	if (!strcmp(name, MARK_START) && now_ns() - rec->cpu.read_ns > NS_PER_S) {
		write_queued(rec);
		write_cpu(rec);
	}
	set_mark(rec, name, now_ns());
	write_queued(rec);
	write_mark(rec);
}

static void drop_mark(void *arg, char *name)
{
}

static void start(struct recorder *rec)
{
	const struct request *request = rec->request;
	struct context unused;
	uint64_t start_ns;

	/* Nothing is written yet, so a signal may kill us. */
	if (file_prepare(&rec->file, request->output) || marks_open(&rec->marks) ||
	    waiter_open(&rec->waiter, source_fd(rec->cover.src), rec->marks.fd) ||
	    cover_begin(&rec->cover))
		die_failed();
	cpu_read(&rec->cpu, &unused);
	start_ns = rec->cpu.read_ns;
	beat_advance(&rec->cpu_beat, start_ns, request->cpu_interval_ns);
	rec->end_ns = request->duration_ns ? start_ns + request->duration_ns : NEVER;

	if (request->command)
		workload_start(&rec->workload, request->command);
	else
		stop_on_interrupt();
	/* Only now, so that a command that cannot start does not cost the previous recording. */
	file_open(&rec->file);
	set_mark(rec, MARK_START, start_ns);
	write_mark(rec);
	if (!request->command && !request->duration_ns && !rec->file.ended)
		warning("recording until Ctrl-C; to mark a moment: echo NAME >%s", rec->marks.path);
}

/* Nothing may withdraw a request to stop between this and the next wait. */
static bool is_over(struct recorder *rec)
{
	rec->cover.interrupted |= stop_clear_was_end();
	if (rec->request->command ? workload_ended(&rec->workload) : rec->cover.interrupted)
		return true;
	return rec->file.ended || rec->source_failed || now_ns() >= rec->end_ns;
}

static void follow(struct recorder *rec)
{
	struct source *src = rec->cover.src;

	write_queued(rec);
	while (!is_over(rec)) {
		uint64_t now, deadline = min_u64(rec->cpu_beat.deadline, rec->end_ns);

		deadline = min_u64(deadline, busiest_next(&rec->busiest).deadline);
		if (waiter_wait(&rec->waiter, deadline))
			marks_read(&rec->marks, take_mark, rec);
		write_queued(rec);
		now = now_ns();
		if (now >= rec->cpu_beat.due_ns && now < rec->end_ns)
			write_cpu(rec);
		if (now >= busiest_next(&rec->busiest).due_ns && busiest_step(&rec->busiest, src))
			busiest_write(&rec->busiest, src, &rec->file);
	}
}

static void finish(struct recorder *rec)
{
	const struct device *dev;

	marks_read(&rec->marks, take_mark, rec);
	write_queued(rec);
	if (now_ns() - rec->cpu.read_ns >= CPU_INTERVAL_MIN_NS)
		write_cpu(rec);
	if (rec->source_failed || rec->file.ended)
		return;
	set_mark(rec, MARK_END, now_ns());
	write_mark(rec);

	rec->cover.interrupted |= rec->workload.interrupted;
	check_source(rec, cover_end(&rec->cover));
	for (size_t i = 0; (dev = source_device(rec->cover.src, i)); i++)
		if (cover_cut_short(&rec->cover, dev))
			warning("%s: its last window is left out, as a signal ended the wait",
				dev->name);
	if (rec->marks.dropped)
		warning("left out %ju marks, as the limit is %d a second",
			(uintmax_t)rec->marks.dropped, MARKS_PER_S);
}

/* The command outlives the recording. Its marks must still neither block nor fail. */
static void await_workload(struct recorder *rec)
{
	struct pollfd marks = { .fd = rec->marks.fd, .events = POLLIN };

	if (!workload_ended(&rec->workload))
		warning("the recording has ended; waiting for '%s'", rec->request->command[0]);
	while (!workload_ended(&rec->workload))
		if (poll(&marks, 1, -1) > 0)
			marks_read(&rec->marks, drop_mark, NULL);
}

int recorder_run(struct source *src, const struct request *request)
{
	struct recorder rec = {
		.request = request,
		.cover = { .src = src, .take = write_event, .arg = &rec },
		.busiest.off = request->no_clients,
	};

	start(&rec);
	follow(&rec);
	waiter_close(&rec.waiter);
	finish(&rec);
	file_close(&rec.file);
	clients_free(&rec.busiest.clients);
	cpu_meter_free(&rec.cpu);
	cover_free(&rec.cover);
	source_close(src, free);

	await_workload(&rec);
	marks_close(&rec.marks);
	return rec.workload.status ?: rec.file.failed || rec.source_failed;
}
