/* SPDX-License-Identifier: MIT */
/* Rows as a table, as JSON or as CSV. */
#ifndef OUTPUT_H
#define OUTPUT_H

#include "format/paths.h"
#include "format/table.h"
#include "format/view.h"

/* What the options ask for. */
struct output_style {
	enum format format;
	const char *fields;		/* the value of --fields, or NULL */
	bool no_header;
};

struct output {
	struct output_style style;
	const struct view_column *view;	/* NULL unless it is in use */
	struct paths wanted;
	struct paths columns;		/* of a table or CSV: @wanted, with each part named */
	struct dt_parts planned[HOLDERS];
	struct dt_parts known[HOLDERS];	/* from output_note() */
	bool started, noted;
	struct table table;
	struct buf text;
};

/*
 * The rows will have @fields. @view is for a table without --fields, and @flags
 * are for paths_parse(). Returns 0, or fail() for a bad --fields.
 */
int output_init(struct output *out, const struct output_style *style, const struct field *fields,
		const struct view_column *view, unsigned int flags);

/*
 * The first row fixes the columns of a table or CSV. So before it, give each
 * device's row here, and all of its engines and regions will get columns.
 */
void output_plan(struct output *out, struct row row);

/* Remember that the parts of @row exist, for output_hint(). It adds no columns. */
void output_note(struct output *out, struct row row);

/* For rows that are flushed one by one: make the columns wide enough for this one. */
void output_measure(struct output *out, struct row row);

void output_row(struct output *out, struct row row);

/* Complete @out->text with the rows so far. output_flush() also prints it, and empties it. */
void output_render(struct output *out);
void output_flush(struct output *out);
void output_free(struct output *out);

#endif
