/* SPDX-License-Identifier: MIT */
/* The CPUs' mean loads. They belong to a run, so each of its devices reports the same. */
#ifndef STAT_CPU_H
#define STAT_CPU_H

#include "cmd/stat/cut.h"
#include "cmd/stat/sums.h"

/* Starts zeroed. */
struct cpu_loads {
	struct mean all, busiest;
};

/* Add what @range has of a "cpu" line that ends at @end_ns. A NULL @range has all of it. */
static inline void cpu_loads_add(struct cpu_loads *loads, const struct context *cpu,
				 const struct range *range, int64_t end_ns)
{
	struct overlap overlap = overlap_of(range, end_ns, cpu->window_ns);

	mean_add(&loads->all, cpu->load_percent, overlap_ns(&overlap));
	mean_add(&loads->busiest, cpu->busiest_load_percent, overlap_ns(&overlap));
}

#endif
