// SPDX-License-Identifier: MIT
#include <time.h>

#include "base/text.h"
#include "format/view.h"

static void print_name(struct buf *buf, const struct row *row)
{
	text_terminal(buf, row->device->name);
}

static void print_driver(struct buf *buf, const struct row *row)
{
	text_terminal(buf, row->device->driver ?: "-");
}

static void print_bus_id(struct buf *buf, const struct row *row)
{
	text_terminal(buf, row->device->bus_id ?: "-");
}

static void print_render_node(struct buf *buf, const struct row *row)
{
	if (row->device->render_minor == UNKNOWN)
		buf_putc(buf, '-');
	else
		buf_printf(buf, "renderD%u", (unsigned int)row->device->render_minor);
}

static void print_reports_load(struct buf *buf, const struct row *row)
{
	buf_puts(buf, row->reports_load ? "yes" : "no");
}

static void print_freq_range(struct buf *buf, const struct row *row)
{
	if (row->device->freq_min_hz != UNKNOWN && row->device->freq_max_hz != UNKNOWN) {
		text_hertz(buf, row->device->freq_min_hz);
		buf_putc(buf, '-');
	}
	text_hertz(buf, row->device->freq_max_hz);
}

static void print_local_time(struct buf *buf, const struct row *row)
{
	time_t seconds = (time_t)(row->sample->time_ns / NS_PER_S);
	struct tm tm = {};

	localtime_r(&seconds, &tm);
	buf_printf(buf, "%02d:%02d:%02d.%03u", tm.tm_hour, tm.tm_min, tm.tm_sec,
		   (unsigned int)(row->sample->time_ns / NS_PER_MS % 1000));
}

static void print_state(struct buf *buf, const struct row *row)
{
	if (row->sample->suspended)
		buf_puts(buf, "suspended");
	else
		buf_puts(buf, sample_throttled(row->sample, row->device) ? "throttled" : "active");
}

static void print_load(struct buf *buf, const struct row *row)
{
	text_percent(buf, row->sample->load_percent);
}

static void print_freq(struct buf *buf, const struct row *row)
{
	text_hertz(buf, row->sample->freq_hz);
}

static void print_window(struct buf *buf, const struct row *row)
{
	text_duration(buf, row->sample->window_ns);
}

/* All of a device's engines or regions share a cell, so one that is plugged in later fits. */
static void print_parts(struct buf *buf, const struct sample *sample, enum scope scope,
			void (*detail)(struct buf *buf, const struct sample *sample, size_t index))
{
	const char *name;
	size_t i;

	for (i = 0; (name = scope_part(scope, sample, i)); i++) {
		buf_puts(buf, i ? ", " : "");
		text_terminal(buf, name);
		detail(buf, sample, i);
	}
	if (!i)
		buf_putc(buf, '-');
}

static void engine_capacity(struct buf *buf, const struct sample *sample, size_t index)
{
	if (sample->engines[index].capacity > 1) {
		buf_puts(buf, " x");
		buf_u64(buf, sample->engines[index].capacity);
	}
}

static void engine_load(struct buf *buf, const struct sample *sample, size_t index)
{
	buf_putc(buf, ' ');
	text_percent(buf, sample->engines[index].load_percent);
}

static void region_size(struct buf *buf, const struct sample *sample, size_t index)
{
	if (sample->regions[index].total_bytes != UNKNOWN) {
		buf_putc(buf, ' ');
		text_bytes(buf, sample->regions[index].total_bytes);
	}
}

static void region_use(struct buf *buf, const struct sample *sample, size_t index)
{
	buf_putc(buf, ' ');
	text_bytes(buf, sample->regions[index].used_bytes);
	if (sample->regions[index].total_bytes != UNKNOWN) {
		buf_putc(buf, '/');
		text_bytes(buf, sample->regions[index].total_bytes);
	}
}

static void print_engine_names(struct buf *buf, const struct row *row)
{
	print_parts(buf, row->sample, SCOPE_ENGINE, engine_capacity);
}

static void print_engine_loads(struct buf *buf, const struct row *row)
{
	print_parts(buf, row->sample, SCOPE_ENGINE, engine_load);
}

static void print_region_sizes(struct buf *buf, const struct row *row)
{
	print_parts(buf, row->sample, SCOPE_REGION, region_size);
}

static void print_region_uses(struct buf *buf, const struct row *row)
{
	print_parts(buf, row->sample, SCOPE_REGION, region_use);
}

const struct view_column view_list[] = {
	{ .heading = "DEVICE", .print = print_name },
	{ .heading = "RENDER", .print = print_render_node },
	{ .heading = "DRIVER", .print = print_driver },
	{ .heading = "BUS-ID", .print = print_bus_id },
	{ .heading = "LOAD", .print = print_reports_load },
	{ .heading = "FREQ", .print = print_freq_range },
	{ .heading = "ENGINES", .print = print_engine_names, .only_with_engines = true },
	{ .heading = "MEMORY", .print = print_region_sizes },
	{}
};

const struct view_column view_get[] = {
	{ .heading = "DEVICE", .print = print_name },
	{ .heading = "DRIVER", .print = print_driver },
	{ .heading = "STATE", .print = print_state },
	{ .heading = "LOAD", .print = print_load, .align = ALIGN_RIGHT },
	{ .heading = "FREQ", .print = print_freq, .align = ALIGN_RIGHT },
	{ .heading = "ENGINES", .print = print_engine_loads, .only_with_engines = true },
	{ .heading = "MEMORY", .print = print_region_uses },
	{}
};

const struct view_column view_watch[] = {
	{ .heading = "TIME", .print = print_local_time },
	{ .heading = "DEVICE", .print = print_name },
	{ .heading = "STATE", .print = print_state, .stream_width = 9 },
	{ .heading = "WINDOW", .print = print_window, .align = ALIGN_RIGHT, .stream_width = 7 },
	{ .heading = "LOAD", .print = print_load, .align = ALIGN_RIGHT, .stream_width = 6 },
	{ .heading = "FREQ", .print = print_freq, .align = ALIGN_RIGHT, .stream_width = 7 },
	{ .heading = "ENGINES", .print = print_engine_loads, .only_with_engines = true },
	{ .heading = "MEMORY", .print = print_region_uses },
	{}
};
