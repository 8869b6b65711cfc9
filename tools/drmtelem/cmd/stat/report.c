// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "base/units.h"
#include "cmd/stat/report.h"

/* JSON has the device's names first, in the order of --fields, then each side as in the table. */
static int json_order(const void *a, const void *b)
{
	const struct path *x = a, *y = b;
	bool names = x->field->holder < IN_BODY && y->field->holder < IN_BODY;

	return (int)x->side - (int)y->side ?: (names ? 0 : (int)(x->field - y->field)) ?:
	       (int)x->item - (int)y->item;
}

/* Each device has a line for each input, so "input" comes first unless --fields places it. */
static void need_input(struct paths *wanted)
{
	size_t count = wanted->count;

	paths_parse(wanted, input_fields, "input", 0);
	if (wanted->count > count) {
		struct path input = wanted->at[count];

		memmove(wanted->at + 1, wanted->at, count * sizeof(input));
		wanted->at[0] = input;
	}
}

int report_init(struct report *report, const struct output_style *style, const char *const *inputs,
		size_t n_inputs)
{
	struct paths *wanted = &report->out.wanted;

	report->inputs = inputs;
	report->n_inputs = n_inputs;
	if (output_init(&report->out, style, n_inputs > 2 ? input_fields : stat_fields, NULL,
			PATHS_BY_ITEM | (n_inputs == 2 ? PATHS_SIDES : 0)))
		return -1;
	if (!style->fields)
		return 0;
	if (n_inputs > 2)
		need_input(wanted);
	if (style->format == FORMAT_JSON)
		qsort(wanted->at, wanted->count, sizeof(struct path), json_order);
	else
		figures_keep_places(wanted);
	return 0;
}

/* The figure in the input @index, minus that in the first. */
static struct value difference(const struct row *rows, size_t index, struct path path)
{
	struct row first = rows[0];

	first.second = &rows[index];
	path.side = SIDE_DIFFERENCE;
	return row_value(&first, &path);
}

static void add_csv_value(struct buf *text, struct value value)
{
	buf_putc(text, ',');
	value_print(text, value, FORMAT_CSV);
}

static void add_csv_line(struct report *report, const struct row *rows, size_t index,
			 const struct path *path)
{
	const struct device *dev = rows[index].device;
	const char *const names[] = { dev->name, dev->bus_id, dev->driver };
	struct buf *text = &report->out.text;

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		text_csv(text, names[i] ?: "");
		buf_putc(text, ',');
	}
	path_print(text, path, FORMAT_CSV);
	add_csv_value(text, row_value(&rows[index], path));
	if (report->n_inputs == 2) {
		add_csv_value(text, row_value(&rows[1], path));
		add_csv_value(text, difference(rows, 1, *path));
	} else if (report->n_inputs > 2) {
		add_csv_value(text, (struct value){ .text = report->inputs[index] });
		add_csv_value(text, difference(rows, index, *path));
	}
	buf_putc(text, '\n');
}

/* With three or more inputs, each has lines of its own for the devices that it has. */
static bool has_lines(const struct report *report, const struct row *rows, size_t index)
{
	return report->n_inputs > 2 ? !!rows[index].body : !index;
}

static void add_csv_lines(struct report *report, const struct row *rows,
			  const struct paths *figures)
{
	struct output *out = &report->out;

	if (!out->text.len && !out->style.no_header)
		buf_printf(&out->text, "device,bus_id,driver,field,%s\n",
			   report->n_inputs == 1 ? "value" :
			   report->n_inputs == 2 ? "first,second,difference" :
						   "value,input,difference");
	for (size_t i = 0; i < report->n_inputs; i++)
		for (size_t f = 0; has_lines(report, rows, i) && f < figures->count; f++)
			if (figures->at[f].field->holder >= IN_BODY)
				add_csv_line(report, rows, i, &figures->at[f]);
}

/* If the device has frequencies, each input has a column for their shares. Otherwise NULL. */
static struct buf *share_cell(struct table *table, const struct row *row)
{
	return row->parts[IN_FREQUENCY].count ? table_cell(table, ALIGN_RIGHT) : NULL;
}

