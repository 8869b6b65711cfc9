/* SPDX-License-Identifier: MIT */
/* Totals and means that leave out what is unknown. */
#ifndef SUMS_H
#define SUMS_H

#include <math.h>

#include "base/util.h"

/* A total stops at the largest known number: it neither wraps nor becomes unknown. */
static inline void add_known(uint64_t *total, uint64_t step)
{
	if (step != UNKNOWN)
		*total = step + min_u64(*total == UNKNOWN ? 0 : *total, UNKNOWN - 1 - step);
}

/* A mean that is weighted by time. Starts zeroed. */
struct mean {
	double sum, time_ns;
};

static inline void mean_add(struct mean *mean, double value, uint64_t time_ns)
{
	if (isnan(value))
		return;
	mean->sum += value * (double)time_ns;
	mean->time_ns += (double)time_ns;
}

static inline double mean_value(const struct mean *mean)
{
	return mean->time_ns > 0 ? mean->sum / mean->time_ns : NAN;
}

#endif
