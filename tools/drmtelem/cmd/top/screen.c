// SPDX-License-Identifier: MIT
/* Shares the screen out among the panes. */
#include <curses.h>

#include "cmd/top/dialog.h"
#include "cmd/top/panes.h"

#define CLIENTS_LEAST_HEIGHT	4
#define GRAPH_GROWTH		14	/* the most rows that a panel grows by */

static struct rect take_rows(struct rect *from, int height)
{
	struct rect taken = { from->y, from->x, height, from->width };

	from->y += height;
	from->height -= height;
	return taken;
}

static int least_height(struct gpu *const *gpus, size_t count, int width)
{
	int height = 0;

	for (size_t i = 0; i < count; i++)
		height += panel_least_height(gpus[i], width);
	return height;
}

/* A device without a load gets a third as many of the spare rows. */
static int weight(const struct gpu *gpu)
{
	return gpu->now.reports_load ? 3 : 1;
}

/*
 * Draw a panel for each of @gpus, and leave @kept rows. Returns false if that cannot be done
 * even with compact panels.
 */
static bool draw_panels(const struct top *top, struct gpu *const *gpus, size_t count,
			struct rect *rest, int kept)
{
	int spare = rest->height - kept - least_height(gpus, count, rest->width), weights = 0;
	bool compact = spare < 0;

	if (compact)
		spare = rest->height - kept - COMPACT_HEIGHT * (int)count;
	if (spare < 0)
		return false;
	if (kept && !top->zoomed)
		spare = clamp_int(spare, 0, GRAPH_GROWTH * (int)count);
	for (size_t i = 0; i < count; i++)
		weights += weight(gpus[i]);
	for (size_t i = 0; i < count; i++) {
		int least = compact ? COMPACT_HEIGHT : panel_least_height(gpus[i], rest->width);
		/* Compact panels are all of one height, and the clients get what is over. */
		int extra = compact ? spare / (int)count : spare * weight(gpus[i]) / (weights ?: 1);

		panel_draw(top, gpus[i], take_rows(rest, least + extra));
		spare -= compact ? 0 : extra;
		weights -= weight(gpus[i]);
	}
	return true;
}

/*
 * Draw a panel for each device if they all fit. Otherwise draw a line for each, and the
 * selected device's panel if that fits. The clients' share does not depend on their number,
 * so that the graphs stay put.
 */
static void draw_devices(const struct top *top, struct rect *rest)
{
	const struct scene *scene = &top->scene;
	struct gpu *const *selected = &scene->gpus[selected_index(top)];
	bool crowded = top->no_clients || rest->height < COMPACT_HEIGHT + CLIENTS_LEAST_HEIGHT;
	int least = crowded ? 0 : CLIENTS_LEAST_HEIGHT;
	int share = crowded ? 0 : clamp_int(rest->height * 2 / 5, least, 20);

	if (top->zoomed || scene->n_gpus == 1) {
		draw_panels(top, selected, 1, rest, share);
	} else if (!draw_panels(top, scene->gpus, scene->n_gpus, rest, share)) {
		int height = clamp_int((int)scene->n_gpus + 2, 0, rest->height - least);

		overview_draw(top, take_rows(rest, height));
		draw_panels(top, selected, 1, rest, share);
	}
}

static void draw_body(struct top *top, struct rect rest)
{
	bool crowded = rest.height < COMPACT_HEIGHT + CLIENTS_LEAST_HEIGHT;
	bool uses_list = top->in_list || top->dialog == DIALOG_FILTER;
	struct pen pen = pen_at(rest, rest.height / 2);

	if (top->only_list || (crowded && uses_list)) {
		processes_draw(top, rest);
	} else if (top->scene.n_gpus) {
		draw_devices(top, &rest);
		if (!top->no_clients && rest.height >= CLIENTS_LEAST_HEIGHT)
			processes_draw(top, rest);
	} else {
		pen_print(&pen, STYLE_LABEL, top->replay ? " no device was recorded at this time" :
							   " waiting for a device with telemetry");
	}
}

void screen_draw(struct top *top)
{
	struct rect all = { 0, 0, LINES, COLS };
	struct pen pen = pen_at(all, LINES / 2);

	erase();
	if (paint_fits()) {
		int header = header_draw(top, all);

		footer_draw(top, pen_at(all, LINES - 1));
		draw_body(top, (struct rect){ header, 0, LINES - header - 1, COLS });
		dialog_draw(top, all);
	} else {
		pen_print(&pen, STYLE_WARNING, "top needs %dx%d", LEAST_WIDTH, LEAST_HEIGHT);
	}
	refresh();
}
