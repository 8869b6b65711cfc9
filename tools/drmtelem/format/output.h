/* SPDX-License-Identifier: MIT */
/* Devices, samples and events on stdout, in the format that the options ask for. */
#ifndef OUTPUT_H
#define OUTPUT_H

#include "cmd/option.h"
#include "format/view.h"
#include "model/source.h"

enum {
	OPT_CSV = 0x100,
	OPT_FIELDS,
	OPT_NO_HEADER,
};

#define OPTION_JSON	{ "json", no_argument, NULL, 'J' }
#define OPTION_CSV	{ "csv", no_argument, NULL, OPT_CSV }
#define OPTION_FIELDS	{ "fields", required_argument, NULL, OPT_FIELDS }
#define OPTION_NO_HEADER { "no-header", no_argument, NULL, OPT_NO_HEADER }
#define HELP_OUTPUT \
	"  -J, --json            one JSON object a line\n" \
	"      --csv             comma-separated values\n" \
	"      --fields LIST     only these JSON paths, unrounded, with commas between them\n" \
	"      --no-header       no line of column names\n"

/* Starts zeroed. */
struct output {
	/* From output_option(). */
	enum format format;
	const char *paths;
	bool no_header;

	enum line line;
	const struct view_column *view;	/* NULL unless it is in use */
	struct columns wanted;
	struct columns columns;		/* for a table or CSV: with each part named */
	struct sample parts;		/* each engine and region that was planned for */
	bool started;
	struct table table;
	struct buf text;
};

/* Take one of the four options above; any other is ignored. */
void output_option(struct output *out, int opt);

/* After the options. A bad --fields is fatal. */
void output_init(struct output *out, enum line line, const struct view_column *view);

/*
 * The first row fixes the columns of a table or CSV. Before it, give each
 * device's sample here, so that its engines and regions get some.
 */
void output_plan(struct output *out, const struct sample *sample);

/* For rows that are flushed one by one: make the columns wide enough for this one. */
void output_measure(struct output *out, const struct device *dev, const struct sample *sample);

void output_row(struct output *out, const struct device *dev, const struct sample *sample);

/* A row for a sample. Other events are a line of JSON, or else go to stderr. */
void output_event(struct output *out, const struct event *event);

/* Print the rows so far. */
void output_flush(struct output *out);
void output_free(struct output *out);

#endif
