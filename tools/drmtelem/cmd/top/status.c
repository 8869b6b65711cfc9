// SPDX-License-Identifier: MIT
/* The lines at the top and at the bottom of the screen. */
#include <math.h>
#include <time.h>

#include "cmd/top/panes.h"
#include "cmd/top/quantity.h"

#define PROGRESS_LEAST 8

static void draw_time(struct pen *pen, uint64_t time_ns)
{
	time_t seconds = (time_t)(time_ns / NS_PER_S);
	struct tm tm;

	if (time_ns != UNKNOWN && localtime_r(&seconds, &tm))
		pen_last(pen, STYLE_LABEL, " %02d:%02d:%02d ", tm.tm_hour, tm.tm_min, tm.tm_sec);
}

static void draw_position(const struct top *top, struct pen *pen)
{
	const struct replay *replay = top->replay;
	int64_t position = replay_position(replay), length = replay_length(replay);
	const char *state = replay->reading ? "reading" : "end";

	if (position < length)
		state = "playing";
	if (top->paused)
		state = "paused";
	pen_print(pen, top->paused ? STYLE_WARNING : STYLE_GOOD, " %s ", state);
	if (replay->speed != 1)
		pen_print(pen, STYLE_WARNING, "%gx ", replay->speed);
	pen_print(pen, STYLE_STRONG, "%s", as_position(position));
	pen_print(pen, STYLE_LABEL, " of %s%s", as_position(length), replay->reading ? "+" : "");
	pen_print(pen, STYLE_LABEL, ", every %gs ", (double)top->interval_ns / NS_PER_S);
	if (pen->end - pen->x >= 2 * PROGRESS_LEAST + 2)
		draw_time(pen, top->scene.time_ns);
	if (pen->end - pen->x > PROGRESS_LEAST)
		pen_meter(pen, STYLE_ACCENT, pen->end - pen->x - 1,
			  length ? (double)position / (double)length : 1);
}

static void draw_context(const struct scene *scene, struct pen pen)
{
	if (!isnan(scene->cpu_percent)) {
		pen_print(&pen, STYLE_LABEL, " cpu ");
		pen_print(&pen, STYLE_STRONG, "%s", as_percent(scene->cpu_percent));
		if (!isnan(scene->busiest_percent) && pen.end >= 70) {
			pen_print(&pen, STYLE_LABEL, ", busiest %s",
				  as_percent(scene->busiest_percent));
			if (scene->busiest_hz != UNKNOWN)
				pen_print(&pen, STYLE_LABEL, " at %s", as_hertz(scene->busiest_hz));
		}
		pen.x++;
	}
	if (scene->mark) {
		pen_print(&pen, STYLE_LABEL, " mark ");
		pen_print(&pen, STYLE_STRONG, "%s", scene->mark);
		pen_print(&pen, STYLE_LABEL, " at %s", as_position(scene->mark_ns));
	}
}

int header_draw(const struct top *top, struct rect screen)
{
	struct pen pen = pen_at(screen, 0);
	size_t count = top->scene.n_gpus;

	if (top->replay) {
		draw_position(top, &pen);
		draw_context(&top->scene, pen_at(screen, 1));
		return 2;
	}
	draw_time(&pen, top->scene.time_ns);
	pen_print(&pen, top->paused ? STYLE_WARNING : STYLE_STRONG, " %-8s",
		  top->paused ? "paused" : "drmtelem");
	pen_print(&pen, STYLE_LABEL, "  %zu device%s, every %gs", count, count == 1 ? "" : "s",
		  (double)top->interval_ns / NS_PER_S);
	return 1;
}

static void draw_keys(const struct top *top, struct pen pen)
{
	const char *const keys[][2] = {
		{ "q", "quit" },
		{ "?", "help" },
		{ "space", top->replay ? top->paused ? "play" : "pause" :
			   top->paused ? "resume" : NULL },
		{ "left/right", top->replay ? "seek" : NULL },
		{ "n/N", top->replay ? "mark" : NULL },
		{ "enter", top->zoomed ? "back" : NULL },
		{ "c", top->no_clients ? "show clients" : NULL },
		{ "tab", top->in_list ? "devices" : "clients" },
		{ "l", top->only_list ? "graphs" : "list" },
		{ "/", "filter" },
		{ "</>", "sort" },
		{ "K", top->replay ? NULL : "signal" },
		{ "i", top->in_list ? "details" : NULL },
		{ "enter", top->zoomed ? NULL : "zoom" },
		{ "space", top->replay || top->paused ? NULL : "pause" },
		{ "+/-", "interval" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		if (!keys[i][1])
			continue;
		if ((int)(strlen(keys[i][0]) + strlen(keys[i][1])) + 3 > pen.end - pen.x)
			break;
		pen_print(&pen, STYLE_ACCENT, " %s", keys[i][0]);
		pen_print(&pen, STYLE_LABEL, " %s ", keys[i][1]);
	}
}

void footer_draw(struct top *top, struct pen pen)
{
	if (top->dialog == DIALOG_FILTER) {
		if (pen.end >= 70)
			pen_last(&pen, STYLE_LABEL, "  enter keeps it, esc clears it ");
		pen_print(&pen, STYLE_ACCENT, " filter: ");
		pen.end--;
		pen_tail(&pen, STYLE_STRONG, buf_str(&top->list.filter));
		pen.end++;
		pen_print(&pen, STYLE_SELECTED, " ");
	} else if (top->message.len) {
		/* The reason for an error is at its end. */
		pen.x++;
		pen_tail(&pen, top->message_style, buf_str(&top->message));
	} else if (!top->dialog) {
		draw_keys(top, pen);
	}
}
