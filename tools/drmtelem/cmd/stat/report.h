/* SPDX-License-Identifier: MIT */
/* The text of "stat". */
#ifndef REPORT_H
#define REPORT_H

#include "cmd/stat/summary.h"
#include "format/output.h"

/* One device's summary in each input. Only a comparison has two, of which one may be NULL. */
struct pair {
	const struct summary *of[2];
};

/* As output_init(). */
int report_init(struct output *out, const struct output_style *style, bool compare);

/* Complete @out->text. @inputs has the two names of a comparison, and is NULL otherwise. */
void report_print(struct output *out, const struct pair *pairs, size_t count,
		  const char *const *inputs);

#endif
