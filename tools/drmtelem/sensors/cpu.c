// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "sensors/cpu.h"

#define LISTED_LIMIT	256	/* the most that a line of a recording may have */
#define KEPT_LIMIT	128	/* CPUs whose clock's file stays open */
#define NUMBER_LIMIT	65536	/* far above the kernel's NR_CPUS */

/* The columns of /proc/stat. Two for guests follow, which USER and NICE already include. */
enum { USER, NICE, SYSTEM, IDLE, IOWAIT, IRQ, SOFTIRQ, STEAL, COLUMNS };

struct cpu_ticks {
	uint64_t busy, idle;
	uint64_t read_ns;		/* an offline CPU has no line, so this falls behind */
};

struct cpu_state {
	struct cpu_ticks ticks;
	char name[sizeof("65535")];
	char dir[sizeof("/sys/devices/system/cpu/cpu65535/cpufreq")];
	struct kept_file freq;
};

static struct cpu_state *state_of(struct cpu_meter *meter, uint16_t cpu)
{
	for (; meter->count <= cpu; meter->count++) {
		struct cpu_state *state;

		meter->states = array_grow(meter->states, meter->count, sizeof(*state));
		state = &meter->states[meter->count];
		*state = (struct cpu_state){};
		snprintf(state->name, sizeof(state->name), "%u", (uint16_t)meter->count);
		snprintf(state->dir, sizeof(state->dir), "/sys/devices/system/cpu/cpu%s/cpufreq",
			 state->name);
	}
	return &meter->states[cpu];
}

/* Not cpuinfo_cur_freq: that asks the hardware, and only root may read it. */
static uint64_t read_freq(struct cpu_meter *meter, uint16_t cpu)
{
	struct cpu_state *state = state_of(meter, cpu);
	double khz = kept_number(&state->freq, state->dir, "scaling_cur_freq");

	if (cpu >= KEPT_LIMIT)
		kept_close(&state->freq);
	return khz > 0 && khz <= UINT32_MAX ? (uint64_t)khz * 1000 : UNKNOWN;
}

/* Unlike strtoull(), this stops at the end of a line. */
static uint64_t next_number(const char **at)
{
	uint64_t number = 0;

	while (**at == ' ')
		++*at;
	for (; isdigit((unsigned char)**at); ++*at)
		number = 10 * number + **at - '0';
	return number;
}

/* The kernel moves time between idle and iowait, so only their sum means anything. */
static struct cpu_ticks parse_ticks(const char *columns)
{
	struct cpu_ticks ticks = {};

	for (int i = 0; i < COLUMNS; i++) {
		uint64_t value = next_number(&columns);

		if (i == IDLE || i == IOWAIT)
			ticks.idle += value;
		else
			ticks.busy += value;
	}
	return ticks;
}

/* Store @now, and return the ticks since the previous reading. A count that fell adds none. */
static struct cpu_ticks advance(struct cpu_meter *meter, uint16_t cpu, struct cpu_ticks now)
{
	struct cpu_ticks step = {}, *last = &state_of(meter, cpu)->ticks;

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

static void add_cpu(struct cpu_meter *meter, struct context *context, uint16_t cpu, double load)
{
	bool busiest = !isnan(load) && !(load <= context->busiest_load_percent);
	bool listed = context->cpus.count < LISTED_LIMIT;
	uint64_t freq_hz = listed || busiest ? read_freq(meter, cpu) : UNKNOWN;
	struct dt_part *part;

	if (busiest) {
		context->busiest_load_percent = load;
		context->busiest_freq_hz = freq_hz;
	}
	if (!listed)
		return;
	part = parts_add(&context->cpus, state_of(meter, cpu)->name);
	part->load_percent = load;
	part->freq_hz = freq_hz;
}

void cpu_read(struct cpu_meter *meter, struct context *context)
{
	uint64_t read_ns = now_ns();
	struct cpu_ticks sum = {};
	const char *line;

	*context = (struct context){
		.timestamp_ns = timestamp_at(read_ns),
		.time_ns = wallclock_now(),
		.window_ns = meter->read_ns ? read_ns - meter->read_ns : 0,
		.busiest_load_percent = NAN,
		.busiest_freq_hz = UNKNOWN,
		.pid = UNKNOWN,
		.cpus = { .at = meter->cpus.at, .room = meter->cpus.room },
	};
	kept_read(&meter->stat, "/proc", "stat", &meter->text);
	for (line = buf_str(&meter->text); !strncmp(line, "cpu", 3); line += *line == '\n') {
		const char *columns = line + 3;
		bool is_one = isdigit((unsigned char)*columns);
		uint64_t cpu = next_number(&columns);
		struct cpu_ticks ticks;

		line = strchrnul(line, '\n');
		/* The first line is a sum, which can jump when a CPU goes offline. */
		if (!is_one || cpu >= NUMBER_LIMIT)
			continue;
		ticks = parse_ticks(columns);
		ticks.read_ns = read_ns;
		ticks = advance(meter, cpu, ticks);
		sum.busy += ticks.busy;
		sum.idle += ticks.idle;
		add_cpu(meter, context, cpu, load_of(ticks));
	}
	context->load_percent = load_of(sum);
	meter->cpus = context->cpus;
	meter->read_ns = read_ns;
}

void cpu_meter_free(struct cpu_meter *meter)
{
	for (size_t i = 0; i < meter->count; i++)
		kept_close(&meter->states[i].freq);
	kept_close(&meter->stat);
	buf_free(&meter->text);
	free(meter->states);
	free(meter->cpus.at);
}
