// SPDX-License-Identifier: MIT
#include <math.h>

#include "cmd/plot/axes.h"

#define TICK_SPACING	22		/* pixels, at least */
#define HEADROOM	0.05		/* so that the frame hides no line at either end */

static const struct axis_unit times[] = {
	{ "ms", 1e6 }, { "s", 1e9 }, { "min", 60e9 }, { "h", 3600e9 }, { "days", 86400e9 }, {}
};

static const struct axis_unit *const units[] = {
	[PANEL_PERCENT] = (const struct axis_unit[]){ { "%", 1 }, {} },
	[PANEL_HERTZ] = (const struct axis_unit[]){ { "MHz", 1e6 }, {} },
	[PANEL_BYTES] = (const struct axis_unit[]){
		{ "KiB", 0x1p10 }, { "MiB", 0x1p20 }, { "GiB", 0x1p30 }, { "TiB", 0x1p40 }, {}
	},
	[PANEL_CELSIUS] = (const struct axis_unit[]){ { "°C", 1 }, {} },
	[PANEL_WATTS] = (const struct axis_unit[]){ { "W", 1 }, {} },
};

static struct axis_unit largest_within(const struct axis_unit *unit, double value)
{
	while (unit[1].name && unit[1].size <= value)
		unit++;
	return *unit;
}

struct axis_unit time_unit(int64_t length_ns)
{
	return largest_within(times, (double)length_ns / (length_ns < 60e9 ? 1 : 4));
}

/* The first of 1, 2, 2.5, 5 and 10 times a power of ten that is @least or more. */
static double round_up(double least)
{
	double power = pow(10, floor(log10(least))), digits = least / power;

	return power * (digits <= 1 ? 1 : digits <= 2 ? 2 : digits <= 2.5 ? 2.5 :
			digits <= 5 ? 5 : 10);
}

struct axis value_axis(const struct panel *panel)
{
	double low = panel->type == PANEL_CELSIUS ? INFINITY : 0, high = -INFINITY, size = 0, room;
	struct axis axis;

	for (const struct line *line = panel->lines; line < panel->lines + panel->count; line++) {
		low = fmin(low, line->series->min);
		if (line->quantity == SIZE)
			size = fmax(size, line->series->max);
		else
			high = fmax(high, line->series->max);
	}
	/* The size of a region that is mostly free would flatten the line of its use. */
	if (size > high && (size <= 4 * high || high <= 0))
		high = size;
	if (panel->type == PANEL_PERCENT)
		high = 100;
	if (panel->type == PANEL_CELSIUS) {
		low = 10 * floor(low / 10);
		high = 10 * ceil(high / 10);
	}

	axis.unit = largest_within(units[panel->type], high);
	low /= axis.unit.size;
	high /= axis.unit.size;
	if (high <= low)
		high = low + 1;
	axis.tick = round_up((high - low) / fmin(fmax(floor(panel->height / TICK_SPACING), 2), 5));
	low = axis.tick * floor(low / axis.tick);
	high = axis.tick * ceil(high / axis.tick);
	room = (high - low) * HEADROOM;
	axis.low = low - room;
	axis.high = high + room;
	return axis;
}
