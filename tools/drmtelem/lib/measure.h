/* SPDX-License-Identifier: MIT */
#ifndef DT_MEASURE_H
#define DT_MEASURE_H

#include <drmtelem.h>

/*
 * One query of a drmtelem_measure(), without its wait, so that many devices can be measured
 * over the same time. Returns 1 once that call would not wait, 0 before, or a negative errno.
 */
int dt_measure_step(struct drmtelem_device *dev);

#endif
