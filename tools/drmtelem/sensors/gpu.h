/* SPDX-License-Identifier: MIT */
/* A live device's temperature and power, read so that an idle device still goes to sleep. */
#ifndef SENSORS_GPU_H
#define SENSORS_GPU_H

#include "model/source.h"

/*
 * Update @dev->temperature_celsius and @dev->power_watts. Call this with each live sample,
 * those of a sleep too. It reads the sensors about once a second, and is cheap otherwise.
 * A slow read goes on in a child process, and a later call picks up its result.
 */
void sensors_read(struct device *dev, const struct drmtelem_sample *sample);

/* The same for each device's @answer, for a command that prints once. Waits up to a second. */
void sensors_read_answers(const struct source *src);

#endif
