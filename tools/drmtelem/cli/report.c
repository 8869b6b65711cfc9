// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>

#include "figures.h"
#include "jsonline.h"
#include "report.h"
#include "table.h"
#include "text.h"

static const char *const group_keys[GROUPS] = { NULL, "frequencies", "engines", "regions" };
static const char *const side_keys[SIDES] = { "first", "second", "difference" };

static int sides(const struct report *report)
{
	return report->compare ? SIDES : 1;
}

/* The size of a known value, in the smallest step that is printed of it. */
static uint64_t steps(const struct figure *figure, enum side side)
{
	double size = fabs(figure->value[side]) * (figure->unit == UNIT_PERCENT ? 10 : 1) + 0.5;

	return size < 0x1p64 ? (uint64_t)size : UNKNOWN - 1;
}

static void add_exact(struct buf *out, const struct figure *figure, enum side side,
		      const char *unknown)
{
	if (isnan(figure->value[side])) {
		buf_puts(out, unknown);
		return;
	}
	if (figure->value[side] < 0 && steps(figure, side))
		buf_putc(out, '-');
	buf_fixed(out, steps(figure, side), figure->unit == UNIT_PERCENT);
}

static void add_rounded(struct buf *out, const struct figure *figure, enum side side)
{
	uint64_t size;

	if (isnan(figure->value[side])) {
		buf_putc(out, '-');
		return;
	}
	size = steps(figure, side);
	if (side == DIFFERENCE && size)
		buf_putc(out, figure->value[side] < 0 ? '-' : '+');

	if (figure->unit == UNIT_PERCENT) {
		buf_fixed(out, size, 1);
		buf_putc(out, '%');
	} else if (figure->unit == UNIT_NS) {
		text_duration(out, size);
	} else if (figure->unit == UNIT_HZ) {
		text_hertz(out, size);
	} else if (figure->unit == UNIT_BYTES) {
		text_bytes(out, size);
	} else if (figure->unit == UNIT_CYCLES && size >= 1000000) {
		buf_printf(out, size < 1000000000 ? "%.1fM" : "%.3fG",
			   (double)size / (size < 1000000000 ? 1e6 : 1e9));
	} else {
		buf_u64(out, size);
	}
}

static void add_json_side(struct buf *out, const struct figures *figures, enum side side)
{
	const struct figure *figure = figures->at, *end = figure + figures->count;

	for (enum figure_group group = GROUP_DEVICE; group < GROUPS; group++) {
		const char *part = "";

		if (group != GROUP_DEVICE) {
			jsonline_key(out, group_keys[group]);
			buf_putc(out, '{');
		}
		for (; figure < end && figure->group == group; figure++) {
			if (strcmp(part, figure->part) != 0) {
				buf_puts(out, *part ? "}" : "");
				part = figure->part;
				jsonline_key(out, part);
				buf_putc(out, '{');
			}
			jsonline_key(out, figure->key);
			add_exact(out, figure, side, "null");
		}
		if (group != GROUP_DEVICE)
			buf_puts(out, *part ? "}}" : "}");
	}
}

static void add_json(struct report *report, const struct device *dev, const struct figures *figures)
{
	struct buf *out = &report->text;

	jsonline_open(out, report->compare ? "comparison" : "stat", dev);
	if (!report->compare)
		add_json_side(out, figures, FIRST);
	for (int side = 0; report->compare && side < SIDES; side++) {
		jsonline_key(out, side_keys[side]);
		buf_putc(out, '{');
		add_json_side(out, figures, side);
		buf_putc(out, '}');
	}
	buf_puts(out, "}\n");
}

/* A line for each figure, since no two devices need have the same ones. */
static void add_csv(struct report *report, const struct device *dev, const struct figures *figures)
{
	struct buf *out = &report->text, path = {};

	if (!out->len && !report->no_header)
		buf_printf(out, "device,bus_id,driver,field,%s\n",
			   report->compare ? "first,second,difference" : "value");
	for (size_t i = 0; i < figures->count; i++) {
		const struct figure *figure = &figures->at[i];
		const char *const cells[] = { dev->name, dev->bus_id ?: "", dev->driver ?: "" };

		for (size_t c = 0; c < ARRAY_SIZE(cells); c++) {
			text_csv(out, cells[c]);
			buf_putc(out, ',');
		}
		path.len = 0;
		if (figure->group != GROUP_DEVICE)
			buf_printf(&path, "%s.%s.", group_keys[figure->group], figure->part);
		buf_puts(&path, figure->key);
		text_csv(out, buf_str(&path));
		for (int side = 0; side < sides(report); side++) {
			buf_putc(out, ',');
			add_exact(out, figure, side, "");
		}
		buf_putc(out, '\n');
	}
	buf_free(&path);
}

static void add_table_row(struct table *table, const struct figure *figure, int n_sides)
{
	struct buf *cell = table_cell(table, ALIGN_LEFT);

	buf_printf(cell, "  %s%s", figure->label, *figure->part ? " " : "");
	if (figure->group == GROUP_FREQUENCIES)
		text_hertz(cell, strtoull(figure->part, NULL, 10));
	else
		text_terminal(cell, figure->part);
	for (int side = 0; side < n_sides; side++)
		add_rounded(table_cell(table, ALIGN_RIGHT), figure, side);

	/* A difference of loads is in points, and a percentage of that would mislead. */
	if (figure->unit != UNIT_PERCENT && figure->value[FIRST] > 0 &&
	    fabs(figure->value[DIFFERENCE]) > 0)
		buf_printf(table_cell(table, ALIGN_RIGHT), "(%+.1f%%)",
			   100 * figure->value[DIFFERENCE] / figure->value[FIRST]);
	table_end_row(table);
}

static void add_table(struct report *report, const struct device *dev,
		      const struct figures *figures)
{
	struct buf *out = &report->text, title = {};
	struct table table = {};

	if (out->len)
		buf_putc(out, '\n');
	buf_printf(&title, "%s (%s, %s)", dev->name, dev->driver ?: "-", dev->bus_id ?: "-");
	text_terminal(out, buf_str(&title));
	buf_putc(out, '\n');
	buf_free(&title);

	if (report->compare && !report->no_header) {
		table_cell(&table, ALIGN_LEFT);
		text_terminal(table_cell(&table, ALIGN_RIGHT), report->names[FIRST]);
		text_terminal(table_cell(&table, ALIGN_RIGHT), report->names[SECOND]);
		buf_puts(table_cell(&table, ALIGN_RIGHT), side_keys[DIFFERENCE]);
		table_end_row(&table);
	}
	for (size_t i = 0; i < figures->count; i++)
		add_table_row(&table, &figures->at[i], sides(report));
	table_render(&table, out);
	table_free(&table);
}

void report_add(struct report *report, const struct summary *first, const struct summary *second)
{
	const struct device *dev = (first ?: second)->dev;
	struct figures figures = figures_of(first, second);

	if (report->format == FORMAT_JSON)
		add_json(report, dev, &figures);
	else if (report->format == FORMAT_CSV)
		add_csv(report, dev, &figures);
	else
		add_table(report, dev, &figures);
	free(figures.at);
}
