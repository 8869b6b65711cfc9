// SPDX-License-Identifier: GPL-2.0-only

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"

/* gpu_load, and two files for each of two regions */
#define SIMULATED_VIEWS 5

uint64_t clock_ns(clockid_t clock)
{
	struct timespec ts;

	if (clock_gettime(clock, &ts))
		err(1, "a monitor has ended early");

	return ts.tv_sec * NS_PER_S + ts.tv_nsec;
}

void sleep_until(uint64_t ns)
{
	struct timespec ts = { ns / NS_PER_S, ns % NS_PER_S };

	clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &ts, NULL);
}

void report(const char *subject, const char *quantity, double value)
{
	dprintf(STDOUT_FILENO, "%s.%s %.3f\n", subject, quantity, value);
}

static int compare(const void *a, const void *b)
{
	const uint64_t *x = a, *y = b;

	return (*x > *y) - (*x < *y);
}

uint64_t median(uint64_t *values, size_t count)
{
	if (!count)
		errx(1, "nothing was measured: is the device awake, under simple_ondemand?");
	qsort(values, count, sizeof(*values), compare);

	return values[count / 2];
}

void write_text(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY | O_TRUNC);

	if (fd < 0 || write(fd, text, strlen(text)) < 0)
		err(1, "%s", path);
	close(fd);
}

/* Turn the devfreq_monitor tracepoint on or off. Turning it on empties the trace buffer. */
void trace_governor(bool on)
{
	if (on)
		write_text(TRACING "trace_clock", "mono");
	write_text(TRACING "events/devfreq/devfreq_monitor/enable", on ? "1" : "0");
}

/* Return the timestamp of a trace line, or 0 if the line is not of @event (": NAME:"). */
uint64_t trace_time_ns(const char *line, const char *event)
{
	const char *end = strstr(line, event);
	const char *blank = end ? memrchr(line, ' ', end - line) : NULL;

	return blank ? strtod(blank, NULL) * NS_PER_S : 0;
}

/*
 * Find the debugfs and sysfs files that hold the same figures as a sample. gpu_load is first.
 * The module has no such files, so there a poller reads cur_freq in place of each.
 */
void file_views(const char *card, glob_t *files)
{
	char views[256], freq[256];
	int i;

	snprintf(views, sizeof(views),
		 "/sys/{kernel/debug/dri/%s/gpu_load,class/drm/%s/memstat/*/*}",
		 card + strlen("card"), card);
	snprintf(freq, sizeof(freq), "/sys/class/devfreq/%s/cur_freq",
		 drmtelem_device_bus_id(find_device(card)));

	if (!access("/sys/module/drm_telemetry", F_OK)) {
		for (i = 0; i < SIMULATED_VIEWS; i++)
			if (glob(freq, i ? GLOB_APPEND : 0, NULL, files))
				errx(1, "%s has no devfreq device", card);
	} else if (glob(views, GLOB_BRACE, NULL, files) ||
		   !strstr(files->gl_pathv[0], "gpu_load")) {
		errx(1, "%s has no gpu_load: this needs root and CONFIG_DRM_TELEMETRY_FILES", card);
	}
	glob(freq, GLOB_APPEND, NULL, files);
}

pid_t start(char *const argv[], const char *output)
{
	posix_spawn_file_actions_t actions;
	pid_t pid;

	if (posix_spawn_file_actions_init(&actions) ||
	    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output,
					     O_WRONLY | O_CREAT | O_TRUNC, 0600) ||
	    posix_spawnp(&pid, argv[0], &actions, NULL, argv, environ))
		errx(1, "cannot run %s", argv[0]);
	posix_spawn_file_actions_destroy(&actions);

	return pid;
}

void stop(pid_t pid)
{
	int status;

	if (kill(pid, SIGKILL) || waitpid(pid, &status, 0) < 0 || !WIFSIGNALED(status))
		errx(1, "a monitor has ended early");
}

struct drmtelem *subscribe(void)
{
	struct drmtelem *ctx = drmtelem_new();

	if (!ctx || drmtelem_subscribe(ctx, DRMTELEM_SUBSCRIBE_SAMPLES))
		errx(1, "%s", ctx ? drmtelem_error(ctx) : "out of memory");

	return ctx;
}

struct drmtelem_device *find_device(const char *card)
{
	struct drmtelem *ctx = drmtelem_new();
	struct drmtelem_device *dev;
	size_t i;

	if (!ctx || drmtelem_scan(ctx))
		errx(1, "%s", ctx ? drmtelem_error(ctx) : "out of memory");

	for (i = 0; (dev = drmtelem_device_at(ctx, i)); i++)
		if (!strcmp(drmtelem_device_name(dev), card))
			return dev;

	errx(1, "no device %s", card);
}

const struct drmtelem_event *next_event(struct drmtelem *ctx)
{
	const struct drmtelem_event *event;

	if (drmtelem_read(ctx, -1, &event))
		errx(1, "%s", drmtelem_error(ctx));

	return event;
}
