/* SPDX-License-Identifier: MIT */
/* The terminal: its colours and characters, and text that stays within bounds. */
#ifndef PAINT_H
#define PAINT_H

#include "base/util.h"

#define LEAST_WIDTH	40
#define LEAST_HEIGHT	8

enum style {
	STYLE_PLAIN,
	STYLE_STRONG,
	STYLE_FRAME,
	STYLE_LABEL,
	STYLE_ACCENT,
	STYLE_SELECTED,
	STYLE_CLOCK,
	STYLE_MEMORY,
	STYLE_SLEEP,
	STYLE_GOOD,
	STYLE_WARNING,
	STYLE_BAD,
	STYLE_HEAT,		/* the first of those that heat() gives */
};

enum glyph {
	GLYPH_LEVEL,		/* empty; GLYPH_LEVEL + N is N eighths full */
	GLYPH_ACROSS = GLYPH_LEVEL + 9,
	GLYPH_DOWN,
	GLYPH_TOP_LEFT,
	GLYPH_TOP_RIGHT,
	GLYPH_BOTTOM_LEFT,
	GLYPH_BOTTOM_RIGHT,
	GLYPH_BAR,
	GLYPH_TROUGH,
	GLYPH_LIMIT,
	GLYPH_DOT,
	GLYPH_SLEEP,
	GLYPH_LAMP,
	GLYPH_CUT,
	GLYPH_ASCENDING,
	GLYPH_DESCENDING,
};

struct rect {
	int y, x, height, width;
};

/* A place to write in row @y. It moves right from column @x, and stops before column @end. */
struct pen {
	int y, x, end;
};

/* Start curses, or die. The terminal is restored on any exit. */
void paint_start(bool ascii);
void paint_stop(void);

/* Ask the terminal to mark pasted text. A shell turns that off while top is suspended. */
void paint_mark_pastes(void);

/* Whether the terminal is large enough to show anything. */
bool paint_fits(void);
bool paint_is_ascii(void);

/* From green for 0 to red for 1. */
enum style heat(double fraction);

/* Draw a frame, and return what is inside it, less a margin at each side. */
struct rect paint_frame(struct rect rect, enum style style);

/* Fill what is left of the pen's row with spaces. */
void paint_blank(struct pen pen);

/* Show what has been drawn in the pen's row as selected. */
void paint_select(struct pen pen);

/* The number of columns that pen_print() needs for @text. */
int paint_width(const char *text);

/*
 * Print @text from @row of @rect on, broken at spaces where it can be. Rows outside @rect
 * are left out. Returns the number of rows that the whole text takes.
 */
int paint_wrapped(struct rect rect, int row, enum style style, const char *text);

/* Row -1 and row @rect.height of a frame's inside are the frame itself. */
struct pen pen_at(struct rect rect, int row);

/* The arguments may hold any bytes. */
void pen_print(struct pen *pen, enum style style, const char *fmt, ...) PRINTF(3, 4);

/* Print @text, and cut its start if it does not fit. */
void pen_tail(struct pen *pen, enum style style, const char *text);

/* As "%*s" does, but also cut to @width; a space follows. */
void pen_cell(struct pen *pen, enum style style, int width, const char *text);

/* Print against the pen's right end, and move that end left. Prints nothing if it does not fit. */
void pen_last(struct pen *pen, enum style style, const char *fmt, ...) PRINTF(3, 4);

void pen_glyph(struct pen *pen, enum style style, enum glyph glyph, int count);

/* A bar, then a space. It is blank for NaN. STYLE_HEAT is a gradient. */
void pen_meter(struct pen *pen, enum style style, int width, double fraction);

static inline int clamp_int(int value, int least, int most)
{
	return value > most ? most : value < least ? least : value;
}

#endif
