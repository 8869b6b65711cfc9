/* SPDX-License-Identifier: MIT */
/* The running total of a figure over time. Two of them give its mean between their times. */
#ifndef TALLY_H
#define TALLY_H

#include <math.h>

#include "base/util.h"

/* Starts zeroed. */
struct tally {
	double sum;		/* of each value times its duration */
	int64_t known_ns;	/* the time that had a value */
	float value;		/* the last one, or NaN */
	bool listed;		/* for an engine: the last window had it */
};

static inline void tally_add(struct tally *tally, double value, int64_t ns)
{
	tally->value = (float)value;
	if (isnan(value))
		return;
	tally->sum += tally->value * (double)ns;
	tally->known_ns += ns;
}

/* Take back the last @ns of the last value. */
static inline void tally_rewind(struct tally *tally, int64_t ns)
{
	tally_add(tally, tally->value, -ns);
}

/* NaN unless the value was known for @least_ns. With no time between the two, the last value. */
static inline double tally_mean(const struct tally *now, const struct tally *then, int64_t least_ns)
{
	int64_t known_ns = now->known_ns - then->known_ns;
	double mean;

	if (known_ns < least_ns)
		return NAN;
	if (!known_ns)
		return now->value;
	mean = (now->sum - then->sum) / (double)known_ns;
	/* Rounding must not make an idle time look busy, or negative. */
	return mean < 0.000001 ? 0 : mean;
}

#endif
