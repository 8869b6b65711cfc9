// SPDX-License-Identifier: MIT
/* drmtelem list: the devices, and what each reports. */
#include <stdlib.h>

#include "base/error.h"
#include "base/units.h"
#include "cmd/commands.h"
#include "format/event.h"
#include "sensors/model.h"

static const char help[] =
	"Usage: drmtelem list [OPTION...]\n"
	"List the devices that report telemetry, their models, and what each reports.\n"
	"Devices without telemetry are named on stderr, with the reason.\n"
	"\nOptions:\n"
	HELP_DEVICE HELP_OUTPUT HELP_HELP
	"\nExamples:\n"
	"  drmtelem list\n"
	"  drmtelem list -d amdgpu --fields bus_id,regions.vram.total_bytes\n";

/* These names never change. A new field goes at the very end, so that no CSV column moves. */
static const struct field fields[] = {
	NAME_FIELDS,
	DEVICE_FIELD(primary_minor, UNIT_COUNT),
	DEVICE_FIELD(render_minor, UNIT_COUNT),
	DEVICE_FIELD(accel_minor, UNIT_COUNT),
	FIELD("reports_load", IN_BODY, drmtelem_sample, reports_load, UNIT_FLAG),
	DEVICE_FIELD(freq_min_hz, UNIT_HZ),
	DEVICE_FIELD(freq_max_hz, UNIT_HZ),
	DEVICE_FIELD(period_ns, UNIT_NS),
	ENGINE_FIELD(capacity, UNIT_COUNT),
	REGION_FIELD(total_bytes, UNIT_BYTES),
	DEVICE_FIELD(model, UNIT_TEXT),
	{}
};

static void print_render_node(struct buf *buf, const struct row *row)
{
	if (row->device->render_minor == UNKNOWN)
		buf_putc(buf, '-');
	else
		buf_printf(buf, "renderD%u", (unsigned int)row->device->render_minor);
}

static void print_freq_range(struct buf *buf, const struct row *row)
{
	if (row->device->freq_min_hz != UNKNOWN && row->device->freq_max_hz != UNKNOWN) {
		text_hertz(buf, row->device->freq_min_hz);
		buf_putc(buf, '-');
	}
	text_hertz(buf, row->device->freq_max_hz);
}

static void engine_capacity(struct buf *buf, const struct dt_part *engine)
{
	if (engine->capacity > 1)
		buf_printf(buf, " x%ju", (uintmax_t)engine->capacity);
}

static void region_size(struct buf *buf, const struct dt_part *region)
{
	if (region->total_bytes != UNKNOWN) {
		buf_putc(buf, ' ');
		text_bytes(buf, region->total_bytes);
	}
}

static void print_engines(struct buf *buf, const struct row *row)
{
	view_parts(buf, &row->parts[IN_ENGINE], engine_capacity);
}

static void print_regions(struct buf *buf, const struct row *row)
{
	view_parts(buf, &row->parts[IN_REGION], region_size);
}

static const struct view_column view[] = {
	{ "DEVICE", .field = "device" },
	{ "RENDER", .print = print_render_node },
	{ "DRIVER", .field = "driver" },
	{ "BUS-ID", .field = "bus_id" },
	{ "LOAD", .field = "reports_load" },
	{ "FREQ", .print = print_freq_range },
	{ "ENGINES", .print = print_engines, .only_with_engines = true },
	{ "MEMORY", .print = print_regions },
	{ "MODEL", .field = "model", .only_if_known = true },
	{}
};

/* Name the devices without telemetry. Display controllers share one line, if @displays is set. */
static void name_unlisted(const struct source *src, bool displays)
{
	struct unlisted *all = source_unlisted(src);
	struct buf names = {};

	for (const struct unlisted *u = all; (u = unlisted_find(u, &options.selector));
	     u = u->next) {
		if (!u->display_only) {
			unlisted_fail(u);
			warning("%s", failure());
		} else if (displays) {
			buf_puts(&names, names.len ? ", " : "");
			unlisted_name(&names, u);
		}
	}
	if (names.len)
		warning("display only, with no GPU to report: %s", buf_str(&names));
	buf_free(&names);
	unlisted_free(all);
}

int cmd_list(int argc, char **argv)
{
	static const struct option longs[] = {
		OPTION_DEVICE, OPTION_JSON, OPTION_CSV, OPTION_FIELDS, OPTION_NO_HEADER,
		OPTION_HELP, {}
	};
	struct source *src;
	struct output out;

	option_next(argc, argv, "d:Jh", longs, help);
	options_output(&out, fields, view);
	src = options_source((struct live_options){ .mode = LIVE_SNAPSHOT });
	if (source_query_all(src))
		die_failed();
	if (output_wants(&out, "model"))
		sensors_models(src);
	output_answers(&out, src, "device");
	name_unlisted(src, out.view);
	source_close(src, NULL);
	output_free(&out);
	return EXIT_SUCCESS;
}
