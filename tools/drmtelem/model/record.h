/* SPDX-License-Identifier: MIT */
/* Turning one JSON object of a recording into a sample or another event. */
#ifndef RECORD_H
#define RECORD_H

#include <json.h>

#include "model/source.h"

/* Zero it before the first use, and call record_release() after the last. */
struct record {
	enum event_type type;
	struct device device;		/* its name is NULL if the line has no device */
	struct drmtelem_sample sample;
	struct context context;		/* its strings and the device's belong to the JSON object */
	uint64_t count, time_ns;
	bool past_limit;		/* record_read() failed on a limit, not on damage */

	char minute[18];		/* a cache: the last "time" without its seconds */
	uint64_t minute_ns;
};

/* Returns 1, 0 for a type of line that holds no known event, or fail(). */
int record_read(struct record *record, struct json_object *line);
void record_release(struct record *record);

#endif
