// SPDX-License-Identifier: MIT
#include <math.h>

#include "cmd/top/graph.h"

#define EIGHTHS 8

double graph_peak(const struct series *series, int width)
{
	double peak = 0;

	for (int age = 0; age < width; age++)
		if (series_at(series, age) > peak)
			peak = series_at(series, age);
	return peak;
}

/* A known value, even 0, is drawn at least as a thin line. */
static int level_of(const struct graph *graph, double value, int height)
{
	double fraction = value < graph->most ? value / graph->most : value > 0;

	return clamp_int((int)(fraction * height * EIGHTHS + 0.5), 1, height * EIGHTHS);
}

static void draw_column(const struct graph *graph, struct rect rect, size_t age)
{
	double limit = graph->limit ? series_at(graph->limit, age) : NAN;
	double value = series_at(graph->values, age);
	int level = isnan(value) ? 0 : level_of(graph, value, rect.height);
	/* The dashed line goes in the first row that lies wholly above the limit. */
	int limit_row = isnan(limit) ? -1 : (level_of(graph, limit, rect.height) - 1) / EIGHTHS + 1;
	enum style style = isnan(limit) ? graph->style : STYLE_WARNING;
	struct pen floor = pen_at(rect, rect.height - 1);

	if (graph->asleep && series_at(graph->asleep, age) > 0 && !(value > 0)) {
		pen_glyph(&floor, STYLE_SLEEP, GLYPH_SLEEP, 1);
		return;
	}
	if (!(value > 0)) {
		pen_glyph(&floor, STYLE_FRAME, isnan(value) ? GLYPH_DOT : GLYPH_LEVEL + 1, 1);
		return;
	}
	for (int row = 0; row < rect.height; row++) {
		int fill = clamp_int(level - row * EIGHTHS, 0, EIGHTHS);
		double height = rect.height > 1 ? (row + 0.5) / rect.height : value / graph->most;
		struct pen pen = pen_at(rect, rect.height - 1 - row);

		if (graph->style == STYLE_HEAT)
			style = heat(height);
		if (fill)
			pen_glyph(&pen, style, GLYPH_LEVEL + fill, 1);
		else if (row == limit_row)
			pen_glyph(&pen, STYLE_BAD, GLYPH_LIMIT, 1);
	}
}

void graph_draw(const struct graph *graph, struct rect rect)
{
	struct rect column = { rect.y, rect.x + rect.width - 1, rect.height, 1 };

	for (int age = 0; age < rect.width && rect.height > 0; age++, column.x--)
		draw_column(graph, column, age);
}
