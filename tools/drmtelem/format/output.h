/* SPDX-License-Identifier: MIT */
/* Rows as a table, as JSON or as CSV. */
#ifndef OUTPUT_H
#define OUTPUT_H

#include "format/jsonline.h"
#include "format/table.h"
#include "format/view.h"
#include "model/event.h"

/* What the options ask for. */
struct output_style {
	enum format format;
	const char *fields;		/* the value of --fields, or NULL */
	bool no_header;
};

struct output {
	struct output_style style;
	const struct view_column *view;	/* NULL unless a table without --fields is printed */
	struct paths wanted;
	struct paths columns;		/* for a table or CSV: @wanted after paths_expand() */
	struct dt_parts planned[HOLDERS];
	struct dt_parts known[HOLDERS];	/* from output_note() */
	uint32_t view_known;		/* a bit for each column with a value in a planned row */
	bool started, noted;
	struct table table;
	struct jsonlines lines;		/* of output_row() */
	struct {
		struct paths paths;
		struct jsonlines lines;
	} events[EVENT_TYPES];		/* for output_event(), of the events that are not samples */
	struct buf text;
};

/*
 * The rows will have @fields. @view is for a table without --fields, and @flags
 * are for paths_parse(). Returns 0, or fail() for a bad --fields.
 */
int output_init(struct output *out, const struct output_style *style, const struct field *fields,
		const struct view_column *view, unsigned int flags);

/*
 * The columns of a table or CSV cannot change after the first output_row(). Call this
 * before then with each device's row, so that all its engines and regions get columns.
 */
void output_plan(struct output *out, struct row row);

/* Whether the field @name may be printed, so that it is worth finding out. */
bool output_wants(const struct output *out, const char *name);

/* Remember that the parts of @row exist, for output_hint(). It adds no columns. */
void output_note(struct output *out, struct row row);

/* For rows that are flushed one by one: make the columns wide enough for this one. */
void output_measure(struct output *out, struct row row);

void output_row(struct output *out, struct row row);

/* Add any pending table rows to @out->text. output_flush() then prints and empties it. */
void output_render(struct output *out);
void output_flush(struct output *out);
void output_free(struct output *out);

#endif
