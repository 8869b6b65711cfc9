// SPDX-License-Identifier: GPL-2.0-only
/*
 * The monitors that are compared: a libdrmtelem subscriber, and the baselines that poll or
 * trace. Each only reads the figures, and does nothing with them.
 */

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../progs/wire.h"
#include "bench.h"

#define MAX_FILES	64
#define LINE_BYTES	680

/* The figures are stored here, so that the compiler cannot optimise the reads away. */
static volatile uint64_t sink;

/* Whether to find out each sample's age. Reading the clock adds to the monitor's CPU time. */
static bool timed;

static uint64_t now_if_timed(void)
{
	return timed ? clock_ns(CLOCK_MONOTONIC) : 0;
}

static void count(struct tally *tally, uint64_t age_ns)
{
	tally->ages_ns[tally->samples % (sizeof(tally->ages_ns) / sizeof(age_ns))] = age_ns;
	tally->samples++;
}

static void await_poll(void)
{
	static uint64_t next_ns;

	next_ns = (next_ns ?: clock_ns(CLOCK_MONOTONIC)) + POLL_NS;
	sleep_until(next_ns);
}

/* The least that a polling monitor can cost: it wakes up, and reads nothing. */
static void run_floor(const char *card, struct tally *tally)
{
	for (;;) {
		await_poll();
		count(tally, 0);
	}
}

static void read_numbers(int fd)
{
	char text[128], *at = text;
	ssize_t len = pread(fd, text, sizeof(text) - 1, 0);

	if (len <= 0)
		err(1, "cannot read a file view");

	text[len] = '\0';
	while ((at = strpbrk(at, "0123456789")))
		sink = strtoull(at, &at, 10);
}

static void run_open(const char *card, struct tally *tally)
{
	glob_t files;
	size_t i;

	file_views(card, &files);
	for (;;) {
		await_poll();
		for (i = 0; i < files.gl_pathc; i++) {
			int fd = open(files.gl_pathv[i], O_RDONLY);

			read_numbers(fd);
			close(fd);
		}
		count(tally, 0);
	}
}

static void run_pread(const char *card, struct tally *tally)
{
	int fds[MAX_FILES];
	glob_t files;
	size_t i, n;

	file_views(card, &files);
	for (n = 0; n < files.gl_pathc && n < MAX_FILES; n++)
		fds[n] = open(files.gl_pathv[n], O_RDONLY);

	for (;;) {
		await_poll();
		for (i = 0; i < n; i++)
			read_numbers(fds[i]);
		count(tally, 0);
	}
}

/*
 * Measure how old a sample is when a poller sees it. This uses a query, because the files
 * have no timestamp.
 */
static void run_poll_age(const char *card, struct tally *tally)
{
	struct drmtelem_device *dev = find_device(card);
	const struct drmtelem_sample *sample;
	uint64_t seen_ns = 0;

	for (;;) {
		uint64_t end_ns, now_ns;

		await_poll();
		now_ns = clock_ns(CLOCK_MONOTONIC);
		if (drmtelem_query(dev, &sample))
			errx(1, "a query failed");

		end_ns = drmtelem_sample_get(sample, DRMTELEM_SAMPLE_TIMESTAMP_NS);
		if (end_ns != seen_ns)
			count(tally, now_ns > end_ns ? now_ns - end_ns : 0);
		seen_ns = end_ns;
	}
}

static void run_trace(const char *card, struct tally *tally)
{
	int fd = open(TRACING "trace_pipe", O_RDONLY);
	char text[4096];

	for (;;) {
		ssize_t len = read(fd, text, sizeof(text) - 1);
		uint64_t now_ns = now_if_timed();
		char *load;

		if (len <= 0)
			err(1, "trace_pipe");

		text[len] = '\0';
		load = strstr(text, "load=");
		if (load) {
			sink = strtoul(load + strlen("load="), NULL, 10);
			count(tally, now_ns - trace_time_ns(text, ": devfreq_monitor:"));
		}
	}
}

static void run_library(const char *card, struct tally *tally)
{
	struct drmtelem *ctx = subscribe();

	for (;;) {
		const struct drmtelem_sample *s = drmtelem_event_sample(next_event(ctx));
		size_t i;

		if (!s)
			continue;

		sink = drmtelem_sample_get(s, DRMTELEM_SAMPLE_WINDOW_BUSY_NS) +
		       drmtelem_sample_get(s, DRMTELEM_SAMPLE_WINDOW_NS) +
		       drmtelem_sample_get(s, DRMTELEM_SAMPLE_FREQ_HZ);
		for (i = 0; drmtelem_region_name(s, i); i++)
			sink = drmtelem_region_get(s, i, DRMTELEM_REGION_USED_BYTES) +
			       drmtelem_region_get(s, i, DRMTELEM_REGION_TOTAL_BYTES);

		count(tally, now_if_timed() - drmtelem_sample_get(s, DRMTELEM_SAMPLE_TIMESTAMP_NS));
	}
}

/* The least that a subscriber can cost: it receives each message, and reads nothing of it. */
static void run_recv(const char *card, struct tally *tally)
{
	int fd = wire_open(wire_resolve().sample);
	char message[4096];

	while (recv(fd, message, sizeof(message), 0) > 0)
		count(tally, 0);
	err(1, "recv");
}

/* The least that "watch --json" can cost: it also writes a line of that length to a file. */
static void run_recv_write(const char *card, struct tally *tally)
{
	int out = open("lines", O_WRONLY | O_CREAT | O_TRUNC, 0600);
	int fd = wire_open(wire_resolve().sample);
	char message[4096] = "";

	while (recv(fd, message, sizeof(message), 0) > 0 && write(out, message, LINE_BYTES) > 0)
		count(tally, 0);
	err(1, "cannot receive or write");
}

void monitor_run(const char *name, const char *card, struct tally *tally)
{
	static const struct {
		const char *name;
		void (*run)(const char *card, struct tally *tally);
		bool timed;
	} monitors[] = {
		{ "floor", run_floor, false },
		{ "open", run_open, false },
		{ "pread", run_pread, false },
		{ "trace", run_trace, false },
		{ "library", run_library, false },
		{ "recv", run_recv, false },
		{ "recv-write", run_recv_write, false },
		{ "poll-age", run_poll_age, true },
		{ "trace-age", run_trace, true },
		{ "library-age", run_library, true },
	};
	size_t i;

	for (i = 0; i < sizeof(monitors) / sizeof(monitors[0]); i++) {
		timed = monitors[i].timed;
		if (!strcmp(name, monitors[i].name))
			monitors[i].run(card, tally);
	}

	errx(2, "no monitor '%s'", name);
}
