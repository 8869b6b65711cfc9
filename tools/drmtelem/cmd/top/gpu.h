/* SPDX-License-Identifier: MIT */
/* What top remembers of a device, in a fixed amount of memory. */
#ifndef GPU_H
#define GPU_H

#include "model/source.h"

#define HISTORY		512
#define LINGER_NS	(10 * NS_PER_S)		/* an unplugged device stays listed */

/* A ring with a point for each update. Unknown is NaN. */
struct series {
	float at[HISTORY];
	size_t count;
};

struct gpu {
	struct device *dev;
	struct drmtelem_sample now;		/* its window spans the last update */
	bool present;
	bool current;				/* false if the last update had no figures */
	double temperature_celsius, power_watts;

	struct series load, freq, asleep;
	struct series seconds;		/* the time that each point covers */
	struct series limit;		/* known only while it throttles */
	struct series *regions;		/* one for each of @now's */
};

/* The point of @age updates ago, or NaN. */
double series_at(const struct series *series, size_t age);

struct gpu *gpu_new(struct device *dev);
struct gpu *gpu_copy(const struct gpu *gpu);
void gpu_free(struct gpu *gpu);

/* Make @sample the present one, and add a point that covers @span_ns. NULL adds a gap. */
void gpu_add(struct gpu *gpu, const struct drmtelem_sample *sample, uint64_t span_ns);

#endif
