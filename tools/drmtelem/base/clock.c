// SPDX-License-Identifier: MIT
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/clock.h"

static uint64_t read_clock(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * NS_PER_S + now.tv_nsec;
}

uint64_t now_ns(void)
{
	return read_clock(CLOCK_MONOTONIC);
}

void sleep_ns(uint64_t ns)
{
	struct timespec length = { .tv_sec = (time_t)(ns / NS_PER_S),
				   .tv_nsec = (long)(ns % NS_PER_S) };

	nanosleep(&length, NULL);
}

uint64_t cpu_time_ns(void)
{
	return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

int timeout_ms(uint64_t deadline)
{
	uint64_t now;

	if (deadline == NEVER)
		return -1;
	now = now_ns();
	if (deadline <= now)
		return 0;
	return (int)min_u64((deadline - now - 1) / NS_PER_MS + 1, INT_MAX);
}

uint64_t wallclock_now(void)
{
	return read_clock(CLOCK_REALTIME);
}

/* How far our time namespace is ahead of the initial one, modulo 2^64. */
static uint64_t namespace_offset(void)
{
	FILE *file = fopen("/proc/self/timens_offsets", "re");
	uint64_t offset = 0;
	char line[80], *end;

	if (!file)
		return 0;
	if (fgets(line, sizeof(line), file) && !strncmp(line, "monotonic", 9)) {
		offset = (uint64_t)strtoll(line + 9, &end, 10) * NS_PER_S;
		offset += strtoull(end, NULL, 10);
	}
	fclose(file);
	return offset;
}

uint64_t timestamp_at(uint64_t ns)
{
	static __thread uint64_t offset;
	static __thread bool have_offset;

	if (!have_offset)
		offset = namespace_offset();
	have_offset = true;
	return ns - offset;
}

uint64_t wallclock_at(uint64_t timestamp_ns)
{
	static __thread uint64_t offset;
	static __thread bool have_offset;
	uint64_t monotonic, wall;

	/*
	 * The coarse clocks need no system call on any board. Both advance at the same
	 * tick, so their difference is exact if no tick falls between the reads.
	 */
	do {
		monotonic = read_clock(CLOCK_MONOTONIC_COARSE);
		wall = read_clock(CLOCK_REALTIME_COARSE);
	} while (monotonic != read_clock(CLOCK_MONOTONIC_COARSE));

	/* Time namespaces are rare: read the offset only if the timestamp is a second off. */
	if (!have_offset && monotonic - timestamp_ns + NS_PER_S > 2 * NS_PER_S) {
		offset = namespace_offset();
		have_offset = true;
	}
	return wall - monotonic + timestamp_ns + offset;
}
