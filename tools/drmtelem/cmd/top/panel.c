// SPDX-License-Identifier: MIT
/* One device: graphs side by side, over a meter for each engine and region. */
#include <math.h>

#include "cmd/top/graph.h"
#include "cmd/top/panes.h"
#include "cmd/top/quantity.h"

#define GAP			3
#define GRAPH_LEAST_HEIGHT	2
#define METER_LEAST_WIDTH	36
#define METER_ROWS		3	/* unless there is room to spare */
#define REGION_VALUE_WIDTH	17
#define ENGINE_VALUE_WIDTH	8

void state_draw(struct pen *pen, const struct gpu *gpu)
{
	enum style style = STYLE_GOOD;
	const char *state = "active";

	if (!gpu->present) {
		style = STYLE_BAD;
		state = "unplugged";
	} else if (!gpu->current) {
		style = STYLE_LABEL;
		state = "no data";
	} else if (gpu->now.slept) {
		style = STYLE_SLEEP;
		state = "suspended";
	} else if (sample_throttled(&gpu->now, gpu->dev)) {
		style = STYLE_WARNING;
		state = "throttled";
	}
	pen_glyph(pen, style, GLYPH_LAMP, 1);
	pen_print(pen, style, " %s ", state);
}

const struct dt_part *chosen_region(const struct top *top, const struct gpu *gpu)
{
	const struct dt_parts *regions = &gpu->now.regions;
	size_t index = drmtelem_main_region(&gpu->now) + top->region;

	return regions->count ? &regions->at[index % regions->count] : NULL;
}

/* A single region needs no meter: its graph's heading has the same figures. */
static int count_meters(const struct gpu *gpu)
{
	size_t count = gpu->now.engines.count + gpu->now.regions.count;

	return count == 1 && gpu->now.regions.count ? 0 : (int)count;
}

static int meter_columns(int width)
{
	return clamp_int((width + GAP) / (METER_LEAST_WIDTH + GAP), 1, 3);
}

static int meter_rows(const struct gpu *gpu, int width)
{
	return (count_meters(gpu) + meter_columns(width) - 1) / meter_columns(width);
}

int panel_least_height(const struct gpu *gpu, int width)
{
	return 3 + GRAPH_LEAST_HEIGHT + clamp_int(meter_rows(gpu, width - 4), 0, METER_ROWS);
}

static struct rect column_of(struct rect rect, int index, int count)
{
	int width = (rect.width - GAP * (count - 1)) / count;

	if (index)
		rect.x += index * (rect.width - width) / (count - 1);
	rect.width = width;
	return rect;
}

static struct pen head_graph(struct rect rect, const char *label, const char *value)
{
	struct pen pen = pen_at(rect, -1);

	pen_print(&pen, STYLE_LABEL, "%s ", label);
	pen_print(&pen, STYLE_STRONG, "%s ", value);
	return pen;
}

static void draw_load(const struct gpu *gpu, struct rect rect)
{
	struct graph graph = { &gpu->load, NULL, &gpu->asleep, 100, STYLE_HEAT };
	struct pen pen = head_graph(rect, "load",
				    as_load(series_at(&gpu->load, 0), gpu->now.busy_source));
	double peak = graph_peak(&gpu->load, rect.width);

	/* Beside an unknown load, a peak of 0% would say that the device is idle. */
	if (peak > 0 || !isnan(series_at(&gpu->load, 0)))
		pen_last(&pen, STYLE_LABEL, "peak %s%.0f%%", load_mark(gpu->now.busy_source), peak);
	graph_draw(&graph, rect);
}

