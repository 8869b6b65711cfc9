/* SPDX-License-Identifier: MIT */
/* The text of "stat". */
#ifndef REPORT_H
#define REPORT_H

#include "cmd/stat/pick.h"

/* One device. */
struct entry {
	struct row row;
	struct figures figures;
};

/* Starts zeroed but for the options, and ends with report_free(). */
struct report {
	enum format format;
	bool no_header;
	bool compare;
	const char *names[2];	/* of the two inputs that are compared */
	const char *paths;	/* of --fields */

	struct picks picks;
	struct entry *entries;	/* of a grid, whose columns depend on all the devices */
	size_t count;
	struct buf text;
};

/* Returns 0, or fail() for bad @paths. */
int report_init(struct report *report);

/* Add one device. @second is NULL unless comparing, and then either may be. */
void report_add(struct report *report, const struct summary *first, const struct summary *second);

/* After the last device, complete @report->text. */
void report_end(struct report *report);
void report_free(struct report *report);

#endif
