/* SPDX-License-Identifier: MIT */
/*
 * Aligned columns, for any command. A column is as wide as its widest cell so
 * far, so rows may be rendered all at once or as they come.
 */
#ifndef TABLE_H
#define TABLE_H

#include "base/buf.h"

enum align {
	ALIGN_LEFT,
	ALIGN_RIGHT,
};

/* Starts zeroed, and ends with table_free(). */
struct table {
	struct buf cells;	/* each: alignment byte, text, NUL; '\n' ends a row */
	size_t cell_start, column;
	bool in_cell;
	size_t *widths, n_widths;
};

/* Start the row's next cell. Add its text, made safe for a terminal, to the result. */
struct buf *table_cell(struct table *table, enum align align);
void table_end_row(struct table *table);

/* Make @column at least @width wide. */
void table_widen(struct table *table, size_t column, size_t width);

/* Move the rows so far to @out, or drop them if it is NULL. The columns keep their widths. */
void table_render(struct table *table, struct buf *out);
void table_free(struct table *table);

#endif
