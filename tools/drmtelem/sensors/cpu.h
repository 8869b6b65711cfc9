/* SPDX-License-Identifier: MIT */
/* The CPUs' load from /proc/stat, and their clocks from cpufreq. */
#ifndef CPU_H
#define CPU_H

#include "model/event.h"
#include "sensors/kept.h"

/* The usual time between readings. A thread moves between CPUs, so each finds the busiest anew. */
#define CPU_INTERVAL_NS (250 * NS_PER_MS)

/* Starts zeroed, and ends with cpu_meter_free(). */
struct cpu_meter {
	struct cpu_state *states;	/* indexed by the CPU's number */
	size_t count;
	uint64_t read_ns;
	struct dt_parts cpus;
	struct kept_file stat;
	struct buf text;
};

/*
 * Fill in @context as a "cpu" line with the figures since the previous call. Its @cpus belong to
 * @meter. Loads are NaN on the first call, without /proc, and if no clock tick has passed.
 */
void cpu_read(struct cpu_meter *meter, struct context *context);
void cpu_meter_free(struct cpu_meter *meter);

#endif
