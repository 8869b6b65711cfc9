// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "cmd/plot/layout.h"

#define TALL		130
#define SHORT		76
#define LEAST_SCALE	0.6		/* of those two, under --size */
#define LEGEND_ROW	19
#define PANELS_LIMIT	128
#define ENGINES_A_PANEL	4

/* A device, or the CPUs, in each run that has it. */
struct section {
	const struct device *dev;
	const struct subject *in[RUNS_LIMIT];
};

bool panel_is_graph(const struct panel *panel)
{
	return panel->type != PANEL_MARKS && panel->type != PANEL_STATES;
}

/* Add a panel, in place of the last one if that has stayed empty. */
static struct panel *add_panel(struct picture *picture, enum panel_type type, double height)
{
	struct panel *last = picture->count ? &picture->panels[picture->count - 1] : NULL;

	if (last && last->type != PANEL_MARKS && !last->count) {
		buf_free(&last->heading);
		picture->count--;
	}
	picture->panels = xreallocarray(picture->panels, picture->count + 1, sizeof(*last));
	last = &picture->panels[picture->count++];
	*last = (struct panel){ .type = type, .height = height };
	return last;
}

static struct panel *start(struct picture *picture, const struct section *section,
			   enum panel_type type, double height, const char *what)
{
	struct panel *panel = add_panel(picture, type, height);

	buf_printf(&panel->heading, "%s %s", section->dev ? section->dev->name : "CPU", what);
	if (picture->n_runs == 1 && section->dev)
		panel->shaded = section->in[0];
	return panel;
}

static void add_lines(struct panel *panel, const struct section *section, enum quantity quantity,
		      const char *part, const char *label)
{
	for (size_t run = 0; run < RUNS_LIMIT; run++) {
		const struct series *series = subject_series(section->in[run], quantity, part);
		struct line line = { series, quantity, label, run };

		if (series && (panel->type != PANEL_STATES || series->max > 0))
			panel->lines[panel->count++] = line;
	}
}

static bool is_in_earlier_run(const struct section *section, size_t run, const struct track *track)
{
	while (run--)
		if (subject_series(section->in[run], track->quantity, track->part))
			return true;
	return false;
}

/* Put the engines' or regions' names from all runs in @names, each once, and count them. */
static size_t list_parts(const struct section *section, enum quantity quantity, const char **names)
{
	size_t count = 0;

	for (size_t run = 0; run < RUNS_LIMIT; run++) {
		for (size_t i = 0; section->in[run] && i < section->in[run]->count; i++) {
			const struct track *track = &section->in[run]->tracks[i];

			if (track->quantity == quantity && track->series.count &&
			    !is_in_earlier_run(section, run, track))
				names[count++] = track->part;
		}
	}
	return count;
}

/* With several runs, a colour means a run, so two engines cannot share a panel. */
static void add_parts(struct picture *picture, const struct section *section)
{
	const char *names[RUNS_LIMIT * PARTS_LIMIT];
	size_t count = list_parts(section, ENGINE, names);
	struct panel *panel = NULL;

	for (size_t i = 0; i < count; i++) {
		if (picture->n_runs > 1) {
			panel = start(picture, section, PANEL_PERCENT, SHORT, "engine load: ");
			buf_puts(&panel->heading, names[i]);
		} else if (i % ENGINES_A_PANEL == 0) {
			panel = start(picture, section, PANEL_PERCENT, SHORT, "engine load");
		}
		add_lines(panel, section, ENGINE, names[i], names[i]);
	}
	count = list_parts(section, USED, names);
	for (size_t i = 0; i < count; i++) {
		panel = start(picture, section, PANEL_BYTES, SHORT, "memory: ");
		buf_puts(&panel->heading, names[i]);
		add_lines(panel, section, USED, names[i], "used");
		add_lines(panel, section, SIZE, names[i], "size");
	}
}

static void add_device(struct picture *picture, const struct section *section)
{
	struct panel *panel = start(picture, section, PANEL_PERCENT, TALL, "load");

	add_lines(panel, section, LOAD, "", "load");
	panel = start(picture, section, PANEL_HERTZ, TALL, "clock");
	add_lines(panel, section, CLOCK, "", "clock");
	add_lines(panel, section, LIMIT, "", "limit");
	panel = start(picture, section, PANEL_STATES, 0, "state");
	add_lines(panel, section, ASLEEP, "", "asleep");
	add_lines(panel, section, THROTTLED, "", "throttled");
	panel->height = (double)panel->count * ROW_HEIGHT;
	add_parts(picture, section);
	panel = start(picture, section, PANEL_CELSIUS, SHORT, "temperature");
	add_lines(panel, section, TEMPERATURE, "", "temperature");
	panel = start(picture, section, PANEL_WATTS, SHORT, "power");
	add_lines(panel, section, POWER, "", "power");
}

static void add_cpu(struct picture *picture)
{
	bool overlaid = picture->n_runs > 1;
	struct section cpu = {};
	struct panel *panel;

	for (size_t run = 0; run < picture->n_runs; run++)
		cpu.in[run] = &picture->runs[run].cpu;
	panel = start(picture, &cpu, PANEL_PERCENT, SHORT, overlaid ? "load: busiest" : "load");
	add_lines(panel, &cpu, CPU_BUSIEST, "", "busiest CPU");
	if (overlaid)
		panel = start(picture, &cpu, PANEL_PERCENT, SHORT, "load: mean");
	add_lines(panel, &cpu, CPU_MEAN, "", "mean of all");
	panel = start(picture, &cpu, PANEL_HERTZ, SHORT, "clock");
	add_lines(panel, &cpu, CPU_CLOCK, "", "busiest CPU");
}

