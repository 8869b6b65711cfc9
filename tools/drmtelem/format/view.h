/* SPDX-License-Identifier: MIT */
/* The tables that people get without --fields: rounded, and with units. */
#ifndef VIEW_H
#define VIEW_H

#include "format/field.h"
#include "format/table.h"

struct view_column {
	const char *heading;
	void (*print)(struct buf *buf, const struct row *row);
	enum align align;
	unsigned int stream_width;	/* room for what later rows may hold */
	bool only_with_engines;
};

/* Each ends with a NULL heading. */
extern const struct view_column view_list[], view_get[], view_watch[];

#endif
