/* SPDX-License-Identifier: MIT */
/* A graph of a series over time, with the present at its right edge. */
#ifndef GRAPH_H
#define GRAPH_H

#include "cmd/top/gpu.h"
#include "cmd/top/paint.h"

struct graph {
	const struct series *values;
	const struct series *limit, *asleep;	/* either may be NULL */
	double most;
	enum style style;			/* STYLE_HEAT is a gradient */
};

void graph_draw(const struct graph *graph, struct rect rect);

/* The highest of the last @width points, or 0. */
double graph_peak(const struct series *series, int width);

#endif
