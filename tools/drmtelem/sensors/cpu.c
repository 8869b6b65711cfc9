// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "sensors/cpu.h"
#include "sensors/sysfs.h"

#define LISTED_LIMIT	256	/* the most that a line of a recording may have */
#define NUMBER_LIMIT	65536	/* far above the kernel's NR_CPUS */

/* The columns of /proc/stat. Two for guests follow, which USER and NICE already include. */
enum { USER, NICE, SYSTEM, IDLE, IOWAIT, IRQ, SOFTIRQ, STEAL, COLUMNS };

struct cpu_ticks {
	uint64_t busy, idle;
	uint64_t read_ns;		/* an offline CPU has no line, so this falls behind */
};

/* Not cpuinfo_cur_freq: that asks the hardware, and only root may read it. */
static uint64_t read_freq(size_t cpu)
{
	char dir[80];
	double khz;

	snprintf(dir, sizeof(dir), "/sys/devices/system/cpu/cpu%zu/cpufreq", cpu);
	khz = sysfs_number(dir, "scaling_cur_freq");
	return khz > 0 && khz <= UINT32_MAX ? (uint64_t)khz * 1000 : UNKNOWN;
}

/* The kernel moves time between idle and iowait, so only their sum means anything. */
static struct cpu_ticks parse_ticks(char *columns)
{
	struct cpu_ticks ticks = {};

	for (int i = 0; i < COLUMNS; i++) {
		uint64_t value = strtoull(columns, &columns, 10);

		if (i == IDLE || i == IOWAIT)
			ticks.idle += value;
		else
			ticks.busy += value;
	}
	return ticks;
}

/* Store @now, and return the ticks since the previous reading. A count that fell adds none. */
static struct cpu_ticks advance(struct cpu_meter *meter, size_t cpu, struct cpu_ticks now)
{
	struct cpu_ticks step = {}, *last;

	if (cpu >= meter->count) {
		meter->ticks = xreallocarray(meter->ticks, cpu + 1, sizeof(now));
		memset(&meter->ticks[meter->count], 0, (cpu + 1 - meter->count) * sizeof(now));
		meter->count = cpu + 1;
	}
	last = &meter->ticks[cpu];
	if (meter->read_ns && last->read_ns == meter->read_ns) {
		step.busy = now.busy - min_u64(now.busy, last->busy);
		step.idle = now.idle - min_u64(now.idle, last->idle);
	}
	*last = now;
	return step;
}

static double load_of(struct cpu_ticks step)
{
	double total = (double)step.busy + (double)step.idle;

	return total > 0 ? 100 * ((double)step.busy / total) : NAN;
}

static void add_cpu(struct context *context, size_t cpu, double load)
{
	bool busiest = !isnan(load) && !(load <= context->busiest_load_percent);
	bool listed = context->cpus.count < LISTED_LIMIT;
	uint64_t freq_hz = listed || busiest ? read_freq(cpu) : UNKNOWN;
	struct dt_part *part;

	if (busiest) {
		context->busiest_load_percent = load;
		context->busiest_freq_hz = freq_hz;
	}
	if (!listed)
		return;
	part = parts_add(&context->cpus, "");
	snprintf(part->name, sizeof(part->name), "%zu", cpu);
	part->load_percent = load;
	part->freq_hz = freq_hz;
}

void cpu_read(struct cpu_meter *meter, struct context *context)
{
	FILE *file = fopen("/proc/stat", "re");
	uint64_t read_ns = now_ns();
	struct cpu_ticks sum = {};
	char line[256];

	*context = (struct context){
		.timestamp_ns = timestamp_at(read_ns),
		.time_ns = wallclock_now(),
		.window_ns = meter->read_ns ? read_ns - meter->read_ns : 0,
		.busiest_load_percent = NAN,
		.busiest_freq_hz = UNKNOWN,
		.pid = UNKNOWN,
		.cpus = { .at = meter->cpus.at, .room = meter->cpus.room },
	};
	while (file && fgets(line, sizeof(line), file) && !strncmp(line, "cpu", 3)) {
		char *columns;
		size_t cpu = strtoul(line + 3, &columns, 10);
		struct cpu_ticks ticks = parse_ticks(columns);

		/* The first line is a sum, which can jump when a CPU goes offline. */
		if (!isdigit((unsigned char)line[3]) || cpu >= NUMBER_LIMIT)
			continue;
		ticks.read_ns = read_ns;
		ticks = advance(meter, cpu, ticks);
		sum.busy += ticks.busy;
		sum.idle += ticks.idle;
		add_cpu(context, cpu, load_of(ticks));
	}
	if (file)
		fclose(file);
	context->load_percent = load_of(sum);
	meter->cpus = context->cpus;
	meter->read_ns = read_ns;
}

void cpu_meter_free(struct cpu_meter *meter)
{
	free(meter->ticks);
	free(meter->cpus.at);
}
