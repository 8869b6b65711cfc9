/* SPDX-License-Identifier: MIT */
/* The units and ranges of the axes. gnuplot draws them. */
#ifndef AXES_H
#define AXES_H

#include "cmd/plot/layout.h"

struct axis_unit {
	const char *name;
	double size;			/* in nanoseconds, hertz, bytes and so on */
};

struct axis {
	struct axis_unit unit;
	double low, high, tick;		/* in that unit */
};

struct axis_unit time_unit(int64_t length_ns);
struct axis value_axis(const struct panel *panel);

#endif
