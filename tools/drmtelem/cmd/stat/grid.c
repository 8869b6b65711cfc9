// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "base/text.h"
#include "cmd/stat/grid.h"
#include "format/table.h"

/* Add a column for each figure that @pick covers, of any device. */
static void add_columns(struct picks *columns, const struct pick *pick, const struct report *report)
{
	if (pick->field)
		picks_add(columns, pick);
	for (size_t d = 0; d < report->count; d++) {
		const struct figures *figures = &report->entries[d].figures;

		for (size_t i = 0; i < figures->count; i++) {
			struct pick column = *pick;

			if (!pick_covers(pick, pick->side, &figures->at[i]))
				continue;
			column.key = figures->at[i].key;
			memcpy(column.part, figures->at[i].part, NAME_SIZE);
			picks_add(columns, &column);
		}
	}
}

static void print_heading(struct buf *cell, const struct report *report, const struct pick *column)
{
	struct buf path = {};

	if (column->field) {
		buf_puts(cell, column->field->name);
		return;
	}
	if (report->compare)
		buf_printf(&path, "%s.", side_keys[column->side]);
	figure_path(&path, column->group, column->part, column->key);
	(report->format == FORMAT_CSV ? text_csv : text_terminal)(cell, buf_str(&path));
	buf_free(&path);
}

static void print_value(struct buf *cell, const struct report *report, const struct pick *column,
			const struct entry *entry)
{
	const char *unknown = report->format == FORMAT_CSV ? "" : "-";

	if (column->field) {
		field_print(cell, column->field, NULL, &entry->row, report->format);
		return;
	}
	for (size_t i = 0; i < entry->figures.count; i++) {
		if (pick_covers(column, column->side, &entry->figures.at[i])) {
			figure_print(cell, &entry->figures.at[i], column->side, unknown);
			return;
		}
	}
	buf_puts(cell, unknown);
}

/* A NULL @entry is the header. */
static void add_line(struct report *report, struct table *table, const struct picks *columns,
		     const struct entry *entry)
{
	for (size_t i = 0; i < columns->count; i++) {
		const struct pick *column = &columns->at[i];
		bool right = columns->count > 1 && !column->field;
		struct buf *cell = &report->text;

		if (report->format != FORMAT_CSV)
			cell = table_cell(table, right ? ALIGN_RIGHT : ALIGN_LEFT);
		else if (i)
			buf_putc(cell, ',');
		if (entry)
			print_value(cell, report, column, entry);
		else
			print_heading(cell, report, column);
	}
	if (report->format == FORMAT_CSV)
		buf_putc(&report->text, '\n');
	else
		table_end_row(table);
}

void grid_print(struct report *report)
{
	struct picks columns = {};
	struct table table = {};

	for (size_t i = 0; i < report->picks.count; i++)
		add_columns(&columns, &report->picks.at[i], report);
	if (!report->no_header)
		add_line(report, &table, &columns, NULL);
	for (size_t i = 0; i < report->count; i++)
		add_line(report, &table, &columns, &report->entries[i]);
	table_render(&table, &report->text);
	table_free(&table);
	free(columns.at);
}
