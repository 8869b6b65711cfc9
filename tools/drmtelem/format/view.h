/* SPDX-License-Identifier: MIT */
/* The columns of a table that is for people, as without --fields: rounded, and with units. */
#ifndef VIEW_H
#define VIEW_H

#include "format/row.h"

/* A view is an array of these, which ends with {}. */
struct view_column {
	const char *heading;
	const char *field;			/* the name of the field that it shows, */
	void (*print)(struct buf *buf, const struct row *row);	/* or how to print it */
	unsigned int stream_width;		/* room for what later rows may hold */
	bool only_with_engines;
	bool only_if_known;			/* if a planned row has a value for @field */
};

/* List a group's parts in one cell, each with its name and what @detail adds to that. */
void view_parts(struct buf *buf, const struct dt_parts *parts,
		void (*detail)(struct buf *buf, const struct dt_part *part));

/* Cells for the row of a sample. The state is the one during its window, not at its end. */
void view_state(struct buf *buf, const struct row *row);
void view_engine_loads(struct buf *buf, const struct row *row);
void view_region_uses(struct buf *buf, const struct row *row);

#endif
