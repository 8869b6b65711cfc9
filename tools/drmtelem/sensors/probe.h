/* SPDX-License-Identifier: MIT */
/*
 * Reads a device's hwmon in a child process, because the read of a hung GPU may never return.
 * A device has one child at most, which stays for its next read. Children outlast a source, so
 * that "serve" does not add another for a hung GPU at each scrape.
 */
#ifndef SENSORS_PROBE_H
#define SENSORS_PROBE_H

#include "model/sample.h"

#define PROBE_PATH_SIZE 256

struct probe_request {
	char name[DT_NAME_SIZE];	/* the device's */
	char dir[PROBE_PATH_SIZE], hwmon[PROBE_PATH_SIZE];
	bool paths_are_new;
	bool cannot_sleep;		/* if false, the child finds out when it needs to */
	uint64_t recent_until_ns;	/* until then, its last work counts as recent */
	bool has_watts;			/* hwmon's power is in hwmon's unit */
};

struct sensor_values {
	double celsius, watts;		/* NaN if unknown */
	uint64_t read_ns;		/* from now_ns() */
	bool was_asleep;		/* so it was not read */
};

/*
 * Start a read, unless one of that device is under way. Returns whether there is one now.
 * Clears @request->paths_are_new once the child has been told.
 */
bool probe_start(struct probe_request *request);

/* Wait until the read of @dev is @patience_ns old. Returns true, once, if it has a result. */
bool probe_collect(const struct device *dev, uint64_t patience_ns, struct sensor_values *values);

#endif
