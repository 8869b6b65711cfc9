// SPDX-License-Identifier: MIT
/* The live half of "stat": it sums up the windows that cover a child's life. */
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/workload.h"
#include "cmd/stat/feed.h"
#include "cmd/stat/measure.h"
#include "model/cover.h"
#include "sensors/cpu.h"

static int take(void *arg, const struct event *event)
{
	struct summary *summary = summary_of(event->device);

	if (event->sample)
		summary->bridge = true;
	return feed_event(summary, event);
}

static void read_cpus(struct cpu_meter *meter, struct cpu_loads *loads)
{
	struct context context;

	cpu_read(meter, &context);
	cpu_loads_add(loads, &context, NULL, 0);
}

int measure_command(struct source *src, char **argv, struct cpu_loads *cpu)
{
	struct cpu_meter meter = {};
	struct cover cover = { .src = src, .take = take };
	struct workload workload;
	struct device *dev;
	int err = 0;

	/* This can take a few periods. There is nothing to report yet, so a signal may kill us. */
	if (cover_begin(&cover))
		die_failed();
	for (size_t i = 0; (dev = source_device(src, i)); i++)
		if (dev->answered && feed_start_after(summary_of(dev), &dev->answer))
			die_failed();

	/* If the samples fail, let the child run on. */
	read_cpus(&meter, cpu);
	workload_start(&workload, argv);
	while (!workload_ended(&workload)) {
		if (err)
			pause();
		else
			err = cover_take(&cover, meter.read_ns + CPU_INTERVAL_NS);
		if (now_ns() >= meter.read_ns + CPU_INTERVAL_NS)
			read_cpus(&meter, cpu);
	}
	read_cpus(&meter, cpu);
	cpu_meter_free(&meter);
	cover.interrupted = workload.interrupted;
	err = err ?: cover_end(&cover);
	workload_block_signals();

	for (size_t i = 0; (dev = source_device(src, i)); i++)
		summary_of(dev)->cut_short = cover_cut_short(&cover, dev);
	cover_free(&cover);
	if (!err)
		return workload.status;
	warning("the report ends early: %s", failure());
	return workload.status ?: EXIT_FAILURE;
}
