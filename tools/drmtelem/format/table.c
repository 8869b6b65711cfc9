// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "base/text.h"
#include "format/table.h"

#define GAP		2
#define MARK_LEFT	'<'
#define MARK_RIGHT	'>'
#define MARK_END	'\n'

void table_widen(struct table *table, size_t column, size_t width)
{
	while (column >= table->n_widths) {
		table->widths = xreallocarray(table->widths, table->n_widths + 1, sizeof(size_t));
		table->widths[table->n_widths++] = 0;
	}
	if (table->widths[column] < width)
		table->widths[column] = width;
}

static void end_cell(struct table *table)
{
	struct buf *cells = &table->cells;

	if (!table->in_cell)
		return;
	table_widen(table, table->column++,
		    text_width(cells->data + table->cell_start, cells->len - table->cell_start));
	buf_putc(cells, '\0');
	table->in_cell = false;
}

struct buf *table_cell(struct table *table, enum align align)
{
	end_cell(table);
	buf_putc(&table->cells, align == ALIGN_RIGHT ? MARK_RIGHT : MARK_LEFT);
	table->cell_start = table->cells.len;
	table->in_cell = true;
	return &table->cells;
}

void table_end_row(struct table *table)
{
	end_cell(table);
	buf_putc(&table->cells, MARK_END);
	table->column = 0;
}

void table_render(struct table *table, struct buf *out)
{
	/* Spaces are held back until text follows them, so that no line ends in any. */
	size_t column = 0, spaces = 0, at = 0;

	while (out && at < table->cells.len) {
		char mark = table->cells.data[at++];
		const char *text = table->cells.data + at;
		size_t len, padding;

		if (mark == MARK_END) {
			buf_putc(out, '\n');
			column = 0;
			spaces = 0;
			continue;
		}
		len = strlen(text);
		at += len + 1;
		padding = table->widths[column++] - text_width(text, len);
		if (mark == MARK_RIGHT) {
			spaces += padding;
			padding = 0;
		}
		if (len) {
			buf_spaces(out, spaces);
			buf_add(out, text, len);
			spaces = 0;
		}
		spaces += padding + GAP;
	}
	table->cells.len = 0;
}

void table_free(struct table *table)
{
	buf_free(&table->cells);
	free(table->widths);
	*table = (struct table){};
}
