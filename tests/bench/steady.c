// SPDX-License-Identifier: GPL-2.0-only
/* Measure the steady-state cost of one or more copies of a monitor. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench.h"

#define MAX_COPIES	8
#define SETTLE_NS	(NS_PER_S / 2)

struct reading {
	uint64_t now_ns, cpu_ns, system_ns, samples;
};

/* The CPU time of all tasks on all CPUs, minus that of this process */
static uint64_t system_ns(void)
{
	FILE *file = fopen("/proc/schedstat", "r");
	uint64_t total = -clock_ns(CLOCK_PROCESS_CPUTIME_ID);
	char line[512];

	if (!file)
		err(1, "this needs CONFIG_SCHEDSTATS: /proc/schedstat");

	/* On each "cpuN" line, the seventh number is the time that tasks have run. */
	while (fgets(line, sizeof(line), file)) {
		char *at = strchr(line, ' ');
		uint64_t value = 0;
		int i;

		for (i = 0; i < 7 && at && !strncmp(line, "cpu", 3); i++)
			value = strtoull(at, &at, 10);
		total += value;
	}
	fclose(file);

	return total;
}

static uint64_t lines_in(const char *path, off_t from, off_t to)
{
	FILE *file = fopen(path, "r");
	uint64_t lines = 0;

	if (!file || fseeko(file, from, SEEK_SET))
		err(1, "%s", path);
	while (from++ < to)
		lines += getc(file) == '\n';
	fclose(file);

	return lines;
}

/*
 * For drmtelem watch, @r->samples gets the size of its output in bytes. The lines are
 * counted after the measurement.
 */
static void take(struct reading *r, pid_t pid, const struct tally *tally, const char *output)
{
	clockid_t clock = CLOCK_PROCESS_CPUTIME_ID;
	struct stat st;

	if (pid && clock_getcpuclockid(pid, &clock))
		errx(1, "a monitor has ended early");

	r->now_ns = clock_ns(CLOCK_MONOTONIC);
	r->system_ns = system_ns();
	r->cpu_ns = clock_ns(clock);
	r->samples = output && !stat(output, &st) ? (uint64_t)st.st_size : tally->samples;
}

void bench_steady(char **args)
{
	const char *subject = args[0], *monitor = args[1], *card = args[4];
	unsigned long copies = strtoul(args[2], NULL, 10), i;
	struct tally *tallies = mmap(NULL, MAX_COPIES * sizeof(*tallies), PROT_READ | PROT_WRITE,
				     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	static const char *const watch[] = { "drmtelem", "watch", "--json", NULL };
	const char *output = strcmp(monitor, "watch") ? NULL : "watch.jsonl";
	bool traced = !strncmp(monitor, "trace", strlen("trace"));
	pid_t pids[MAX_COPIES] = {};
	struct reading first, last;
	uint64_t samples;

	if (tallies == MAP_FAILED || copies > MAX_COPIES)
		errx(1, "too many copies");

	if (traced)
		trace_governor(true);
	for (i = 0; i < copies; i++) {
		pids[i] = output ? start((char **)watch, output) : fork();
		if (pids[i] < 0)
			err(1, "fork");
		if (!pids[i])
			monitor_run(monitor, card, &tallies[i]);
	}

	sleep_until(clock_ns(CLOCK_MONOTONIC) + SETTLE_NS);
	take(&first, pids[0], tallies, output);
	sleep_until(first.now_ns + strtod(args[3], NULL) * NS_PER_S);
	take(&last, pids[0], tallies, output);

	for (i = 0; i < copies; i++)
		stop(pids[i]);
	if (traced)
		trace_governor(false);

	report(subject, "system_per_s",
	       1e9 * (int64_t)(last.system_ns - first.system_ns) / (last.now_ns - first.now_ns));
	if (!copies)
		return;

	samples = output ? lines_in(output, first.samples, last.samples) :
			   last.samples - first.samples;
	if (!samples)
		errx(1, "%s got no sample: is the device awake, under simple_ondemand?", monitor);

	report(subject, "rate", 1e9 * samples / (last.now_ns - first.now_ns));
	report(subject, "cpu", (double)(last.cpu_ns - first.cpu_ns) / samples);
	if (strstr(monitor, "-age") && last.samples <= sizeof(tallies->ages_ns) / sizeof(uint64_t))
		report(subject, "age", median(tallies->ages_ns + first.samples, samples));
}
