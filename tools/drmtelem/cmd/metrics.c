// SPDX-License-Identifier: MIT
/* drmtelem metrics: Prometheus text, once. */
#include <stdlib.h>

#include "base/error.h"
#include "base/save.h"
#include "base/write.h"
#include "cmd/commands.h"
#include "format/metrics.h"

static const char help[] =
	"Usage: drmtelem metrics [OPTION...]\n"
	"Print the devices' metrics once, in Prometheus's text format.\n"
	"\nOptions:\n"
	HELP_DEVICE
	"  -o, --output FILE     replace FILE in one step, so that a reader never sees half\n"
	HELP_HELP
	"\nExamples:\n"
	"  drmtelem metrics\n"
	"  drmtelem metrics -o /var/lib/prometheus/node-exporter/drm.prom\n";

int cmd_metrics(int argc, char **argv)
{
	static const struct option longs[] = {
		{ "output", required_argument, NULL, 'o' },
		OPTION_DEVICE, OPTION_HELP, {}
	};
	const char *path = "-";
	struct buf text = {};

	while (option_next(argc, argv, "d:o:h", longs, help) != -1)
		path = optarg;
	if (metrics_collect(&text, &options.selector, false))
		die_failed();
	if (!strcmp(path, "-"))
		buf_print(&text);
	else if (save_text(&text, path))
		die_failed();
	buf_free(&text);
	return EXIT_SUCCESS;
}
