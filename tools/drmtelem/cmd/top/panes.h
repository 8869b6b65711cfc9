/* SPDX-License-Identifier: MIT */
/* The parts of the screen. */
#ifndef PANES_H
#define PANES_H

#include "cmd/top/top.h"

void screen_draw(struct top *top);

/* The rows above the panes, whose number the first returns, and the row below them. */
int header_draw(const struct top *top, struct rect screen);
void footer_draw(struct top *top, struct pen pen);

/* A panel shows one device's graphs and meters. A compact one has no room for meters. */
#define COMPACT_HEIGHT 4
int panel_least_height(const struct gpu *gpu, int width);
void panel_draw(const struct top *top, const struct gpu *gpu, struct rect rect);

/* The list of devices, and the list of clients. */
void overview_draw(const struct top *top, struct rect rect);
void processes_draw(struct top *top, struct rect rect);

/* A word such as "active" or "suspended", after a coloured dot. */
#define STATE_WIDTH 11
void state_draw(struct pen *pen, const struct gpu *gpu);

/* The region to graph, or NULL. */
const struct dt_part *chosen_region(const struct top *top, const struct gpu *gpu);

#endif
