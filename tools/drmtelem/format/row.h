/* SPDX-License-Identifier: MIT */
/*
 * A row is one line of output, and a path names a value in it. A part is an engine, a region
 * or a frequency, and a group is all the parts of one kind.
 */
#ifndef ROW_H
#define ROW_H

#include "base/buf.h"
#include "model/field.h"

enum format {
	FORMAT_TABLE,
	FORMAT_JSON,
	FORMAT_CSV,
};

/* A comparison has each figure three times: for each recording, and as their difference. */
enum side {
	SIDE_NONE,
	SIDE_FIRST,
	SIDE_SECOND,
	SIDE_DIFFERENCE,
	SIDES
};

extern const char *const side_names[SIDES];

/* A row does not own the memory that it points to, including that of @parts. */
struct row {
	const char *type;
	const struct device *device;
	const void *body;		/* if it is NULL, its fields are unknown */
	struct dt_parts parts[HOLDERS];
	const struct row *second;	/* what it is compared with */
};

/* [SIDE.][GROUP.PART.]FIELD */
struct path {
	const struct field *field;
	enum side side;
	char part[DT_NAME_SIZE];	/* in a group, empty stands for every part */
	bool named;			/* --fields has the field, not just a group or side */
	size_t item;			/* with PATHS_BY_ITEM: its index in the --fields list */
};

struct value {
	enum unit unit;
	const char *text;	/* of UNIT_TEXT and UNIT_BUSY_SOURCE */
	uint64_t number;	/* UNKNOWN if absent, for text too; see unit_decimals() */
	int sign;		/* -1 if it is negative, 1 for a positive difference, or else 0 */
};

/* A value's @number is in tenths if this is 1, in hundredths if it is 2, and so on. */
unsigned int unit_decimals(enum unit unit);

struct row row_of_sample(const struct device *dev, const struct drmtelem_sample *sample);

/* The struct that holds the values of @holder, or for a group its first part. It may be NULL. */
static inline const void *row_holder(const struct row *row, enum holder holder)
{
	if (holder == IN_TYPE)
		return &row->type;
	if (holder == IN_DEVICE)
		return row->device;
	return holder == IN_BODY ? row->body : row->parts[holder].at;
}

/* The address of the value, or NULL if the row lacks the body or part that holds it. */
const void *row_locate(const struct row *row, const struct path *path);

/* The value at the address @at, which may be NULL. */
struct value value_at(const void *at, enum unit unit);
struct value row_value(const struct row *row, const struct path *path);

/* The same number, unrounded; NaN if it is absent. */
double row_real(const struct row *row, const struct path *path);

/* value_print() adds the exact value. value_print_rounded() rounds it and adds its unit. */
void value_print(struct buf *buf, struct value value, enum format format);
void value_print_rounded(struct buf *buf, struct value value);

#endif
