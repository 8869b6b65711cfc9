// SPDX-License-Identifier: MIT
/* drmtelem metrics: Prometheus text, once. */
#include <stdlib.h>

#include "base/save.h"
#include "cmd/commands.h"
#include "cmd/option.h"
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
	static const struct option options[] = {
		{ "output", required_argument, NULL, 'o' },
		OPTION_DEVICE, OPTION_HELP, {}
	};
	struct selector selector = {};
	const char *path = "-";
	struct buf text = {};
	int opt;

	while ((opt = option_next(argc, argv, "d:o:h", options, help)) != -1) {
		if (opt == 'd')
			selector_add(&selector, optarg);
		else
			path = optarg;
	}

	if (metrics_collect(&text, &selector, false))
		die_failed();
	if (!strcmp(path, "-"))
		buf_print(&text);
	else if (save_text(&text, path))
		die_failed();
	buf_free(&text);
	selector_free(&selector);
	return EXIT_SUCCESS;
}
