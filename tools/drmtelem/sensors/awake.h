/* SPDX-License-Identifier: MIT */
/*
 * When hwmon may be read. A read resumes some GPUs, and restarts the delay after which they
 * suspend. That does no harm if the device cannot suspend, or if work has only just restarted
 * the delay anyway. None of these functions wakes a device. @dir is the parent's, in sysfs.
 */
#ifndef SENSORS_AWAKE_H
#define SENSORS_AWAKE_H

#include "model/sample.h"

/* Whether runtime PM is off for the device, or a display keeps it awake. */
bool cannot_sleep(const char *dir);

/* Whether runtime PM has the device awake at this moment. */
bool is_awake(const char *dir);

/* Whether @sample has work, and did not end in a sleep. An unknown load is no work. */
bool shows_work(const struct drmtelem_sample *sample);

/* The same, and the work is certain to have ended under 250 ms ago. */
bool shows_recent_work(const struct drmtelem_sample *sample);

/* Ask the kernel for a new window, and judge that by shows_recent_work(). Blocks for periods. */
bool measures_recent_work(const struct device *dev);

#endif
