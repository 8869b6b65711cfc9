/* SPDX-License-Identifier: MIT */
/* What the parts of a gnuplot script share: colours, labels and the "plot" command. */
#ifndef PEN_H
#define PEN_H

#include "cmd/plot/layout.h"
#include "cmd/plot/shapes.h"

#define INK		0x222222
#define GREY		0x777777
#define LEGEND_CHARS	15

struct pen {
	struct buf *script;
	const struct picture *picture;
	struct buf data;		/* the points for the next pen_draw() */
	struct buf plots;		/* the elements of the next "plot" command */
	unsigned int blocks;		/* how many blocks of data those use */
};

/* The colour of a run, or of one of the lines in a panel if there is only one run. */
unsigned int pen_colour(size_t index);

/* The scale for a run's series, whose values are in multiples of @unit. */
struct scale pen_scale(const struct pen *pen, size_t run, double unit);

/* Put @text at the position that @fmt gives, until the next pen_plot(). */
void pen_label(struct pen *pen, const char *text, size_t limit, unsigned int colour,
	       const char *fmt, ...) PRINTF(5, 6);

/* Draw what was added to @data since the last call, in the style @fmt. False if nothing was. */
bool pen_draw(struct pen *pen, const char *fmt, ...) PRINTF(2, 3);

/* Add an entry to the legend. */
void pen_legend(struct pen *pen, const char *text, size_t limit, const char *fmt, ...) PRINTF(4, 5);

/* Write the "plot" command, and start afresh. */
void pen_plot(struct pen *pen);

#endif
