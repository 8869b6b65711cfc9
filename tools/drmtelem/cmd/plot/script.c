// SPDX-License-Identifier: MIT
#include "cmd/plot/axes.h"
#include "cmd/plot/panels.h"
#include "cmd/plot/script.h"

#define FONT		"sans-serif"
#define PIXELS_AN_INCH	96.0

/* The font sizes differ because each terminal has its own unit. All come to about 12 pixels. */
static void set_terminal(struct buf *script, const struct picture *picture,
			 enum picture_format format)
{
	int width = picture->width, height = picture->height;

	buf_puts(script, "set encoding utf8\nset terminal ");
	if (format == PICTURE_SVG)
		buf_printf(script, "svg size %d, %d font '" FONT ",12'", width, height);
	else if (format == PICTURE_PNG)
		buf_printf(script, "pngcairo size %d, %d font '" FONT ",9'", width, height);
	else
		buf_printf(script, "pdfcairo size %gin, %gin font '" FONT ",9' fontscale 0.75 %s",
			   width / PIXELS_AN_INCH, height / PIXELS_AN_INCH, "linewidth 0.75");
	buf_puts(script, " noenhanced background 'white'\n");
}

static double screen_y(const struct picture *picture, double pixels)
{
	return 1 - pixels / picture->height;
}

static size_t chars_across(const struct picture *picture)
{
	return (size_t)((picture->width - LEFT_MARGIN - 40) / CHAR_WIDTH);
}

static void describe_run(struct buf *text, const struct picture *picture, size_t index)
{
	const struct run *run = &picture->runs[index];

	if (picture->n_runs > 1)
		buf_printf(text, "%zu: ", index + 1);
	for (size_t i = 0; i < run->n_devices; i++) {
		const struct device *dev = run->devices[i].dev;

		buf_printf(text, "%s%s", i ? ", " : "", dev->name);
		if (dev->driver)
			buf_printf(text, " (%s)", dev->driver);
	}
	/* A long text loses its middle. The file's name tells the runs apart, so it goes last. */
	buf_printf(text, " in %s", run_name(run));
}

/* The title, and a row for each run. They are drawn with the first panel. */
static void add_header(struct pen *pen)
{
	const struct picture *picture = pen->picture;
	double x = (double)LEFT_MARGIN / picture->width, y = ROW_HEIGHT;
	bool overlaid = picture->n_runs > 1;

	if (picture->title) {
		pen_label(pen, picture->title, chars_across(picture) * 7 / 8, INK,
			  "screen %g, screen %g font '" FONT " Bold'", x, screen_y(picture, y));
		y += 1.5 * ROW_HEIGHT;
	}
	for (size_t i = 0; i < picture->n_runs; i++) {
		double row = screen_y(picture, y + (double)i * ROW_HEIGHT);
		struct buf text = {};

		describe_run(&text, picture, i);
		pen_label(pen, buf_str(&text), chars_across(picture),
			  overlaid ? pen_colour(i) : INK, "screen %g, screen %g", x, row);
		if (overlaid)
			buf_printf(pen->script,
				   "set arrow from screen %g, %g to screen %g, %g %s 0x%06x\n",
				   x * 0.5, row, x * 0.9, row, "nohead lw 3 lc rgb", pen_colour(i));
		buf_free(&text);
	}
}

static void label_time_axis(struct pen *pen, const struct panel *panel)
{
	const struct picture *picture = pen->picture;
	struct buf text = {};

	buf_puts(&text, "time");
	if (picture->n_runs > 1 && picture->from->mark)
		buf_printf(&text, " since the mark '%s'", picture->from->mark);
	buf_printf(&text, " (%s)", time_unit(picture->to_ns - picture->from_ns).name);
	pen_label(pen, buf_str(&text), chars_across(picture), INK, "graph 0.5, screen %g center",
		  screen_y(picture, panel->top + panel->height + AXIS_HEIGHT - 12));
	buf_free(&text);
}

static void add_panel(struct pen *pen, struct panel *panel)
{
	const struct picture *picture = pen->picture;
	double top = screen_y(picture, panel->top);

	buf_printf(pen->script, "set tmargin at screen %g\nset bmargin at screen %g\n", top,
		   screen_y(picture, panel->top + panel->height));
	if (panel_is_graph(panel))
		buf_printf(pen->script, "set key on at screen %g, screen %g\n",
			   1 - (RIGHT_MARGIN - 4.0) / picture->width, top);
	else
		buf_puts(pen->script, "set key off\n");
	buf_printf(pen->script, "set xtics scale %g format '%s'\n", panel->has_axis ? 0.4 : 0,
		   panel->has_axis ? "%.12g" : "");
	if (panel->heading.len)
		pen_label(pen, buf_str(&panel->heading), chars_across(picture) * 7 / 8, INK,
			  "graph 0, screen %g font '" FONT " Bold'",
			  screen_y(picture, panel->top - 10));
	if (panel->has_axis)
		label_time_axis(pen, panel);
	draw_panel(pen, panel);
}

void script_write(struct buf *script, const struct picture *picture, enum picture_format format)
{
	struct pen pen = { .script = script, .picture = picture };
	double unit_ns = time_unit(picture->to_ns - picture->from_ns).size;

	set_terminal(script, picture, format);
	buf_printf(script, "set lmargin at screen %g\nset rmargin at screen %g\n",
		   (double)LEFT_MARGIN / picture->width, 1 - (double)RIGHT_MARGIN / picture->width);
	buf_printf(script, "set xrange [%.17g:%.17g]\n", (double)picture->from_ns / unit_ns,
		   (double)picture->to_ns / unit_ns);
	buf_printf(script, "set tics out nomirror textcolor rgb 0x%06x\n", INK);
	buf_puts(script, "set format y '%g'\n"
			 "set style line 1 lw 0.6 lc rgb 0xdddddd\n"
			 "set key left top Left reverse samplen 2 maxcols 1\n"
			 "set multiplot\n");
	add_header(&pen);
	for (size_t i = 0; i < picture->count; i++)
		add_panel(&pen, &picture->panels[i]);
	buf_puts(script, "unset multiplot\n");
}
