/* SPDX-License-Identifier: MIT */
/* The named figures of one summary, or of two side by side: what every format prints. */
#ifndef FIGURES_H
#define FIGURES_H

#include "base/buf.h"
#include "cmd/stat/summary.h"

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

extern const char *const group_keys[GROUPS], *const side_keys[SIDES];

struct figure {
	enum figure_group group;
	char part[NAME_SIZE];		/* a name, or a frequency in hertz */
	const char *key;		/* in JSON and CSV, and so for ever */
	const char *label;
	enum unit unit;
	double value[SIDES];		/* NaN if unknown */
};

struct figures {
	struct figure *at;		/* a part's are together; the caller frees it */
	size_t count;
};

/* Either summary may be NULL. */
struct figures figures_of(const struct summary *first, const struct summary *second);

/* Add unknown figures for @part, unless it has some. */
void figures_need(struct figures *figures, enum figure_group group, const char *part);

/* The keys in @group; NULL past the last. */
const char *figure_key(enum figure_group group, size_t index);
void figure_path(struct buf *out, enum figure_group group, const char *part, const char *key);

/* The size of a known value, in the smallest step that is printed of it. */
uint64_t figure_steps(const struct figure *figure, enum side side);

/* Add a value, unrounded. */
void figure_print(struct buf *out, const struct figure *figure, enum side side,
		  const char *unknown);

#endif
