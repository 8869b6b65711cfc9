/* SPDX-License-Identifier: MIT */
/* What top remembers of a device, in a fixed amount of memory. */
#ifndef GPU_H
#define GPU_H

#include "model/source.h"

#define HISTORY 512

/* A ring with a point for each update. Unknown is NaN. */
struct series {
	float at[HISTORY];
	size_t count;
};

struct gpu {
	struct device *dev;
	struct drmtelem_sample now;		/* its window spans the last update */
	struct drmtelem_sample answer;		/* as the kernel last gave it */
	bool has_answer;
	uint64_t seen_ns;

	struct series load, freq, asleep;
	struct series limit;		/* known only while it throttles */
	struct series *regions;		/* one for each of @now's */
};

/* The point of @age updates ago, or NaN. */
double series_at(const struct series *series, size_t age);

struct gpu *gpu_new(struct device *dev);
void gpu_free(void *priv);

/* Ask the kernel and add a point. Returns 0 or fail(). */
int gpu_update(struct gpu *gpu, struct source *src);

#endif
