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

	bool reusable;				/* false for a comparison of two rows */
	bool has_body;
	struct dt_parts parts[HOLDERS];		/* those of the row that it was made from */
	struct slot *slots;
	size_t count, room;
	struct buf value;			/* for the text of a new value */
};

/*
 * Start a new line for @row. The caller then appends the keys and punctuation to
 * @template->text, and calls template_add_value() for each value.
 */
void template_start(struct template *template, const struct row *row);
void template_add_value(struct template *template, const struct row *row, const struct path *path);

/* Put @row's values into the line. Returns false, and changes nothing, if @row has other keys. */
bool template_update(struct template *template, const struct row *row);

void template_free(struct template *template);

#endif
