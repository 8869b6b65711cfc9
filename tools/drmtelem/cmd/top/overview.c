// SPDX-License-Identifier: MIT
/* The pane with a line for each device. */
#include <math.h>

#include "cmd/top/graph.h"
#include "cmd/top/panes.h"
#include "cmd/top/quantity.h"

#define DEVICE_WIDTH	7
#define LOAD_WIDTH	8
#define FREQ_WIDTH	7
#define SENSOR_WIDTH	5
#define MEMORY_WIDTH	24

struct widths {
	int model, history;
	bool sensors, has_models;
};

/* Headings lie on the frame, with a space at each side. */
static void heading(struct pen *pen, int width, const char *text)
{
	struct pen at = *pen;

	at.x += (width > 0 ? width - (int)strlen(text) : 0) - 1;
	pen_print(&at, STYLE_LABEL, " %s ", text);
	pen->x += (width > 0 ? width : -width) + 1;
}

static struct widths share_width(const struct scene *scene, int width)
{
	int spare = width - DEVICE_WIDTH - STATE_WIDTH - LOAD_WIDTH - FREQ_WIDTH - MEMORY_WIDTH - 4;
	struct widths widths = {};

	for (size_t i = 0; i < scene->n_gpus; i++) {
		const struct gpu *gpu = scene->gpus[i];

		widths.sensors |= !isnan(gpu->temperature_celsius) || !isnan(gpu->power_watts);
		widths.has_models |= !!gpu->dev->model;
	}
	spare -= widths.sensors ? 2 * (SENSOR_WIDTH + 1) : 0;
	widths.model = widths.has_models ? clamp_int(spare * 2 / 3, 14, 30) :
					   clamp_int(spare / 2, 6, 17);
	widths.history = clamp_int(spare - widths.model - 2, 0, HISTORY);
	/* On the narrowest screens, the load matters more. */
	if (width < DEVICE_WIDTH + widths.model + STATE_WIDTH + LOAD_WIDTH + 3)
		widths.model = 6;
	return widths;
}

static void draw_memory(struct pen *pen, const struct dt_part *region)
{
	int room = pen->end - pen->x - paint_width(region->name) - 1;
	uint64_t total = region->total_bytes;

	if (paint_width(as_bytes(region->used_bytes, total)) > room)
		total = UNKNOWN;
	if (paint_width(as_bytes(region->used_bytes, total)) <= room)
		pen_print(pen, STYLE_LABEL, "%s ", region->name);
	pen_print(pen, STYLE_MEMORY, "%s", as_bytes(region->used_bytes, total));
}

static void draw_device(const struct top *top, const struct gpu *gpu, struct pen pen,
			struct widths widths)
{
	struct graph graph = { &gpu->load, NULL, &gpu->asleep, 100, STYLE_HEAT };
	const struct dt_part *region = chosen_region(top, gpu);
	bool selected = gpu == selected_gpu(top);
	struct pen state, margin = { pen.y, pen.x - 1, pen.x };

	if (selected && top->in_list)
		pen_print(&margin, STYLE_ACCENT, ">");
	pen_cell(&pen, selected && !top->in_list ? STYLE_SELECTED : STYLE_ACCENT, -DEVICE_WIDTH,
		 gpu->dev->name);
	pen_cell(&pen, STYLE_PLAIN, -widths.model, gpu->dev->model ?: gpu->dev->driver ?: "-");
	state = pen;
	state_draw(&state, gpu);
	pen.x += STATE_WIDTH + 1;
	if (!gpu->current)
		return;
	graph_draw(&graph, (struct rect){ pen.y, pen.x, 1, widths.history });
	pen.x += widths.history;
	pen_cell(&pen, STYLE_STRONG, LOAD_WIDTH,
		 as_load(gpu->now.load_percent, gpu->now.busy_source));
	pen_cell(&pen, STYLE_CLOCK, FREQ_WIDTH, as_hertz(gpu->now.freq_hz));
	if (widths.sensors) {
		pen_cell(&pen, STYLE_PLAIN, SENSOR_WIDTH, as_celsius(gpu->temperature_celsius));
		pen_cell(&pen, STYLE_PLAIN, SENSOR_WIDTH, as_watts(gpu->power_watts));
	}
	pen.x++;
	if (region)
		draw_memory(&pen, region);
}

void overview_draw(const struct top *top, struct rect rect)
{
	const struct scene *scene = &top->scene;
	struct rect inside = paint_frame(rect, STYLE_FRAME);
	struct widths widths = share_width(scene, inside.width);
	size_t shown = min_u64(scene->n_gpus, inside.height), selected = selected_index(top);
	size_t first = min_u64(selected - min_u64(selected, shown / 2), scene->n_gpus - shown);
	struct pen pen = pen_at(inside, -1), foot = pen_at(inside, inside.height);

	heading(&pen, -DEVICE_WIDTH, "DEVICE");
	heading(&pen, -widths.model, widths.has_models ? "MODEL" : "DRIVER");
	heading(&pen, -STATE_WIDTH, "STATE");
	heading(&pen, widths.history + LOAD_WIDTH, "LOAD");
	heading(&pen, FREQ_WIDTH, "FREQ");
	if (widths.sensors) {
		heading(&pen, SENSOR_WIDTH, "TEMP");
		heading(&pen, SENSOR_WIDTH, "POWER");
	}
	pen.x++;
	heading(&pen, -MEMORY_WIDTH, "MEMORY");
	for (size_t i = 0; i < shown; i++)
		draw_device(top, scene->gpus[first + i], pen_at(inside, (int)i), widths);
	if (shown < scene->n_gpus)
		pen_last(&foot, STYLE_LABEL, " %zu-%zu of %zu ", first + 1, first + shown,
			 scene->n_gpus);
}
