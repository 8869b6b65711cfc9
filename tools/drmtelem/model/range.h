/* SPDX-License-Identifier: MIT */
/* --from and --to: a part of a recording's time axis, chosen by time or by mark. */
#ifndef RANGE_H
#define RANGE_H

#include "model/event.h"

struct bound {
	const char *text;		/* as the user gave it; NULL if there is no bound */
	const char *mark;		/* the mark that is still awaited, or NULL */
	int64_t ns;			/* on the axis, once @mark is NULL */
};

/* Starts zeroed, which is the whole recording. Each recording needs its own copy. */
struct range {
	struct bound from, to;
	int64_t last_ns;		/* the end of the recording so far */
	char marks[256];		/* the first names, for a message */
};

/* @text is a duration, a mark's name, or "mark:" and a name. It is not copied. 0 or fail(). */
int bound_parse(struct bound *bound, const char *text);

/* Give it every event, in order. Returns whether some of @event lies within the range. */
bool range_feed(struct range *range, const struct event *event);

/* The range's ends as far as they are known: an open one is the lowest or highest int64_t. */
int64_t range_from(const struct range *range);
int64_t range_to(const struct range *range);

/* After the last event: 0, or fail() if a mark never came or the range is outside the file. */
int range_check(const struct range *range, const char *path);

#endif
