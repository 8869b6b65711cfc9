/* SPDX-License-Identifier: MIT */
/* The columns of the list of clients. */
#ifndef COLUMNS_H
#define COLUMNS_H

#include "cmd/top/paint.h"
#include "procs/clients.h"

/* From left to right. */
enum column_id {
	COLUMN_PID,
	COLUMN_USER,
	COLUMN_DEVICE,
	COLUMN_LOAD,
	COLUMN_CPU,
	COLUMN_MEMORY,
	COLUMN_COMMAND,
	COLUMN_CGROUP,
	COLUMN_ENGINES,
	COLUMNS
};

struct column {
	const char *heading;
	void (*print)(struct buf *buf, const struct client *client);	/* "-" if unknown */
	double (*number)(const struct client *client);	/* to sort by, or else the text is */
	enum style style;
	bool right;			/* its alignment */
	bool descending;		/* its usual order */
};

extern const struct column client_columns[COLUMNS];

#endif
