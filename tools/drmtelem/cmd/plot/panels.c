// SPDX-License-Identifier: MIT
#include "base/units.h"
#include "cmd/plot/axes.h"
#include "cmd/plot/panels.h"

#define SHADE		"filledcurves closed fs solid 1 noborder fc rgb 0x%06x"
/* The border keeps a spike visible, however narrow it is. */
#define RANGE		"fs transparent solid 0.15 border lc rgb 0x%08x lw 0.6 fc rgb 0x%06x"
#define SLEEP_SHADE	0xe4e4e4
#define THROTTLE_SHADE	0xfce9cf
#define THROTTLE_BAR	0xe69f00
#define SEE_THROUGH	0x30000000U	/* added to a colour */
#define BESIDE		"graph 1, first %g offset 1, 0"

/* A shorter sleep may be one between two frames, and stripes would hide the lines. */
#define LEAST_SHADE_NS	((int64_t)(100 * NS_PER_MS))

/* Marks get a line through every panel only if few others have their name. */
#define MARK_LINES	12
#define MARK_LINES_IN_ALL 40

static bool is_overlaid(const struct pen *pen)
{
	return pen->picture->n_runs > 1;
}

static void label_run(struct pen *pen, size_t run, double y)
{
	const char *path = run_name(&pen->picture->runs[run]), *slash = strrchr(path, '/');
	struct buf text = {};

	if (!is_overlaid(pen))
		return;
	buf_printf(&text, "%zu: %s", run + 1, slash ? slash + 1 : path);
	pen_label(pen, buf_str(&text), LEGEND_CHARS + 4, pen_colour(run), BESIDE, y);
	buf_free(&text);
}

static unsigned int mark_colour(const struct pen *pen, size_t run)
{
	return is_overlaid(pen) ? pen_colour(run) : INK;
}

static void draw_marks(struct pen *pen, size_t run)
{
	const struct marks *marks = &pen->picture->runs[run].marks;
	struct scale scale = pen_scale(pen, run, 1);
	unsigned int colour = mark_colour(pen, run);
	struct buf text = {};

	buf_printf(pen->script, "set yrange [-0.4:%d]\nset ytics ('marks' 0.5) scale 0\n",
		   marks->rows);
	buf_puts(pen->script, "unset grid\nset border 1\n");
	for (const struct mark *mark = marks->at; mark < marks->at + marks->count; mark++) {
		double x = scale_time(&scale, mark->ns);

		buf_printf(&pen->data, "%.15g -0.4\n%.15g %g\n\n", x, x,
			   mark->row + 0.9);
		if (mark->row >= 0)
			pen_label(pen, mark->name, MARK_CHARS, colour, "%.15g, %g %s", x,
				  mark->row + 0.5,
				  mark->leftward ? "right offset -0.4, 0" : "offset 0.4, 0");
	}
	pen_draw(pen, "lines lw 0.8 lc rgb 0x%08x", colour + 2 * SEE_THROUGH);
	label_run(pen, run, 0.5);
	if (marks->labelled < marks->total && !is_overlaid(pen)) {
		buf_printf(&text, "%zu of %llu named", marks->labelled,
			   (unsigned long long)marks->total);
		pen_label(pen, buf_str(&text), LEGEND_CHARS + 4, GREY, BESIDE, 0.5);
		buf_free(&text);
	}
}

static void draw_mark_lines(struct pen *pen, double low, double high)
{
	for (size_t run = 0; run < pen->picture->n_runs; run++) {
		const struct marks *marks = &pen->picture->runs[run].marks;
		struct scale scale = pen_scale(pen, run, 1);

		for (size_t i = 0; i < marks->count && i < MARK_LINES_IN_ALL; i++) {
			const struct mark *mark = &marks->at[i];
			double x = scale_time(&scale, mark->ns);

			if (mark->row >= 0 && marks->of_kind[mark->kind] <= MARK_LINES)
				buf_printf(&pen->data, "%.15g %g\n%.15g %g\n\n", x, low, x, high);
		}
		pen_draw(pen, "lines lw 0.8 dt (2, 4) lc rgb 0x%06x", mark_colour(pen, run));
	}
}

static void draw_states(struct pen *pen, const struct panel *panel)
{
	buf_printf(pen->script, "set yrange [0:%zu]\nunset grid\nset ytics scale 0 (",
		   panel->count);
	for (size_t i = 0; i < panel->count; i++)
		buf_printf(pen->script, "%s'%s' %zu.5", i ? ", " : "", panel->lines[i].label,
			   panel->count - 1 - i);
	buf_puts(pen->script, ")\n");

	draw_mark_lines(pen, 0, (double)panel->count);
	for (size_t i = 0; i < panel->count; i++) {
		const struct line *line = &panel->lines[i];
		struct scale scale = pen_scale(pen, line->run, 1);
		double base = (double)(panel->count - 1 - i);
		bool throttled = line->quantity == THROTTLED;

		shape_bar(&pen->data, &scale, line->series, base + 0.1, throttled);
		pen_draw(pen, SHADE, is_overlaid(pen) ? pen_colour(line->run) :
				     throttled ? THROTTLE_BAR : GREY);
		label_run(pen, line->run, base + 0.5);
	}
}

