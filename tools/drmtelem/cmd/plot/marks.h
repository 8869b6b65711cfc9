/* SPDX-License-Identifier: MIT */
/*
 * A recording's marks, in bounded memory. Where they are too dense to keep or to label, those
 * with rare names win, so one "boss" shows among thousands of "frame 1", "frame 2" and so on.
 */
#ifndef MARKS_H
#define MARKS_H

#include "base/util.h"

#define MARKS_LIMIT	2048
#define MARK_KINDS	1021
#define MARK_ROWS	3		/* of labels */
#define MARK_CHARS	32		/* in a label */

struct mark {
	int64_t ns;
	char *name;
	unsigned int kind;		/* a hash of the name without its digits */

	/* From marks_label(). */
	int row;			/* -1 if there is no room for a label */
	bool leftward;			/* the label ends at the mark */
	double left, right;		/* the label's ends, in characters */
};

/* Starts zeroed. */
struct marks {
	struct mark at[MARKS_LIMIT];
	size_t count;
	int64_t grain_ns;		/* thinning keeps one mark in each span this long */
	uint64_t total, of_kind[MARK_KINDS];	/* these count the dropped marks too */
	int rows;			/* these two are from marks_label() */
	size_t labelled;
};

void marks_add(struct marks *marks, int64_t ns, const char *name);
void marks_free(struct marks *marks);

/* Place labels that do not overlap, on an axis that is @chars characters wide. */
void marks_label(struct marks *marks, int64_t from_ns, int64_t to_ns, double chars);

#endif
