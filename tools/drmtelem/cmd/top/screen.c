// SPDX-License-Identifier: MIT
/* Shares the screen out among the panes. */
#include <time.h>

#include <curses.h>

#include "cmd/top/top.h"

#define LEAST_WIDTH		40
#define LEAST_HEIGHT		8
#define CLIENTS_LEAST_HEIGHT	4
#define GRAPH_GROWTH		14	/* the most rows that a panel grows by */

static void draw_header(const struct top *top, struct pen pen)
{
	time_t now = time(NULL);
	struct tm tm = {};

	localtime_r(&now, &tm);
	pen_last(&pen, STYLE_LABEL, "%02d:%02d:%02d ", tm.tm_hour, tm.tm_min, tm.tm_sec);
	pen_print(&pen, STYLE_STRONG, " drmtelem");
	pen_print(&pen, STYLE_LABEL, "  %zu device%s, every %gs", top->n_gpus,
		  top->n_gpus == 1 ? "" : "s", (double)top->interval_ns / NS_PER_S);
}

static void draw_keys(const struct top *top, struct pen pen)
{
	const char *const keys[][2] = {
		{ "q", "quit" },
		{ "up/down", "select" },
		{ "enter", top->zoomed ? "back" : "zoom" },
		{ "r", "region" },
		{ "c", "clients" },
		{ "s", top->order == CLIENTS_BY_LOAD ? "sort by memory" : "sort by load" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		if ((int)(strlen(keys[i][0]) + strlen(keys[i][1])) + 3 > pen.end - pen.x)
			break;
		pen_print(&pen, STYLE_ACCENT, " %s", keys[i][0]);
		pen_print(&pen, STYLE_LABEL, " %s ", keys[i][1]);
	}
}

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

static void draw_panels(const struct top *top, struct gpu *const *gpus, size_t count,
			struct rect *rest)
{
	int spare = rest->height - least_height(gpus, count, rest->width), weights = 0;

	/* The clients' share does not depend on their number, so that the graphs stay put. */
	if (!top->no_clients && spare >= CLIENTS_LEAST_HEIGHT) {
		spare -= clamp_int(rest->height / 4 + 1, CLIENTS_LEAST_HEIGHT, spare);
		spare = top->zoomed ? spare : clamp_int(spare, 0, GRAPH_GROWTH * (int)count);
	}
	for (size_t i = 0; i < count; i++)
		weights += weight(gpus[i]);
	for (size_t i = 0; i < count; i++) {
		int extra = weights > 0 ? spare * weight(gpus[i]) / weights : 0;

		panel_draw(top, gpus[i],
			   take_rows(rest, panel_least_height(gpus[i], rest->width) + extra));
		spare -= extra;
		weights -= weight(gpus[i]);
	}
}

/*
 * Draw a panel for each device if they all fit. Otherwise draw a line for each, and the
 * selected device's panel if that fits.
 */
static void draw_body(struct top *top, struct rect rest)
{
	int kept = top->no_clients ? 0 : CLIENTS_LEAST_HEIGHT;
	struct gpu *const *selected = &top->gpus[top->selected];

	if (top->zoomed || top->n_gpus == 1) {
		draw_panels(top, selected, 1, &rest);
	} else if (least_height(top->gpus, top->n_gpus, rest.width) + kept <= rest.height) {
		draw_panels(top, top->gpus, top->n_gpus, &rest);
	} else {
		int room = rest.height - (rest.height > 2 * kept ? kept : 0);

		overview_draw(top, take_rows(&rest, clamp_int((int)top->n_gpus + 2, 0, room)));
		if (least_height(selected, 1, rest.width) + kept <= rest.height)
			draw_panels(top, selected, 1, &rest);
	}
	if (!top->no_clients && rest.height >= CLIENTS_LEAST_HEIGHT)
		processes_draw(top, rest);
}

void screen_draw(struct top *top)
{
	struct rect all = { 0, 0, LINES, COLS };
	struct pen pen = pen_at(all, LINES / 2);

	erase();
	if (COLS < LEAST_WIDTH || LINES < LEAST_HEIGHT) {
		pen_print(&pen, STYLE_WARNING, "top needs %dx%d", LEAST_WIDTH, LEAST_HEIGHT);
	} else {
		draw_header(top, pen_at(all, 0));
		draw_keys(top, pen_at(all, LINES - 1));
		if (top->n_gpus)
			draw_body(top, (struct rect){ 1, 0, LINES - 2, COLS });
		else
			pen_print(&pen, STYLE_LABEL, " waiting for a device with telemetry");
	}
	refresh();
}
