/* SPDX-License-Identifier: MIT */
/* What is on the screen, and the panes that show it. */
#ifndef TOP_H
#define TOP_H

#include "cmd/top/gpu.h"
#include "cmd/top/paint.h"
#include "procs/clients.h"

struct top {
	struct gpu **gpus;
	size_t n_gpus;
	uint64_t interval_ns;
	struct clients clients;
	struct buf notes;		/* lines on what the clients lack */

	size_t selected;
	size_t region;			/* which one each device graphs, modulo their number */
	size_t first_client;
	enum client_order order;
	bool zoomed, no_clients;
};

void screen_draw(struct top *top);

/* A device in full. */
int panel_least_height(const struct gpu *gpu, int width);
void panel_draw(const struct top *top, const struct gpu *gpu, struct rect rect);

/* A line for each device, and for each client. */
void overview_draw(const struct top *top, struct rect rect);
void processes_draw(struct top *top, struct rect rect);

/* "active", "throttled", "suspended" or "unplugged", with a lamp before it. */
#define STATE_WIDTH 11
void state_draw(struct pen *pen, const struct gpu *gpu);

/* The region to graph, or NULL. */
const struct dt_part *chosen_region(const struct top *top, const struct gpu *gpu);

#endif
