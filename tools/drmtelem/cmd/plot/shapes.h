/* SPDX-License-Identifier: MIT */
/* A series as lines of gnuplot data, one point on each. */
#ifndef SHAPES_H
#define SHAPES_H

#include "base/buf.h"
#include "cmd/plot/series.h"

/* How times and values become the numbers on the axes. */
struct scale {
	int64_t origin_ns, end_ns;	/* 0 on the time axis, and its right end */
	int64_t grain_ns;		/* two pixels */
	double unit_ns, unit;
};

double scale_time(const struct scale *scale, int64_t ns);

/* For "with lines": the means, as steps. */
void shape_steps(struct buf *out, const struct scale *scale, const struct series *series);

/* The rest are polygons, for "with filledcurves closed". */

/* From the minimum to the maximum, where they differ. */
void shape_range(struct buf *out, const struct scale *scale, const struct series *series);

/* A bar from @base up: as high as the mean, or with @peaks as the maximum. */
void shape_bar(struct buf *out, const struct scale *scale, const struct series *series,
	       double base, bool peaks);

/* From @low to @high, where a share of time is about 1 for @least_ns or more. */
void shape_shade(struct buf *out, const struct scale *scale, const struct series *series,
		 int64_t least_ns, double low, double high);

#endif
