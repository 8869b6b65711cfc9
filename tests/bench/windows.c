// SPDX-License-Identifier: GPL-2.0-only
/*
 * Count the sampling windows that a subscriber and a poller miss, merge or repeat. The
 * reference is the devfreq_monitor tracepoint, which fires once per window.
 */

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench.h"

#define MAX_DEVICES 64

struct device {
	char name[64];		/* as the trace prints it */
	int gpu_load;

	/* The time of each sample or poll, and the number of trace events since the one before */
	uint64_t *times_ns;
	unsigned int *events;
	size_t count, cursor;
};

static struct device devices[MAX_DEVICES];
static size_t num_devices;

/* Count each trace event in the gap between the two times of its device that enclose it. */
static void sort_events(void)
{
	FILE *trace = fopen(TRACING "trace", "r");
	char line[512];

	if (!trace)
		err(1, "trace");

	while (fgets(line, sizeof(line), trace)) {
		/* The trace rounds down to a microsecond. */
		uint64_t at_ns = trace_time_ns(line, ": devfreq_monitor:") + 1000;
		struct device *d;

		for (d = devices; d < devices + num_devices; d++) {
			if (!strstr(line, d->name))
				continue;
			while (d->cursor < d->count && d->times_ns[d->cursor] <= at_ns)
				d->cursor++;
			d->events[d->cursor]++;
		}
	}
	fclose(trace);
}

/* Each gap should hold exactly one trace event. The first gap is start-up, and is ignored. */
static void report_faults(const char *subject)
{
	unsigned long faults = 0, gaps = 0;
	struct device *d;
	size_t i;

	trace_governor(false);
	sort_events();

	for (d = devices; d < devices + num_devices; d++) {
		for (i = 2; i < d->count; i++, gaps++)
			faults += abs((int)d->events[i] - 1);

		memset(d->events, 0, (d->count + 1) * sizeof(*d->events));
		d->count = 0;
		d->cursor = 0;
	}

	report(subject, "faults", faults);
	report(subject, "windows", gaps);
}

static void add_device(struct drmtelem_device *dev, size_t room)
{
	struct device *d = &devices[num_devices++];
	glob_t files;

	snprintf(d->name, sizeof(d->name), "dev_name=%s ", drmtelem_device_bus_id(dev));
	file_views(drmtelem_device_name(dev), &files);
	d->gpu_load = open(files.gl_pathv[0], O_RDONLY);
	d->times_ns = calloc(room, sizeof(*d->times_ns));
	d->events = calloc(room + 1, sizeof(*d->events));
	if (d->gpu_load < 0 || !d->times_ns || !d->events)
		err(1, "%s", files.gl_pathv[0]);
	globfree(&files);
}

static void run_subscriber(size_t total)
{
	struct drmtelem *ctx = subscribe();
	size_t i;

	for (i = 0; i < num_devices; i++)
		drmtelem_device_set_data(drmtelem_device_at(ctx, i), &devices[i]);

	while (total) {
		const struct drmtelem_event *event = next_event(ctx);
		const struct drmtelem_sample *sample = drmtelem_event_sample(event);
		struct device *d = drmtelem_device_data(drmtelem_event_device(event));

		if (sample && d) {
			d->times_ns[d->count++] =
				drmtelem_sample_get(sample, DRMTELEM_SAMPLE_TIMESTAMP_NS);
			total--;
		}
	}
	drmtelem_free(ctx);
}

static void run_poller(size_t total)
{
	uint64_t next_ns = clock_ns(CLOCK_MONOTONIC);
	char text[128];
	size_t i;

	for (i = 0; i < total; i++) {
		struct device *d = &devices[i % num_devices];

		if (d == devices)
			sleep_until(next_ns += POLL_NS);
		if (pread(d->gpu_load, text, sizeof(text), 0) <= 0)
			err(1, "gpu_load");
		d->times_ns[d->count++] = clock_ns(CLOCK_MONOTONIC);
	}
}

void bench_windows(char **args)
{
	size_t total = strtoul(args[0], NULL, 10), room = total + 2 * MAX_DEVICES;
	struct drmtelem *ctx = drmtelem_new();
	struct drmtelem_device *dev;

	if (!ctx || drmtelem_scan(ctx))
		errx(1, "cannot list the devices");
	while (num_devices < MAX_DEVICES && (dev = drmtelem_device_at(ctx, num_devices)))
		add_device(dev, room);
	if (!num_devices)
		errx(1, "there is no device");

	total += 2 * num_devices;
	write_text(TRACING "buffer_size_kb", "4096");

	trace_governor(true);
	run_subscriber(total);
	report_faults("library");

	trace_governor(true);
	run_poller(total);
	report_faults("poller");
}
