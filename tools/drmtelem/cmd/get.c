// SPDX-License-Identifier: MIT
/* drmtelem get: one current sample for each device. */
#include <stdlib.h>

#include "base/error.h"
#include "cmd/commands.h"
#include "format/event.h"

static const char help[] =
	"Usage: drmtelem get [OPTION...]\n"
	"Print each device's current load, frequency and memory use.\n"
	"\nOptions:\n"
	HELP_DEVICE HELP_OUTPUT HELP_HELP
	"\nExamples:\n"
	"  drmtelem get\n"
	"  drmtelem get --json | jq .regions\n"
	"  load=$(drmtelem get -d card0 --fields load_percent --no-header)\n";

static const struct view_column view[] = {
	{ "DEVICE", .field = "device" },
	{ "DRIVER", .field = "driver" },
	{ "STATE", .print = view_state },
	{ "LOAD", .field = "load_percent" },
	{ "FREQ", .field = "freq_hz" },
	{ "ENGINES", .print = view_engine_loads, .only_with_engines = true },
	{ "MEMORY", .print = view_region_uses },
	{}
};

int cmd_get(int argc, char **argv)
{
	static const struct option longs[] = {
		OPTION_DEVICE, OPTION_JSON, OPTION_CSV, OPTION_FIELDS, OPTION_NO_HEADER,
		OPTION_HELP, {}
	};
	struct source *src;
	struct output out;
	size_t lines;

	option_next(argc, argv, "d:Jh", longs, help);
	options_output(&out, sample_fields, view);
	src = options_source((struct live_options){ .mode = LIVE_SNAPSHOT });
	if (source_measure(src, NULL))
		die_failed();
	lines = output_answers(&out, src, "sample");
	source_close(src, NULL);
	output_free(&out);
	if (!lines)
		die(NO_DEVICE);
	return EXIT_SUCCESS;
}
