/* SPDX-License-Identifier: MIT */
/* The text of "stat". */
#ifndef REPORT_H
#define REPORT_H

#include "cmd/stat/figures.h"

struct report {
	struct output out;
	const char *const *inputs;	/* their names; not used if there is only one */
	size_t n_inputs;		/* 1 for a command */
};

/* As output_init(). End it with output_free(). */
int report_init(struct report *report, const struct output_style *style, const char *const *inputs,
		size_t n_inputs);

/* Complete @report->out.text. */
void report_print(struct report *report, const struct match *matches, size_t count);

#endif
