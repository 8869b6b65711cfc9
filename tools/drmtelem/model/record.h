/* SPDX-License-Identifier: MIT */
/* The meaning of one line of a recording. */
#ifndef RECORD_H
#define RECORD_H

#include <json.h>

#include "model/source.h"

/* Of a device's engines, and of its regions. */
#define PARTS_LIMIT 256

/* Of the names of a device, which are kept and printed many times over. */
#define TEXT_LIMIT 1024

/* Starts zeroed, and ends with dt_sample_release(&record->sample). */
struct record {
	enum event_type type;
	struct device device;		/* its strings belong to the JSON object */
	struct drmtelem_sample sample;
	uint64_t count, time_ns;
	bool misspelt;			/* it was skipped, though it looks like a sample */

	char minute[18];		/* the last "time" up to its seconds, and its value */
	uint64_t minute_ns;
};

/* Returns 1, 0 for a type of line that is to be skipped, or fail(). */
int record_read(struct record *record, struct json_object *line);

#endif
