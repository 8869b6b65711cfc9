/* SPDX-License-Identifier: MIT */
/*
 * A line of JSON, and where each value stands in it. Two lines of one device have the same keys
 * and many of the same values, so the next line is made by replacing those that have changed.
 */
#ifndef TEMPLATE_H
#define TEMPLATE_H

#include "format/row.h"

/* Starts zeroed. */
struct template {
	const struct device *device;
	struct buf text;

	bool reusable, has_body;
	struct dt_parts parts[HOLDERS];		/* those of the row that it was made from */
	struct slot *slots;
	size_t count, room;
	struct buf value;			/* for the text of a new value */
};

/* Empty it, to make a line of @row. The caller adds all but the values to @template->text. */
void template_start(struct template *template, const struct row *row);
void template_add_value(struct template *template, const struct row *row, const struct path *path);

/* Make the line that of @row. Returns false, and changes nothing, if @row needs other keys. */
bool template_update(struct template *template, const struct row *row);

void template_free(struct template *template);

#endif
