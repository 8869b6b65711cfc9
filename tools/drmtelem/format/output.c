// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "base/text.h"
#include "format/jsonline.h"
#include "format/output.h"

void output_option(struct output *out, int opt)
{
	enum format format = opt == 'J' ? FORMAT_JSON : FORMAT_CSV;

	if (opt == OPT_FIELDS) {
		if (out->paths)
			die_usage("give --fields once, with commas between the fields");
		out->paths = optarg;
	} else if (opt == OPT_NO_HEADER) {
		out->no_header = true;
	} else if (opt == 'J' || opt == OPT_CSV) {
		if (out->format != FORMAT_TABLE && out->format != format)
			die_usage("choose one of --json and --csv");
		out->format = format;
	}
}

void output_init(struct output *out, enum line line, const struct view_column *view)
{
	out->line = line;
	if (out->format == FORMAT_TABLE && !out->paths)
		out->view = view;
	else if (columns_parse(&out->wanted, line, out->paths))
		die_usage("%s", failure());
}

void output_plan(struct output *out, const struct sample *sample)
{
	for (size_t i = 0; i < sample->n_engines; i++)
		if (!sample_engine(&out->parts, sample->engines[i].name))
			sample_add_engine(&out->parts, sample->engines[i].name);
	for (size_t i = 0; i < sample->n_regions; i++)
		if (!sample_region(&out->parts, sample->regions[i].name))
			sample_add_region(&out->parts, sample->regions[i].name);
}

static bool is_for_each(const struct column *column, enum scope scope)
{
	return column->field->scope == scope && scope_group(scope) && !*column->part;
}

/* Give each planned part its columns, side by side. */
static void fix_columns(struct output *out)
{
	const struct column *end = out->wanted.at + out->wanted.count;

	for (const struct column *column = out->wanted.at; column < end; column++) {
		enum scope scope = column->field->scope;
		const char *part;

		if (!is_for_each(column, scope)) {
			columns_add(&out->columns, column->field, column->part);
			continue;
		}
		for (size_t i = 0; (part = scope_part(scope, &out->parts, i)); i++)
			for (const struct column *c = column; c < end && is_for_each(c, scope); c++)
				columns_add(&out->columns, c->field, part);
	}
}

static void print_heading(struct buf *buf, const struct column *column, enum format format)
{
	struct buf path = {};

	if (*column->part)
		buf_printf(&path, "%s.%s.", scope_group(column->field->scope), column->part);
	buf_puts(&path, column->field->name);
	if (format == FORMAT_CSV)
		text_csv(buf, buf_str(&path));
	else
		text_terminal(buf, buf_str(&path));
	buf_free(&path);
}

/* In these three, a NULL @row is the header. */
static void add_view_line(struct output *out, const struct row *row, bool streaming)
{
	size_t index = 0;

	for (const struct view_column *column = out->view; column->heading; column++) {
		struct buf *cell;

		if (column->only_with_engines && !out->parts.n_engines)
			continue;
		if (streaming)
			table_widen(&out->table, index++, column->stream_width);
		cell = table_cell(&out->table, column->align);
		if (row)
			column->print(cell, row);
		else
			buf_puts(cell, column->heading);
	}
	table_end_row(&out->table);
}

static void add_field_line(struct output *out, const struct row *row)
{
	bool csv = out->format == FORMAT_CSV;

	for (size_t i = 0; i < out->columns.count; i++) {
		const struct column *column = &out->columns.at[i];
		/* A value on its own is for a script, and gets no padding. */
		bool right = out->columns.count > 1 && (column->field->kind == KIND_NUMBER ||
							column->field->kind == KIND_PERCENT);
		struct buf *cell = &out->text;

		if (!csv)
			cell = table_cell(&out->table, right ? ALIGN_RIGHT : ALIGN_LEFT);
		else if (i)
			buf_putc(cell, ',');
		if (row)
			field_print(cell, column->field, column->part, row, out->format);
		else
			print_heading(cell, column, out->format);
	}
	if (csv)
		buf_putc(&out->text, '\n');
	else
		table_end_row(&out->table);
}

static void add_line(struct output *out, const struct row *row)
{
	if (out->view)
		add_view_line(out, row, false);
	else
		add_field_line(out, row);
}

static struct row make_row(const struct output *out, const struct device *dev,
			   const struct sample *sample)
{
	return (struct row){
		.type = out->line == LINE_DEVICE ? "device" :
			out->line == LINE_CLIENT ? "client" : event_type_name(EVENT_SAMPLE),
		.reports_load = sample_reports_load(sample),
		.device = dev,
		.sample = sample,
	};
}

void output_measure(struct output *out, const struct device *dev, const struct sample *sample)
{
	struct row row = make_row(out, dev, sample);

	if (out->format != FORMAT_TABLE)
		return;
	if (out->view) {
		add_view_line(out, &row, true);
	} else {
		fix_columns(out);
		add_field_line(out, &row);
	}
	table_render(&out->table, NULL);
}

void output_row(struct output *out, const struct device *dev, const struct sample *sample)
{
	struct row row = make_row(out, dev, sample);

	if (out->format == FORMAT_JSON) {
		jsonline_row(&out->text, &out->wanted, &row);
		return;
	}
	if (!out->started) {
		out->started = true;
		if (!out->view)
			fix_columns(out);
		if (!out->no_header)
			add_line(out, NULL);
	}
	add_line(out, &row);
}

void output_event(struct output *out, const struct event *event)
{
	const struct device *dev = event->device;

	if (event->type == EVENT_SAMPLE)
		output_row(out, dev, event->sample);
	else if (out->format == FORMAT_JSON)
		jsonline_event(&out->text, event);
	else if (event->type == EVENT_LOST)
		warning("%s: lost %ju windows; read faster, or use --interval", dev->name,
			(uintmax_t)event->count);
	else
		warning("%s: %s (%s, %s)", dev->name, event_type_name(event->type),
			dev->driver ?: "-", dev->bus_id ?: "-");
}

void output_flush(struct output *out)
{
	table_render(&out->table, &out->text);
	buf_print(&out->text);
}

void output_free(struct output *out)
{
	free(out->wanted.at);
	free(out->columns.at);
	sample_free(&out->parts);
	table_free(&out->table);
	buf_free(&out->text);
}