static void add_marks(struct picture *picture, size_t index)
{
	struct run *run = &picture->runs[index];
	struct marks *marks = &run->marks;
	struct panel *panel;

	if (!marks->count)
		return;
	marks_label(marks, run->origin_ns + picture->from_ns, run->origin_ns + picture->to_ns,
		    (picture->width - LEFT_MARGIN - RIGHT_MARGIN) / CHAR_WIDTH);
	panel = add_panel(picture, PANEL_MARKS, (marks->rows + 0.4) * ROW_HEIGHT);
	panel->run = index;
}

/* Runs of one device each are overlaid even if the devices differ. Returns a count, or fail(). */
static int match_devices(const struct picture *picture, struct section *sections)
{
	bool one_each = true;
	int count = 0;

	for (size_t run = 0; run < picture->n_runs; run++)
		one_each &= picture->runs[run].n_devices == 1;
	for (size_t run = 0; run < picture->n_runs; run++) {
		for (size_t d = 0; d < picture->runs[run].n_devices; d++) {
			const struct subject *subject = &picture->runs[run].devices[d];
			int i = 0;

			while (i < count && !one_each &&
			       device_compare(sections[i].dev, subject->dev))
				i++;
			if (i == DEVICES_LIMIT)
				return fail("more than %d devices, which is the limit; %s",
					    DEVICES_LIMIT, "choose some with -d");
			if (i == count)
				sections[count++].dev = subject->dev;
			sections[i].in[run] = subject;
		}
	}
	return count;
}

static int by_name(const void *a, const void *b)
{
	const struct section *x = a, *y = b;

	return strverscmp(x->dev->name, y->dev->name) ?: device_compare(x->dev, y->dev);
}

/* One run keeps its own times, to give to --from and --to. Several line up where they start. */
static void set_time_axis(struct picture *picture)
{
	bool from_time = picture->from->text && !picture->from->mark;
	int pairs = (picture->width - LEFT_MARGIN - RIGHT_MARGIN) / 2;

	for (size_t i = 0; i < picture->n_runs; i++) {
		struct run *run = &picture->runs[i];

		run->origin_ns = picture->n_runs == 1 || from_time ? 0 : run->from_ns;
		picture->from_ns = run->from_ns - run->origin_ns;
		if (run->to_ns - run->origin_ns > picture->to_ns)
			picture->to_ns = run->to_ns - run->origin_ns;
	}
	picture->grain_ns = (picture->to_ns - picture->from_ns) / pairs;
	for (size_t i = 0; i < picture->n_runs; i++)
		run_finish(&picture->runs[i], picture->grain_ns);
}

/* Give each panel its @top, with the graphs @scale times as high. Returns the total height. */
static double stack(struct picture *picture, double scale, bool set_height)
{
	double y = ROW_HEIGHT * (0.8 + (picture->title ? 1.5 : 0) + (double)picture->n_runs);

	for (size_t i = 0; i < picture->count; i++) {
		struct panel *panel = &picture->panels[i];
		double height = panel->height * (panel_is_graph(panel) ? scale : 1);

		y += panel->type == PANEL_MARKS ? 4 : HEADING_HEIGHT;
		panel->top = y;
		y += height + (panel->has_axis ? AXIS_HEIGHT : 0);
		if (set_height)
			panel->height = height;
	}
	return y;
}

/* gnuplot drops the entries of a legend that is higher than its panel. */
static double least_scale(const struct picture *picture)
{
	double scale = LEAST_SCALE;

	for (size_t i = 0; i < picture->count && picture->n_runs == 1; i++) {
		const struct panel *panel = &picture->panels[i];

		if (panel_is_graph(panel))
			scale = fmax(scale, (double)panel->count * LEGEND_ROW / panel->height);
	}
	return scale;
}

static int set_heights(struct picture *picture)
{
	double fixed = stack(picture, 0, false), graphs = stack(picture, 1, false) - fixed;
	int least = (int)(fixed + graphs * least_scale(picture)) + 1;

	if (!picture->height)
		picture->height = (int)(fixed + graphs) + 1;
	if (picture->height < least)
		return fail("%zu panels need a height of %d or more; raise --size, or use -d",
			    picture->count, least);
	stack(picture, graphs > 0 ? (picture->height - fixed) / graphs : 1, true);
	return 0;
}

/* Drop the last panel if it is empty, and put the time axis under what is then last. */
static void end_section(struct picture *picture)
{
	add_panel(picture, PANEL_STATES, 0);
	if (--picture->count && picture->panels[picture->count - 1].type != PANEL_MARKS)
		picture->panels[picture->count - 1].has_axis = true;
}

int picture_lay_out(struct picture *picture)
{
	struct section sections[DEVICES_LIMIT] = {};
	int count = match_devices(picture, sections);

	if (count < 0)
		return -1;
	qsort(sections, count, sizeof(*sections), by_name);
	set_time_axis(picture);
	for (size_t i = 0; i < picture->n_runs; i++)
		add_marks(picture, i);
	for (int i = 0; i < count; i++) {
		add_device(picture, &sections[i]);
		if (i < count - 1)
			end_section(picture);
	}
	add_cpu(picture);
	end_section(picture);

	if (!picture->count || !picture->panels[picture->count - 1].has_axis)
		return fail("nothing to draw: the windows have no load, clock, memory or sleep");
	if (picture->count > PANELS_LIMIT)
		return fail("more than %d panels, which is the limit; choose devices with -d",
			    PANELS_LIMIT);
	return set_heights(picture);
}

void picture_free(struct picture *picture)
{
	for (size_t i = 0; i < picture->count; i++)
		buf_free(&picture->panels[i].heading);
	free(picture->panels);
}