static void draw_clock(const struct gpu *gpu, struct rect rect)
{
	struct graph graph = { &gpu->freq, &gpu->limit, &gpu->asleep, 0, STYLE_CLOCK };
	struct pen pen = head_graph(rect, "freq",
				    as_hertz(gpu->current ? gpu->now.freq_hz : UNKNOWN));
	uint64_t most = gpu->dev->freq_max_hz;

	if (most == UNKNOWN)
		most = (uint64_t)graph_peak(&gpu->freq, rect.width);
	if (gpu->current && sample_throttled(&gpu->now, gpu->dev))
		pen_last(&pen, STYLE_WARNING, "cap %s", as_hertz(gpu->now.freq_limit_hz));
	else
		pen_last(&pen, STYLE_LABEL, "of %s", as_hertz(most));
	graph.most = (double)most;
	graph_draw(&graph, rect);
}

static double fullness(const struct dt_part *region)
{
	if (region->used_bytes == UNKNOWN || region->total_bytes == UNKNOWN || !region->total_bytes)
		return NAN;
	return (double)region->used_bytes / (double)region->total_bytes;
}

static void draw_memory(const struct gpu *gpu, const struct dt_part *region, struct rect rect)
{
	const struct series *used = &gpu->regions[region - gpu->now.regions.at];
	struct graph graph = { used, NULL, NULL, (double)region->total_bytes, STYLE_MEMORY };
	uint64_t bytes = gpu->current ? region->used_bytes : UNKNOWN;
	struct pen pen = head_graph(rect, region->name, as_bytes(bytes, UNKNOWN));
	double peak = graph_peak(used, rect.width);

	if (region->total_bytes != UNKNOWN) {
		pen_last(&pen, STYLE_LABEL, "of %s", as_bytes(region->total_bytes, UNKNOWN));
	} else {
		/* Leave headroom, or steady use would look like a full region. */
		graph.most = 1.5 * peak;
		pen_last(&pen, STYLE_LABEL, "peak %s",
			 as_bytes(peak < 0x1p64 ? (uint64_t)peak : UNKNOWN, UNKNOWN));
	}
	graph_draw(&graph, rect);
}

/* The graphs' headings go in the row above @rect. Returns how many updates a graph spans. */
static int draw_graphs(const struct top *top, const struct gpu *gpu, struct rect rect)
{
	bool clock = gpu->dev->freq_max_hz != UNKNOWN || graph_peak(&gpu->freq, rect.width) > 0;
	const struct dt_part *region = chosen_region(top, gpu);
	bool load = gpu->now.reports_load;
	int count = load + clock + !!region, index = 0;
	struct pen pen = pen_at(rect, -1);

	if (!count) {
		pen_print(&pen, STYLE_LABEL, "it reports no load and no memory");
		return 0;
	}
	if (load)
		draw_load(gpu, column_of(rect, index++, count));
	if (clock)
		draw_clock(gpu, column_of(rect, index++, count));
	if (region)
		draw_memory(gpu, region, column_of(rect, index, count));
	return column_of(rect, 0, count).width;
}

static int name_width(const struct drmtelem_sample *now)
{
	uint64_t width = 0;

	for (size_t i = 0; i < now->engines.count; i++)
		width = max_u64(width, strlen(now->engines.at[i].name));
	for (size_t i = 0; i < now->regions.count; i++)
		width = max_u64(width, strlen(now->regions.at[i].name));
	return (int)min_u64(width, 12);
}

static void draw_meter(struct pen *pen, const struct drmtelem_sample *now, size_t index)
{
	const struct dt_part *region;

	if (index < now->engines.count) {
		const struct dt_part *engine = &now->engines.at[index];
		/* Firmware's percentage is for the whole device, so no engine's is an estimate. */
		bool sampled = now->busy_source == DRMTELEM_BUSY_SOURCE_SAMPLED;

		pen_cell(pen, STYLE_LABEL, -name_width(now), engine->name);
		pen_meter(pen, STYLE_HEAT, pen->end - pen->x - ENGINE_VALUE_WIDTH - 1,
			  engine->load_percent / 100);
		pen_last(pen, STYLE_PLAIN, "%s",
			 as_load(engine->load_percent, sampled ? UNKNOWN : now->busy_source));
		return;
	}
	region = &now->regions.at[index - now->engines.count];
	pen_cell(pen, STYLE_LABEL, -name_width(now), region->name);
	pen_meter(pen, STYLE_MEMORY, pen->end - pen->x - REGION_VALUE_WIDTH - 1, fullness(region));
	pen_last(pen, STYLE_PLAIN, "%s", as_bytes(region->used_bytes, region->total_bytes));
}

