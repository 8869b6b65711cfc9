// SPDX-License-Identifier: MIT
/* drmtelem get: one current sample for each device. */
#include <stdlib.h>

#include "base/error.h"
#include "cmd/commands.h"
#include "format/event.h"
#include "sensors/gpu.h"
#include "sensors/model.h"

static const char help[] =
	"Usage: drmtelem get [OPTION...]\n"
	"Print each device's current load, frequency, temperature, power and memory use.\n"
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
	{ "TEMP", .field = "temperature_celsius", .only_if_known = true },
	{ "POWER", .field = "power_watts", .only_if_known = true },
	{ "ENGINES", .print = view_engine_loads, .only_with_engines = true },
	{ "MEMORY", .print = view_region_uses },
	{ "MODEL", .field = "model", .only_if_known = true },
	{}
};

/*
 * A sample's fields, and the model, which a stream leaves out because it never changes.
 * It follows power_watts, so that a field that samples gain later does not move its column.
 */
static struct field *fields_with_model(void)
{
	struct field *fields, *to;
	size_t count = 0;

	while (sample_fields[count].name)
		count++;
	fields = xzalloc((count + 2) * sizeof(*fields));
	to = fields;
	for (const struct field *from = sample_fields; from->name; from++) {
		*to++ = *from;
		if (!strcmp(from->name, "power_watts"))
			*to++ = (struct field)DEVICE_FIELD(model, UNIT_TEXT);
	}
	return fields;
}

static void add_sensors(const struct output *out, const struct source *src)
{
	if (output_wants(out, "temperature_celsius") || output_wants(out, "power_watts"))
		sensors_read_answers(src);
	if (output_wants(out, "model"))
		sensors_models(src);
}

int cmd_get(int argc, char **argv)
{
	static const struct option longs[] = {
		OPTION_DEVICE, OPTION_JSON, OPTION_CSV, OPTION_FIELDS, OPTION_NO_HEADER,
		OPTION_HELP, {}
	};
	struct field *fields;
	struct source *src;
	struct output out;
	size_t lines;

	option_next(argc, argv, "d:Jh", longs, help);
	fields = fields_with_model();
	options_output(&out, fields, view);
	src = options_source((struct live_options){ .mode = LIVE_SNAPSHOT });
	if (source_measure(src, NULL))
		die_failed();
	add_sensors(&out, src);
	lines = output_answers(&out, src, "sample");
	source_close(src, NULL);
	output_free(&out);
	free(fields);
	if (!lines)
		die(NO_DEVICE);
	return EXIT_SUCCESS;
}
