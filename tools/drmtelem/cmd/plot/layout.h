/* SPDX-License-Identifier: MIT */
/* Which panels a picture has, and which series each one shows. Lengths are in pixels. */
#ifndef LAYOUT_H
#define LAYOUT_H

#include "base/buf.h"
#include "cmd/plot/run.h"

#define CHAR_WIDTH	7.6		/* a little over the font's mean */
#define ROW_HEIGHT	17
#define HEADING_HEIGHT	28		/* above each panel */
#define AXIS_HEIGHT	44		/* below one that has the time axis's labels */
#define LEFT_MARGIN	76
#define RIGHT_MARGIN	170		/* holds the legends */

enum panel_type {
	PANEL_MARKS,			/* of one run */
	PANEL_STATES,			/* a bar for each line */
	PANEL_PERCENT,
	PANEL_HERTZ,
	PANEL_BYTES,
	PANEL_CELSIUS,
	PANEL_WATTS,
};

struct line {
	const struct series *series;
	enum quantity quantity;
	const char *label;
	size_t run;
};

struct panel {
	enum panel_type type;
	struct buf heading;
	struct line lines[2 * RUNS_LIMIT];
	size_t count;
	size_t run;			/* PANEL_MARKS */
	const struct subject *shaded;	/* whose sleep and throttling are the background */
	bool has_axis;
	double top, height;
};

struct picture {
	/* The caller sets these. A @height of 0 suits the panels. */
	struct run *runs;
	size_t n_runs;
	const char *title;		/* or NULL */
	const struct bound *from;	/* as the user gave it */
	int width, height;

	int64_t from_ns, to_ns;		/* the time axis, from each run's @origin_ns */
	int64_t grain_ns;		/* two pixels */
	struct panel *panels;
	size_t count;
};

/* Whether it has a value axis and a legend. The others have rows of a fixed height. */
bool panel_is_graph(const struct panel *panel);

/* Fill in the rest of @picture, once its runs are read. Returns 0 or fail(). */
int picture_lay_out(struct picture *picture);
void picture_free(struct picture *picture);

#endif
