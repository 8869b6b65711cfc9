// SPDX-License-Identifier: GPL-2.0-only
/*
 * Measure how long the governor spends in drm_telemetry_governor_ran() with a given number of
 * subscribers. counted/governor.bash sets up the kprobes that this reads.
 */

#include <stdlib.h>
#include <sys/resource.h>

#include "../progs/wire.h"
#include "bench.h"

#define MAX_SUBSCRIBERS	1000
#define MAX_CALLS	1024

static size_t read_durations(uint64_t *durations_ns)
{
	FILE *trace = fopen(TRACING "trace", "r");
	uint64_t entered_ns = 0;
	size_t count = 0;
	char line[512];

	if (!trace)
		err(1, "trace");

	while (count < MAX_CALLS && fgets(line, sizeof(line), trace)) {
		uint64_t left_ns = trace_time_ns(line, ": leave:");

		if (left_ns && entered_ns)
			durations_ns[count++] = left_ns - entered_ns;
		entered_ns = trace_time_ns(line, ": enter:");
	}
	fclose(trace);

	return count;
}

void bench_crowd(char **args)
{
	const struct rlimit files = { MAX_SUBSCRIBERS + 64, MAX_SUBSCRIBERS + 64 };
	unsigned long count = strtoul(args[1], NULL, 10), i;
	static uint64_t durations_ns[MAX_CALLS];
	struct wire_ids ids = wire_resolve();
	static struct wire_buffer buf;
	int fds[MAX_SUBSCRIBERS];
	uint64_t end_ns;

	if (count > MAX_SUBSCRIBERS || setrlimit(RLIMIT_NOFILE, &files))
		errx(1, "too many subscribers");
	for (i = 0; i < count; i++)
		fds[i] = wire_open(ids.sample);

	/* Setting the trace clock also empties the trace buffer. */
	write_text(TRACING "trace_clock", "mono");

	end_ns = clock_ns(CLOCK_MONOTONIC) + strtod(args[2], NULL) * NS_PER_S;
	while (clock_ns(CLOCK_MONOTONIC) < end_ns)
		for (i = 0; i < count; i++)
			wire_notification(fds[i], &buf, 0);

	report(args[0], "hook", median(durations_ns, read_durations(durations_ns)));
}
