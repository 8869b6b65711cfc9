/* SPDX-License-Identifier: MIT */
/* A SoC's thermal zones. Nothing links a zone to a GPU, so they are matched by name. */
#ifndef SENSORS_THERMAL_H
#define SENSORS_THERMAL_H

#include "model/sample.h"

#define ZONES_LIMIT 16

struct zones {
	unsigned int numbers[ZONES_LIMIT];
	size_t count;
};

/* Find the zones that seem to be those of @dev, whose parent is at @dir. */
void zones_find(struct zones *zones, const struct device *dev,
		const struct drmtelem_sample *sample, const char *dir);

/* The temperature of the hottest zone in degrees Celsius, or NaN. This wakes no GPU. */
double zones_temperature(const struct zones *zones);

#endif
