/* SPDX-License-Identifier: MIT */
/* The names of the figures of "stat", and the rows that hold their values. */
#ifndef FIGURES_H
#define FIGURES_H

#include "cmd/stat/summary.h"
#include "format/output.h"

#define INPUTS_LIMIT 16

/* One device's summary in each input. It is NULL for an input that lacks the device. */
struct match {
	const struct summary *of[INPUTS_LIMIT];
};

/* The figures, and the same with the key "input" for a report on three or more inputs. */
extern const struct field stat_fields[], input_fields[];

/* Whether the figure is a frequency's share of the time. */
bool is_share(const struct field *field);

/* Put the figures that came after release 0.3 last, so that no column or line of CSV moves. */
void figures_keep_places(struct paths *paths);

/*
 * Fill in a row for each of the @n_inputs. All have the same parts, in the same order, and the
 * second is the first one's @second. They own their parts: end them with rows_free().
 */
void rows_make(struct row *rows, const struct match *match, size_t n_inputs, struct output *out);
void rows_free(struct row *rows, size_t n_inputs);

#endif
