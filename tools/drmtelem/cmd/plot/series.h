/* SPDX-License-Identifier: MIT */
/*
 * One quantity over time, in bounded memory. It starts with a step for each window. When there
 * are too many, neighbours are merged into steps that keep their mean, minimum and maximum.
 */
#ifndef SERIES_H
#define SERIES_H

#include "base/util.h"

struct step {
	int64_t start_ns, end_ns;
	double known_ns;		/* its length, less the gaps that were merged into it */
	double mean, min, max;
};

/* Starts zeroed. The steps are in order, and do not overlap. */
struct series {
	struct step *at;
	size_t count;
	int64_t grain_ns;		/* shorter steps are merged */
	double min, max;		/* of all steps */
};

/* Times are not negative. A NaN leaves a gap. Time that already has a value keeps it. */
void series_add(struct series *series, int64_t start_ns, int64_t end_ns, double value);

/* Drop what follows @end_ns, and merge steps that are shorter than @grain_ns. */
void series_finish(struct series *series, int64_t end_ns, int64_t grain_ns);

#endif
