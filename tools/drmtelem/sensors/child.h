/* SPDX-License-Identifier: MIT */
/*
 * Reads a device's hwmon in a child process, because the read of a hung GPU may never return.
 * A thread would not do: while it is in an uninterruptible sleep, its process cannot exit.
 * A device has one child at most. Children outlast a source, so that "serve" does not add
 * another for a hung GPU at each scrape.
 */
#ifndef SENSORS_CHILD_H
#define SENSORS_CHILD_H

#include "model/sample.h"

struct sensor_values {
	double celsius, watts;		/* NaN if unknown */
	uint64_t read_ns;		/* from now_ns() */
};

/* Start a child that calls @read_values, unless @dev has one. Returns whether it has one now. */
bool child_start(const struct device *dev, struct sensor_values (*read_values)(const void *arg),
		 const void *arg);

/* Wait until @dev's child is @patience_ns old. Returns true, once, if it has a result. */
bool child_collect(const struct device *dev, uint64_t patience_ns, struct sensor_values *values);

#endif