static void shade(struct pen *pen, const struct panel *panel, const struct axis *axis,
		  enum quantity quantity)
{
	const struct series *series = subject_series(panel->shaded, quantity, "");
	unsigned int colour = quantity == ASLEEP ? SLEEP_SHADE : THROTTLE_SHADE;
	struct scale scale = pen_scale(pen, 0, 1);
	enum quantity first = panel->lines[0].quantity;

	if (!series || (first != LOAD && first != CLOCK && first != LIMIT))
		return;
	shape_shade(&pen->data, &scale, series, (int64_t)max_u64(LEAST_SHADE_NS, scale.grain_ns),
		    axis->low, axis->high);
	if (pen_draw(pen, SHADE, colour))
		pen_legend(pen, quantity == ASLEEP ? "asleep" : "throttled", LEGEND_CHARS,
			   "boxes fs solid 1 noborder fc rgb 0x%06x", colour);
}

static bool is_bound(const struct line *line)
{
	return line->quantity == LIMIT || line->quantity == SIZE;
}

static const char *stroke(const struct line *line)
{
	return is_bound(line) ? "lines lw 1.3 dt (14, 8)" : "lines lw 1.6";
}

static unsigned int line_colour(const struct pen *pen, const struct panel *panel, size_t i)
{
	if (is_overlaid(pen))
		return pen_colour(panel->lines[i].run);
	return is_bound(&panel->lines[i]) ? INK : pen_colour(i);
}

/* With several runs, the legend gives each quantity once, and the colours are explained above. */
static void add_legend(struct pen *pen, const struct panel *panel)
{
	for (size_t i = 0; i < panel->count; i++) {
		const struct line *line = &panel->lines[i];
		bool one_size = line->quantity == SIZE;
		struct buf text = {};

		if (is_overlaid(pen) && (!is_bound(&panel->lines[panel->count - 1]) ||
					 (i && line[-1].quantity == line->quantity)))
			continue;
		for (size_t j = i; j < panel->count; j++)
			one_size &= panel->lines[j].series->min == line->series->max &&
				    panel->lines[j].series->max == line->series->max;
		buf_puts(&text, line->label);
		if (one_size && line->series->max < 0x1p64) {
			buf_putc(&text, ' ');
			text_bytes(&text, (uint64_t)line->series->max);
		}
		pen_legend(pen, buf_str(&text), LEGEND_CHARS, "%s lc rgb 0x%06x", stroke(line),
			   is_overlaid(pen) ? INK : line_colour(pen, panel, i));
		buf_free(&text);
	}
}

static void draw_graph(struct pen *pen, const struct panel *panel)
{
	unsigned int key = is_overlaid(pen) ? INK : pen_colour(0);
	struct axis axis = value_axis(panel);
	bool merged = false;

	buf_printf(pen->script, "set yrange [%.9g:%.9g]\nset ytics %g scale 0.4\n", axis.low,
		   axis.high, axis.tick);
	buf_puts(pen->script, "set grid xtics ytics back ls 1\n");
	pen_label(pen, axis.unit.name, LEGEND_CHARS, INK, "screen %g, graph 0.5 center rotate",
		  16.0 / pen->picture->width);
	add_legend(pen, panel);
	shade(pen, panel, &axis, THROTTLED);
	shade(pen, panel, &axis, ASLEEP);
	draw_mark_lines(pen, axis.low, axis.high);

	for (size_t i = 0; i < panel->count; i++) {
		struct scale scale = pen_scale(pen, panel->lines[i].run, axis.unit.size);
		unsigned int colour = line_colour(pen, panel, i);

		shape_range(&pen->data, &scale, panel->lines[i].series);
		merged |= pen_draw(pen, "filledcurves closed " RANGE, colour + SEE_THROUGH, colour);
	}
	if (merged && panel->lines[0].quantity == LOAD)
		pen_legend(pen, "min to max", LEGEND_CHARS, "boxes " RANGE, key + SEE_THROUGH, key);
	for (size_t i = 0; i < panel->count; i++) {
		const struct line *line = &panel->lines[i];
		struct scale scale = pen_scale(pen, line->run, axis.unit.size);

		shape_steps(&pen->data, &scale, line->series);
		pen_draw(pen, "%s lc rgb 0x%08x", stroke(line),
			 line_colour(pen, panel, i) + (panel->count > 1 ? SEE_THROUGH : 0));
	}
}

void draw_panel(struct pen *pen, const struct panel *panel)
{
	buf_printf(pen->script, "set border 15 front lw 0.8 lc rgb 0x%06x\n", GREY);
	if (panel->type == PANEL_MARKS)
		draw_marks(pen, panel->run);
	else if (panel->type == PANEL_STATES)
		draw_states(pen, panel);
	else
		draw_graph(pen, panel);
	pen_plot(pen);
}
