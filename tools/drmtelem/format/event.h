/* SPDX-License-Identifier: MIT */
/* Prints the events and query answers of a source. */
#ifndef EVENT_H
#define EVENT_H

#include "format/output.h"
#include "model/source.h"

/* Its fields are those of event_fields(). */
struct row row_of_event(const struct event *event);

/*
 * A sample becomes a row. With JSON, any other event becomes a line too. In the other formats,
 * a context is left out and the rest become warnings.
 */
void output_event(struct output *out, const struct event *event);

/*
 * Warn if --fields names a part that is neither in a device's answer nor in a row
 * that output_note() has had. With no answer and no such row, it says nothing.
 */
void output_hint(struct output *out, const struct source *src);

/* Print a row of @type for each device that has answered. Returns their number. */
size_t output_answers(struct output *out, const struct source *src, const char *type);

#endif
