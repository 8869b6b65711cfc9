/* SPDX-License-Identifier: MIT */
/* The figures of one moment, live or recorded. It is a copy, so a pause only has to keep it. */
#ifndef SCENE_H
#define SCENE_H

#include "cmd/top/gpu.h"
#include "procs/clients.h"

/* Starts zeroed. It owns all that it points to, except the devices. */
struct scene {
	struct gpu **gpus;
	size_t n_gpus;
	struct client *clients;
	size_t n_clients;
	const char *no_clients;		/* what to say if there are none; NULL before a scan */
	struct buf notes;		/* lines that say why clients or figures are missing */
	uint64_t time_ns;		/* on the wall clock, or UNKNOWN */

	/* Only from a recording. */
	double cpu_percent, busiest_percent;
	uint64_t busiest_hz;
	char *mark;			/* the last one so far, or NULL */
	int64_t mark_ns;
};

/* Free what it holds, and make all of it unknown. */
void scene_clear(struct scene *scene);

/* The scene takes @gpu over, and keeps its devices in order. */
void scene_add_gpu(struct scene *scene, struct gpu *gpu);

/* Returns room for one more client, which the caller must fill. */
struct client *scene_add_client(struct scene *scene);

#endif
