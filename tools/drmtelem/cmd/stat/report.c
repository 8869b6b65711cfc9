// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "cmd/stat/grid.h"
#include "cmd/stat/report.h"
#include "format/jsonline.h"
#include "format/table.h"

static int sides(const struct report *report)
{
	return report->compare ? SIDES : 1;
}

static void add_rounded(struct buf *out, const struct figure *figure, enum side side)
{
	uint64_t size;

	if (isnan(figure->value[side])) {
		buf_putc(out, '-');
		return;
	}
	size = figure_steps(figure, side);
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

/* Whether @figure is wanted; without one, whether any of @group is, or with GROUPS of @side. */
static bool is_picked(const struct report *report, enum side side, enum figure_group group,
		      const struct figure *figure)
{
	for (size_t i = 0; i < report->picks.count; i++) {
		const struct pick *pick = &report->picks.at[i];

		if (pick->field || pick->side != side)
			continue;
		if (figure ? pick_covers(pick, side, figure) :
			     group == GROUPS || group == pick->group)
			return true;
	}
	return false;
}

static void add_json_side(struct report *report, const struct figures *figures, enum side side)
{
	struct buf *out = &report->text;

	for (enum figure_group group = GROUP_DEVICE; group < GROUPS; group++) {
		const char *part = "";

		if (!is_picked(report, side, group, NULL))
			continue;
		if (group != GROUP_DEVICE) {
			jsonline_key(out, group_keys[group]);
			buf_putc(out, '{');
		}
		for (size_t i = 0; i < figures->count; i++) {
			const struct figure *figure = &figures->at[i];

			if (figure->group != group || !is_picked(report, side, group, figure))
				continue;
			if (strcmp(part, figure->part) != 0) {
				buf_puts(out, *part ? "}" : "");
				part = figure->part;
				jsonline_key(out, part);
				buf_putc(out, '{');
			}
			jsonline_key(out, figure->key);
			figure_print(out, figure, side, "null");
		}
		if (group != GROUP_DEVICE)
			buf_puts(out, *part ? "}}" : "}");
	}
}

static void add_json(struct report *report, const struct entry *entry)
{
	struct buf *out = &report->text;

	buf_putc(out, '{');
	for (size_t i = 0; i < report->picks.count; i++) {
		const struct field *field = report->picks.at[i].field;

		if (field) {
			jsonline_key(out, field->name);
			field_print(out, field, NULL, &entry->row, FORMAT_JSON);
		}
	}
	if (!report->compare)
		add_json_side(report, &entry->figures, FIRST);
	for (int side = 0; report->compare && side < SIDES; side++) {
		if (!is_picked(report, side, GROUPS, NULL))
			continue;
		jsonline_key(out, side_keys[side]);
		buf_putc(out, '{');
		add_json_side(report, &entry->figures, side);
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
		figure_path(&path, figure->group, figure->part, figure->key);
		text_csv(out, buf_str(&path));
		for (int side = 0; side < sides(report); side++) {
			buf_putc(out, ',');
			figure_print(out, figure, side, "");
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

int report_init(struct report *report)
{
	return picks_parse(&report->picks, report->paths, report->compare);
}

void report_add(struct report *report, const struct summary *first, const struct summary *second)
{
	const struct device *dev = (first ?: second)->dev;
	struct entry entry = {
		.row = { .type = report->compare ? "comparison" : "stat", .device = dev },
		.figures = figures_of(first, second),
	};

	for (size_t i = 0; i < report->picks.count; i++)
		if (*report->picks.at[i].part)
			figures_need(&entry.figures, report->picks.at[i].group,
				     report->picks.at[i].part);

	if (report->format == FORMAT_JSON) {
		add_json(report, &entry);
	} else if (report->paths) {
		report->entries = xreallocarray(report->entries, report->count + 1, sizeof(entry));
		report->entries[report->count++] = entry;
		return;
	} else if (report->format == FORMAT_CSV) {
		add_csv(report, dev, &entry.figures);
	} else {
		add_table(report, dev, &entry.figures);
	}
	free(entry.figures.at);
}

void report_end(struct report *report)
{
	if (report->count)
		grid_print(report);
}

void report_free(struct report *report)
{
	while (report->count)
		free(report->entries[--report->count].figures.at);
	free(report->entries);
	free(report->picks.at);
	buf_free(&report->text);
}
