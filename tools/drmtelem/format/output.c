// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "base/write.h"
#include "format/output.h"

int output_init(struct output *out, const struct output_style *style, const struct field *fields,
		const struct view_column *view, unsigned int flags)
{
	*out = (struct output){ .style = *style };
	if (style->format == FORMAT_TABLE && !style->fields)
		out->view = view;
	return paths_parse(&out->wanted, fields, style->fields, flags);
}

static void add_names(struct dt_parts parts[HOLDERS], const struct row *row)
{
	for (enum holder group = IN_FREQUENCY; group < HOLDERS; group++)
		for (size_t i = 0; i < row->parts[group].count; i++)
			parts_need(&parts[group], row->parts[group].at[i].name, SIZE_MAX);
}

static const struct path *path_of(const struct output *out, const char *name)
{
	for (size_t i = 0; name && i < out->wanted.count; i++)
		if (!strcmp(out->wanted.at[i].field->name, name))
			return &out->wanted.at[i];
	return NULL;
}

bool output_wants(const struct output *out, const char *name)
{
	return path_of(out, name);
}

void output_plan(struct output *out, struct row row)
{
	add_names(out->planned, &row);
	for (size_t i = 0; out->view && out->view[i].heading; i++) {
		const struct path *path = path_of(out, out->view[i].field);

		if (path && row_value(&row, path).number != UNKNOWN)
			out->view_known |= 1U << i;
	}
}

void output_note(struct output *out, struct row row)
{
	if (out->style.fields)
		add_names(out->known, &row);
	out->noted = true;
}

static enum align alignment(const struct path *path)
{
	return path && path->field->unit >= UNIT_COUNT ? ALIGN_RIGHT : ALIGN_LEFT;
}

/* In the next three functions, a NULL @row stands for the header line. */
static void add_view_line(struct output *out, const struct row *row, bool streaming)
{
	size_t index = 0;

	for (const struct view_column *column = out->view; column->heading; column++) {
		const struct path *path = path_of(out, column->field);
		struct buf *cell;

		if (column->only_with_engines && !out->planned[IN_ENGINE].count)
			continue;
		if (column->only_if_known && !(out->view_known & 1U << (column - out->view)))
			continue;
		if (streaming)
			table_widen(&out->table, index++, column->stream_width);
		cell = table_cell(&out->table, alignment(path));
		if (!row)
			buf_puts(cell, column->heading);
		else if (path)
			value_print_rounded(cell, row_value(row, path));
		else
			column->print(cell, row);
	}
	table_end_row(&out->table);
}

static void add_field_line(struct output *out, const struct row *row)
{
	enum format format = out->style.format;

	for (size_t i = 0; i < out->columns.count; i++) {
		const struct path *path = &out->columns.at[i];
		struct buf *cell = &out->text;

		/* A single column is usually read by a script, so it gets no padding. */
		if (format == FORMAT_TABLE)
			cell = table_cell(&out->table,
					  out->columns.count > 1 ? alignment(path) : ALIGN_LEFT);
		else if (i)
			buf_putc(cell, ',');
		if (row)
			value_print(cell, row_value(row, path), format);
		else
			path_print(cell, path, format);
	}
	if (format == FORMAT_TABLE)
		table_end_row(&out->table);
	else
		buf_putc(&out->text, '\n');
}

static void add_line(struct output *out, const struct row *row, bool streaming)
{
	if (!out->started)
		paths_expand(&out->columns, &out->wanted, out->planned);
	if (out->view)
		add_view_line(out, row, streaming);
	else
		add_field_line(out, row);
}

void output_measure(struct output *out, struct row row)
{
	if (out->style.format != FORMAT_TABLE)
		return;
	add_line(out, &row, true);
	table_render(&out->table, NULL);
}

void output_row(struct output *out, struct row row)
{
	if (out->style.format == FORMAT_JSON) {
		jsonline_row(&out->text, &out->lines, &out->wanted, &row);
		return;
	}
	if (!out->started && !out->style.no_header)
		add_line(out, NULL, false);
	add_line(out, &row, false);
	out->started = true;
}

void output_render(struct output *out)
{
	table_render(&out->table, &out->text);
}

void output_flush(struct output *out)
{
	output_render(out);
	buf_print(&out->text);
}

void output_free(struct output *out)
{
	free(out->wanted.at);
	free(out->columns.at);
	for (enum holder group = IN_FREQUENCY; group < HOLDERS; group++) {
		free(out->planned[group].at);
		free(out->known[group].at);
	}
	jsonlines_free(&out->lines);
	for (enum event_type type = 0; type < EVENT_TYPES; type++) {
		free(out->events[type].paths.at);
		jsonlines_free(&out->events[type].lines);
	}
	table_free(&out->table);
	buf_free(&out->text);
}
