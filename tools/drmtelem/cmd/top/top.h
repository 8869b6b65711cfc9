/* SPDX-License-Identifier: MIT */
/* What is on the screen, and the panes that show it. */
#ifndef TOP_H
#define TOP_H

#include "cmd/top/gpu.h"
#include "cmd/top/paint.h"
#include "procs/describe.h"

struct top {
	struct gpu **gpus;
	size_t n_gpus;
	uint64_t interval_ns;
	struct clients clients;
	struct buf notes;		/* why clients or their figures are missing */

	size_t selected;
	size_t region;			/* the region to graph, modulo a device's count */
	size_t first_client;		/* how many lines the clients are scrolled by */
	enum client_order order;
	bool zoomed, no_clients;
};

void screen_draw(struct top *top);

/* A panel shows one device's graphs and meters. */
int panel_least_height(const struct gpu *gpu, int width);
void panel_draw(const struct top *top, const struct gpu *gpu, struct rect rect);

/* The list of devices, and the list of clients. */
void overview_draw(const struct top *top, struct rect rect);
void processes_draw(struct top *top, struct rect rect);

/* "active", "throttled", "suspended" or "unplugged", after a coloured dot. */
#define STATE_WIDTH 11
void state_draw(struct pen *pen, const struct gpu *gpu);

/* The region to graph, or NULL. */
const struct dt_part *chosen_region(const struct top *top, const struct gpu *gpu);

#endif
