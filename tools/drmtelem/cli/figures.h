/* SPDX-License-Identifier: MIT */
/* The named figures of one summary, or of two side by side: what every format prints. */
#ifndef FIGURES_H
#define FIGURES_H

#include "summary.h"

enum unit {
	UNIT_COUNT,
	UNIT_PERCENT,
	UNIT_NS,
	UNIT_HZ,
	UNIT_CYCLES,
	UNIT_BYTES,
};

enum figure_group {
	GROUP_DEVICE,
	GROUP_FREQUENCIES,
	GROUP_ENGINES,
	GROUP_REGIONS,
	GROUPS
};

enum side {
	FIRST,
	SECOND,
	DIFFERENCE,
	SIDES
};

struct figure {
	enum figure_group group;
	char part[NAME_SIZE];		/* a name, or a frequency in hertz */
	const char *key;		/* in JSON and CSV, and so for ever */
	const char *label;
	enum unit unit;
	double value[SIDES];		/* NaN if unknown */
};

struct figures {
	struct figure *at;		/* by group, then by part; the caller frees it */
	size_t count;
};

/* Either summary may be NULL. */
struct figures figures_of(const struct summary *first, const struct summary *second);

#endif