static void add_table_line(struct report *report, const struct row *rows, const struct path *path)
{
	struct table *table = &report->out.table;
	struct buf *cell = table_cell(table, ALIGN_LEFT);
	bool is_frequency = path->field->holder == IN_FREQUENCY;

	buf_printf(cell, "  %s%s", path->field->label, *path->part ? " " : "");
	if (is_frequency)
		text_hertz(cell, strtoull(path->part, NULL, 10));
	else
		text_terminal(cell, path->part);

	for (size_t i = 0; i < report->n_inputs; i++) {
		const struct dt_parts *freqs = &rows[i].parts[IN_FREQUENCY];

		value_print_rounded(table_cell(table, ALIGN_RIGHT), row_value(&rows[i], path));
		cell = share_cell(table, &rows[i]);
		if (is_frequency)
			text_percent(cell, dt_parts_find(freqs, path->part)->load_percent);
		if (i)
			value_print_rounded(table_cell(table, ALIGN_RIGHT),
					    difference(rows, i, *path));
	}

	/* A difference of loads is in points, and a percentage of that would mislead. */
	if (report->n_inputs == 2 && path->field->unit != UNIT_PERCENT) {
		double first = row_real(&rows[0], path), change = row_real(&rows[1], path) - first;

		if (first > 0 && fabs(change) > 0)
			buf_printf(table_cell(table, ALIGN_RIGHT), "(%+.1f%%)",
				   100 * change / first);
	}
	table_end_row(table);
}

static void add_title(struct report *report, const struct row *rows)
{
	const struct device *dev = rows[0].device;
	struct output *out = &report->out;
	struct buf title = {};

	buf_puts(&out->text, out->text.len ? "\n" : "");
	buf_printf(&title, "%s (%s, %s)", dev->name, dev->driver ?: "-", dev->bus_id ?: "-");
	text_terminal(&out->text, buf_str(&title));
	buf_putc(&out->text, '\n');
	buf_free(&title);

	if (report->n_inputs == 1 || out->style.no_header)
		return;
	table_cell(&out->table, ALIGN_LEFT);
	for (size_t i = 0; i < report->n_inputs; i++) {
		text_terminal(table_cell(&out->table, ALIGN_RIGHT), report->inputs[i]);
		share_cell(&out->table, &rows[i]);
		if (i)
			buf_puts(table_cell(&out->table, ALIGN_RIGHT), side_names[SIDE_DIFFERENCE]);
	}
	table_end_row(&out->table);
}

static void add_table(struct report *report, const struct row *rows, const struct paths *figures)
{
	add_title(report, rows);
	for (size_t f = 0; f < figures->count; f++)
		if (figures->at[f].field->holder >= IN_BODY && !is_share(figures->at[f].field))
			add_table_line(report, rows, &figures->at[f]);
	output_render(&report->out);
	table_free(&report->out.table);
}

/* Without --fields each figure gets a line, since devices can have different figures. */
static void add_lines(struct report *report, const struct row *rows)
{
	bool csv = report->out.style.format == FORMAT_CSV;
	struct paths all = {}, figures = {};

	paths_parse(&all, stat_fields, NULL, 0);
	if (csv)
		figures_keep_places(&all);
	paths_expand(&figures, &all, rows[0].parts);
	if (csv)
		add_csv_lines(report, rows, &figures);
	else
		add_table(report, rows, &figures);
	free(figures.at);
	free(all.at);
}

void report_print(struct report *report, const struct match *matches, size_t count)
{
	struct output *out = &report->out;
	size_t n_inputs = report->n_inputs;
	struct row rows[INPUTS_LIMIT] = {};

	for (size_t m = 0; out->style.fields && m < count; m++) {
		rows_make(rows, &matches[m], n_inputs, out);
		output_plan(out, rows[0]);
		rows_free(rows, n_inputs);
	}
	for (size_t m = 0; m < count; m++) {
		rows_make(rows, &matches[m], n_inputs, out);
		if (out->style.fields || out->style.format == FORMAT_JSON) {
			for (size_t i = 0; i < n_inputs; i++)
				if (has_lines(report, rows, i))
					output_row(out, rows[i]);
		} else {
			add_lines(report, rows);
		}
		rows_free(rows, n_inputs);
	}
	output_render(out);
}
