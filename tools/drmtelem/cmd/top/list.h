/* SPDX-License-Identifier: MIT */
/* Which clients are listed, in what order, and which of them is selected. */
#ifndef LIST_H
#define LIST_H

#include "cmd/top/columns.h"
#include "cmd/top/scene.h"

struct list_row {
	const struct client *client;
	double number;			/* the two kinds of key to sort by; NaN if unknown */
	char *text;
};

struct list {
	struct buf filter;
	enum column_id order;
	bool reversed;

	/* From list_arrange(). The rows are valid as long as the scene is. */
	struct list_row *rows;
	size_t count;
	size_t unfiltered;

	/* The selected process. It may have no row, and then nothing is shown as selected. */
	const struct device *dev;
	uint64_t pid, start_ticks;
	size_t cursor;			/* its row, or the row that it last had */
	bool found;

	size_t first, page;		/* the rows that were last drawn */
};

/* Make the rows again, with only the clients of @only unless that is NULL. */
void list_arrange(struct list *list, const struct scene *scene, const struct device *only);

/* Select the row at @index, or the last if there are fewer. */
void list_select(struct list *list, size_t index);

/* The selected client, or NULL if it has no row. */
const struct client *list_selected(const struct list *list);

bool list_descends(const struct list *list);
void list_free(struct list *list);

#endif
