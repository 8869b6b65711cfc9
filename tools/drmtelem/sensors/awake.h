/* SPDX-License-Identifier: MIT */
/*
 * When hwmon may be read. A read resumes some GPUs, and restarts the delay after which they
 * suspend. That does no harm if the device cannot suspend, or if work has only just restarted
 * the delay anyway. None of these functions wakes a device. @dir is the parent's, in sysfs.
 */
#ifndef SENSORS_AWAKE_H
#define SENSORS_AWAKE_H

#include "model/sample.h"
#include "sensors/kept.h"

/* Whether runtime PM is off for the device, or a display keeps it awake. */
bool cannot_sleep(const char *dir);

/* Whether runtime PM has the device awake at this moment. The second keeps the file open. */
bool is_awake(const char *dir);
bool is_awake_by(struct kept_file *status, const char *dir);

/* Whether @sample has work, and did not end in a sleep. An unknown load is no work. */
bool shows_work(const struct drmtelem_sample *sample);

/* The time until which that work is certain to have ended under 250 ms ago; 0 if it is past. */
uint64_t work_recent_until(const struct drmtelem_sample *sample);

/* Ask the kernel whether a new window of the device @name has such work. Blocks for periods. */
bool measures_recent_work(const char *name);

#endif
