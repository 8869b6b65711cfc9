// SPDX-License-Identifier: MIT
/* drmtelem get: one current sample for each device. */
#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "cmd/commands.h"
#include "format/event.h"

static const char help[] =
	"Usage: drmtelem get [OPTION...]\n"
	"Print one current sample for each device.\n"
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

/* Ask each device that has no reading yet. Returns how long to wait to ask again, or NEVER. */
static uint64_t ask(struct source *src)
{
	uint64_t wait_ns = NEVER;
	struct device *dev;

	for (size_t i = 0; (dev = source_device(src, i)); i++) {
		struct dt_meter *meter = device_priv(dev, sizeof(*meter));

		if (meter->fed && !meter->measuring)
			continue;
		if (source_query(src, dev) < 0)
			die_failed();
		if (dev->answered && source_feed(src, dev, meter, &dev->answer))
			sample_copy(&dev->answer, &meter->reading);
		else if (dev->answered)
			wait_ns = min_u64(wait_ns, device_period(dev));
	}
	return wait_ns;
}

static void free_meter(void *meter)
{
	dt_meter_release(meter);
	free(meter);
}

int cmd_get(int argc, char **argv)
{
	static const struct option longs[] = {
		OPTION_DEVICE, OPTION_JSON, OPTION_CSV, OPTION_FIELDS, OPTION_NO_HEADER,
		OPTION_HELP, {}
	};
	struct source *src;
	struct output out;
	uint64_t wait_ns;
	size_t lines;

	option_next(argc, argv, "d:Jh", longs, help);
	options_output(&out, sample_fields, view);
	src = options_source((struct live_options){ .mode = LIVE_SNAPSHOT });
	while ((wait_ns = ask(src)) != NEVER)
		sleep_ns(wait_ns);
	lines = output_answers(&out, src, "sample");
	source_close(src, free_meter);
	output_free(&out);
	if (!lines)
		die(NO_DEVICE);
	return EXIT_SUCCESS;
}
