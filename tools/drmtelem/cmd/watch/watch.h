/* SPDX-License-Identifier: MIT */
/* The two halves of "watch". Each prints to @out until its input ends, and dies on an error. */
#ifndef WATCH_H
#define WATCH_H

#include "format/event.h"

struct request {
	uint64_t count;			/* of lines for each device; UINT64_MAX for no limit */
	uint64_t duration_ns, interval_ns;	/* 0 if not given */
	const char *input;
	enum event_type type;		/* of the rows */
	bool only_type;			/* --type was given */
};

void watch_live(const struct request *request, struct output *out);
void watch_recording(const struct request *request, struct output *out);

#endif
