/* SPDX-License-Identifier: MIT */
/* A group of counter tracks, which the viewer shows under one heading. */
#ifndef GROUP_H
#define GROUP_H

#include "base/buf.h"
#include "model/sample.h"

/* What a track shows. The viewer lists the tracks of a group in this order. */
enum kind {
	KIND_LOAD,
	KIND_ENGINE_LOAD,
	KIND_FREQUENCY,
	KIND_FREQUENCY_LIMIT,
	KIND_SUSPENDED,
	KIND_USED,
	KIND_TEMPERATURE,
	KIND_POWER,
	KINDS
};

#define ONLY(kind)	(1U << (kind))
#define ALL_KINDS	(ONLY(KINDS) - 1)

/* A track cannot have a gap. Without this value, the last known one would seem to continue. */
#define NOT_KNOWN	(-1)

struct track {
	enum kind kind;
	char part[DT_NAME_SIZE];	/* an engine, a region, a CPU, or "" */
	uint64_t uuid, at_ns;
	double value;			/* the last, which holds from @at_ns on */
};

struct group {
	struct buf *out;
	uint64_t uuid;
	char *prefix;			/* starts the name of each track */
	char *key;			/* tells its tracks from others with the same names */
	unsigned int run;		/* how often the timestamps have gone backwards */
	struct track *at;
	size_t count, next;
};

/* Add the heading of a group within @parent, or at the top if that is 0. Returns its uuid. */
uint64_t group_heading(struct buf *out, uint64_t parent, const char *name, const char *details);
uint64_t group_device_heading(struct buf *out, const struct device *dev);

/* Add a track of named events. Returns its uuid. */
uint64_t group_event_track(struct buf *out, uint64_t parent, const char *name, unsigned int run);

/* Start @group, which is zeroed or closed, under the heading @uuid. The strings are copied. */
void group_open(struct group *group, struct buf *out, uint64_t uuid, const char *prefix,
		const char *key, unsigned int run);
void group_close(struct group *group);

/* The track has @value from @at_ns on. It is created if need be. NaN changes nothing. */
void group_put(struct group *group, enum kind kind, const char *part, uint64_t at_ns, double value);

/* Put each region's use. */
void group_put_regions(struct group *group, const struct dt_parts *regions, uint64_t at_ns);

/* The tracks of the kinds in @mask become NOT_KNOWN, unless they have a value from @at_ns on. */
void group_expire(struct group *group, unsigned int mask, uint64_t at_ns);

bool group_has(const struct group *group, enum kind kind);

/* @number as the value of a track: NaN if it is UNKNOWN. */
double track_value(uint64_t number);

#endif
