// SPDX-License-Identifier: MIT
/* The live half of "stat": it sums up the windows that cover a child's life. */
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/workload.h"
#include "cmd/stat/measure.h"
#include "cmd/stat/summary.h"
#include "model/cover.h"

static int take(void *arg, const struct event *event)
{
	struct summary *summary = summary_of(event->device);

	if (event->sample)
		summary->bridge = true;
	return summary_take(summary, event);
}

int measure_command(struct source *src, char **argv)
{
	struct cover cover = { .src = src, .take = take };
	struct workload workload;
	struct device *dev;
	int err = 0;

	/* This can take a few periods. There is nothing to report yet, so a signal may kill us. */
	if (cover_begin(&cover))
		die_failed();
	for (size_t i = 0; (dev = source_device(src, i)); i++)
		if (dev->answered && summary_start_after(summary_of(dev), &dev->answer))
			die_failed();

	/* If the samples fail, let the child run on. */
	workload_start(&workload, argv);
	while (!workload_ended(&workload)) {
		if (err)
			pause();
		else
			err = cover_take(&cover, NEVER);
	}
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
