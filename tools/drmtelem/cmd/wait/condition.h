/* SPDX-License-Identifier: MIT */
/* What "wait" waits for. */
#ifndef CONDITION_H
#define CONDITION_H

#include "model/sample.h"

enum condition_kind {
	LOAD_ABOVE,
	LOAD_BELOW,
	USED_ABOVE,
	FREE_ABOVE,
	SUSPENDED,
};

struct condition {
	enum condition_kind kind;
	char region[DT_NAME_SIZE];		/* empty unless it is about memory */
	double percent;			/* NaN if @bytes is the threshold */
	uint64_t bytes;
	const char *text;		/* REGION=SIZE, as the user wrote it */
};

/* What is known of a device at present. */
struct facts {
	const struct drmtelem_sample *sample;	/* the newest sample */
	double load_percent;		/* the latest usable load, or NaN */
	bool asleep;			/* it has slept for over half a period */
};

/* Read REGION=SIZE or REGION=N%. Returns 0 or -1. */
int condition_parse_memory(struct condition *condition, const char *text);

/* Returns 0 if @dev reports all that @condition needs, or else fail() with what it lacks. */
int condition_check(const struct condition *condition, const struct device *dev,
		    const struct drmtelem_sample *sample);

/* fail() if the region, as in @dev->answer, is too small for @condition ever to hold. */
int condition_check_size(const struct condition *condition, const struct device *dev);

bool condition_holds(const struct condition *condition, const struct facts *facts);

#endif
