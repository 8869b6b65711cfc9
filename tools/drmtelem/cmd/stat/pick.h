/* SPDX-License-Identifier: MIT */
/* The --fields of "stat": paths into its JSON. */
#ifndef PICK_H
#define PICK_H

#include "cmd/stat/figures.h"
#include "format/field.h"

struct pick {
	const struct field *field;	/* a name of the line or the device; or else figures: */
	enum side side;
	enum figure_group group;
	char part[NAME_SIZE];		/* empty: each that there is */
	const char *key;		/* NULL: each of the group's */
};

/* Starts zeroed; the caller frees @at. */
struct picks {
	struct pick *at;
	size_t count;
};

/* Add a pick, unless it is there. */
void picks_add(struct picks *picks, const struct pick *pick);

/* Add those that a list of JSON paths names, or all for NULL. Returns 0 or fail(). */
int picks_parse(struct picks *picks, const char *paths, bool compare);

bool pick_covers(const struct pick *pick, enum side side, const struct figure *figure);

#endif
