/* SPDX-License-Identifier: MIT */
/* Reading the kernel and /proc at each interval, in slices that leave time for the keys. */
#ifndef LIVE_H
#define LIVE_H

#include "cmd/top/scene.h"

/* Zero it and set @src. */
struct live {
	struct source *src;
	bool changed;			/* since the last live_scene() */

	uint64_t interval_ns, next_update, next_scan;
	struct clients clients;
	struct buf notes;
	bool wants_clients;
	bool scanning;			/* clients_scan() has more to do */
};

/* Do what is due, and set @again to when more will be. Returns 0 or fail(). */
int live_work(struct live *live, uint64_t interval_ns, bool wants_clients, uint64_t *again);

/* Replace @scene with the newest figures. */
void live_scene(struct live *live, struct scene *scene);
void live_close(struct live *live);

#endif
