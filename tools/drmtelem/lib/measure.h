/* SPDX-License-Identifier: MIT */
#ifndef DT_MEASURE_H
#define DT_MEASURE_H

#include <drmtelem.h>

/*
 * Start what the next drmtelem_measure() will finish, so that many devices can be measured
 * over the same time. It does not wait. Returns 1 if no wait is needed, 0 or a negative errno.
 */
int dt_measure_step(struct drmtelem_device *dev);

#endif
