/* SPDX-License-Identifier: MIT */
/* The text of "stat". */
#ifndef REPORT_H
#define REPORT_H

#include "field.h"
#include "summary.h"

struct report {
	enum format format;
	bool no_header;
	bool compare;
	const char *names[2];	/* of the two inputs that are compared */
	struct buf text;
};

/* Add one device. @second is NULL unless comparing, and then either may be. */
void report_add(struct report *report, const struct summary *first, const struct summary *second);

#endif