/* Fill one column after another. Returns the number of meters that did not fit. */
static int draw_meters(const struct gpu *gpu, struct rect rect)
{
	int columns = meter_columns(rect.width), count = count_meters(gpu);
	int shown = clamp_int(count, 0, columns * rect.height);

	for (int i = 0; i < shown && gpu->current; i++) {
		struct pen pen = pen_at(column_of(rect, i / rect.height, columns), i % rect.height);

		draw_meter(&pen, &gpu->now, i);
	}
	return count - shown;
}

static void print_if_room(struct pen *pen, enum style style, const char *text)
{
	if (text && paint_width(text) < pen->end - pen->x)
		pen_print(pen, style, "%s ", text);
}

static void draw_title(const struct top *top, const struct gpu *gpu, struct pen pen)
{
	bool selected = top->scene.n_gpus > 1 && selected_gpu(top) == gpu;
	struct pen state = { pen.y, pen.end - STATE_WIDTH - 2, pen.end };
	const struct device *dev = gpu->dev;

	pen.end = state.x;
	pen_print(&pen, selected && !top->in_list ? STYLE_SELECTED : STYLE_ACCENT, "%s%s ",
		  selected && top->in_list ? ">" : " ", dev->name);
	if (!isnan(gpu->power_watts))
		pen_last(&pen, STYLE_PLAIN, " %s ", as_watts(gpu->power_watts));
	if (!isnan(gpu->temperature_celsius))
		pen_last(&pen, STYLE_PLAIN, " %s%s", as_celsius(gpu->temperature_celsius),
			 pen.end == state.x ? " " : "");
	pen.end--;
	pen_print(&pen, STYLE_STRONG, "%s%s ", selected ? " " : "",
		  dev->model ?: dev->driver ?: "-");
	print_if_room(&pen, STYLE_LABEL, dev->model ? dev->driver : NULL);
	print_if_room(&pen, STYLE_LABEL, dev->bus_id);
	pen_print(&state, STYLE_PLAIN, " ");
	state_draw(&state, gpu);
}

/* The interval may have changed. A column that has no point yet will get the present one. */
static void draw_span(const struct top *top, const struct gpu *gpu, struct pen *pen, int columns)
{
	double seconds = 0;

	for (int age = 0; age < columns; age++) {
		double span = series_at(&gpu->seconds, age);

		seconds += isnan(span) ? (double)top->interval_ns / NS_PER_S : span;
	}
	if (seconds < 600)
		pen_last(pen, STYLE_LABEL, " last %.*fs ", seconds < 9.95, seconds);
	else
		pen_last(pen, STYLE_LABEL, " last %.0fmin ", seconds / 60);
}

void panel_draw(const struct top *top, const struct gpu *gpu, struct rect rect)
{
	struct rect inside = paint_frame(rect, STYLE_FRAME), graphs = inside, meters = inside;
	struct pen foot = pen_at(inside, inside.height);
	int spare = inside.height - 1 - GRAPH_LEAST_HEIGHT, span, hidden;

	meters.height = clamp_int(meter_rows(gpu, inside.width), 0, spare > 0 ? spare : 0);
	meters.y += inside.height - meters.height;
	graphs.y++;
	graphs.height -= 1 + meters.height;

	draw_title(top, gpu, pen_at(inside, -1));
	span = draw_graphs(top, gpu, graphs);
	hidden = draw_meters(gpu, meters);
	if (hidden)
		pen_print(&foot, STYLE_LABEL, " %d more ", hidden);
	if (span)
		draw_span(top, gpu, &foot, span);
}
