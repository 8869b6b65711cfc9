/* SPDX-License-Identifier: MIT */
/* A field is a named value in a struct. Tables of them drive all output, and reading it back. */
#ifndef FIELD_H
#define FIELD_H

#include "model/sample.h"

enum unit {
	UNIT_TEXT,		/* a char *, or NULL */

	UNIT_BUSY_SOURCE,	/* these are uint64_t, but are not printed as numbers */
	UNIT_FLAG,
	UNIT_TIME,

	UNIT_COUNT,		/* these are uint64_t, and UNKNOWN if absent */
	UNIT_NS,
	UNIT_HZ,
	UNIT_BYTES,
	UNIT_CYCLES,

	UNIT_PERCENT,		/* these are double, and NaN if absent */
	UNIT_MEAN_HZ,
	UNIT_CELSIUS,
	UNIT_WATTS,
};

/* The struct that holds a field's value. */
enum holder {
	IN_TYPE,		/* none: the value is the type of the line */
	IN_DEVICE,
	IN_BODY,		/* what the line is about: a sample, a client, a summary */

	IN_FREQUENCY,		/* each of these groups has a struct dt_part for each name */
	IN_ENGINE,
	IN_REGION,
	IN_CPU,
	HOLDERS
};

struct field {
	const char *name;
	enum holder holder;
	size_t offset;
	enum unit unit;
	const char *label;	/* for people: a line of "stat", or a metric's help */
	const char *metric;	/* its name for Prometheus, or NULL */
	unsigned int rank;	/* a scrape has the metrics in this order, from 1 */
};

/* The entries of a table, which ends with {}. The arguments after the member start with a unit. */
#define FIELD(key, in, type, member, ...) \
	{ .name = (key), .holder = (in), .offset = offsetof(struct type, member), \
	  .unit = __VA_ARGS__ }
#define DEVICE_FIELD(member, ...) FIELD(#member, IN_DEVICE, device, member, __VA_ARGS__)
#define ENGINE_FIELD(member, ...) FIELD(#member, IN_ENGINE, dt_part, member, __VA_ARGS__)
#define REGION_FIELD(member, ...) FIELD(#member, IN_REGION, dt_part, member, __VA_ARGS__)

/* Every table starts with these. */
#define NAME_FIELDS \
	[0] = { .name = "type" }, \
	[1] = FIELD("device", IN_DEVICE, device, name, UNIT_TEXT), \
	[2] = DEVICE_FIELD(bus_id, UNIT_TEXT), \
	[3] = DEVICE_FIELD(driver, UNIT_TEXT)

/* The fields of a sample's line, in the order in which they are printed. */
extern const struct field sample_fields[];

/* "engines", for example; NULL for a holder that is not a group. */
extern const char *const group_names[HOLDERS];

#endif
