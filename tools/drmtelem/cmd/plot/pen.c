// SPDX-License-Identifier: MIT
#include <stdarg.h>
#include <stdio.h>

#include "cmd/plot/axes.h"
#include "cmd/plot/pen.h"
#include "cmd/plot/quote.h"

/* Okabe and Ito's colours for the colour-blind, with grey in place of their pale yellow. */
static const unsigned int colours[RUNS_LIMIT] = {
	0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x000000, 0x999999,
};

unsigned int pen_colour(size_t index)
{
	return colours[index % RUNS_LIMIT];
}

struct scale pen_scale(const struct pen *pen, size_t run, double unit)
{
	const struct picture *picture = pen->picture;

	return (struct scale){
		.origin_ns = picture->runs[run].origin_ns,
		.end_ns = picture->runs[run].origin_ns + picture->to_ns,
		.grain_ns = picture->grain_ns,
		.unit_ns = time_unit(picture->to_ns - picture->from_ns).size,
		.unit = unit,
	};
}

static PRINTF(2, 0) void add_formatted(struct buf *out, const char *fmt, va_list args)
{
	char text[256];

	vsnprintf(text, sizeof(text), fmt, args);
	buf_puts(out, text);
}

void pen_label(struct pen *pen, const char *text, size_t limit, unsigned int colour,
	       const char *fmt, ...)
{
	va_list args;

	buf_puts(pen->script, "set label ");
	quote_string(pen->script, text, limit);
	buf_printf(pen->script, " front textcolor rgb 0x%06x at ", colour);
	va_start(args, fmt);
	add_formatted(pen->script, fmt, args);
	va_end(args);
	buf_putc(pen->script, '\n');
}

bool pen_draw(struct pen *pen, const char *fmt, ...)
{
	va_list args;

	/* gnuplot warns about an element without points. */
	if (!pen->data.len)
		return false;
	/* Data goes in named blocks, because gnuplot 6 does not support '-' in a multiplot. */
	buf_printf(pen->script, "$data%u << END\n%sEND\n", pen->blocks, buf_str(&pen->data));
	buf_free(&pen->data);
	buf_printf(&pen->plots, ", $data%u notitle with ", pen->blocks++);
	va_start(args, fmt);
	add_formatted(&pen->plots, fmt, args);
	va_end(args);
	return true;
}

void pen_legend(struct pen *pen, const char *text, size_t limit, const char *fmt, ...)
{
	va_list args;

	buf_puts(&pen->plots, ", keyentry title ");
	quote_string(&pen->plots, text, limit);
	buf_puts(&pen->plots, " with ");
	va_start(args, fmt);
	add_formatted(&pen->plots, fmt, args);
	va_end(args);
}

/* The function NaN draws nothing, but lets a plot have no data. */
void pen_plot(struct pen *pen)
{
	buf_printf(pen->script, "plot NaN notitle%s\nunset label\nunset arrow\n",
		   buf_str(&pen->plots));
	buf_free(&pen->plots);
	pen->blocks = 0;
}
