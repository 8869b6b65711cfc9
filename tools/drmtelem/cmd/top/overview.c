// SPDX-License-Identifier: MIT
/* The panes with a line for each device, and for each process. */
#include "cmd/top/graph.h"
#include "cmd/top/top.h"

#define DEVICE_WIDTH	7
#define PERCENT_WIDTH	6
#define FREQ_WIDTH	7
#define MEMORY_WIDTH	24
#define PID_WIDTH	7

/* Headings lie on the frame, with a space at each side. */
static void heading(struct pen *pen, enum style style, int width, const char *text)
{
	struct pen at = *pen;

	at.x += (width > 0 ? width - (int)strlen(text) : 0) - 1;
	pen_print(&at, style, " %s ", text);
	pen->x += (width > 0 ? width : -width) + 1;
}

static void draw_position(struct rect inside, size_t first, size_t shown, size_t count)
{
	struct pen foot = pen_at(inside, inside.height);

	if (shown && shown < count)
		pen_last(&foot, STYLE_LABEL, " %zu-%zu of %zu ", first + 1, first + shown, count);
}

static void draw_device(const struct top *top, size_t index, struct pen pen, int driver_width,
			int history_width)
{
	const struct gpu *gpu = top->gpus[index];
	struct graph graph = { &gpu->load, NULL, &gpu->asleep, 100, STYLE_HEAT };
	const struct dt_part *region = chosen_region(top, gpu);
	struct pen state;

	pen_cell(&pen, index == top->selected ? STYLE_SELECTED : STYLE_ACCENT, -DEVICE_WIDTH,
		 gpu->dev->name);
	pen_cell(&pen, STYLE_PLAIN, -driver_width, gpu->dev->driver ?: "-");
	state = pen;
	state_draw(&state, gpu);
	pen.x += STATE_WIDTH + 1;
	if (!gpu->has_answer)
		return;
	graph_draw(&graph, (struct rect){ pen.y, pen.x, 1, history_width });
	pen.x += history_width + 1;
	pen_cell(&pen, STYLE_STRONG, PERCENT_WIDTH, as_percent(gpu->now.load_percent));
	pen_cell(&pen, STYLE_CLOCK, FREQ_WIDTH, as_hertz(gpu->now.freq_hz));
	pen.x++;
	if (!region)
		return;
	pen_print(&pen, STYLE_LABEL, "%s ", region->name);
	pen_print(&pen, STYLE_MEMORY, "%s", as_bytes(region->used_bytes, region->total_bytes));
}

void overview_draw(const struct top *top, struct rect rect)
{
	struct rect inside = paint_frame(rect, STYLE_FRAME);
	int spare = inside.width - DEVICE_WIDTH - STATE_WIDTH - PERCENT_WIDTH - FREQ_WIDTH -
		    MEMORY_WIDTH - 5;
	int driver_width = clamp_int(spare / 2, 6, 17);
	int history_width = clamp_int(spare - driver_width, 0, HISTORY);
	size_t shown = min_u64(top->n_gpus, inside.height);
	size_t first = min_u64(top->selected - min_u64(top->selected, shown / 2),
			       top->n_gpus - shown);
	struct pen pen = pen_at(inside, -1);

	heading(&pen, STYLE_LABEL, -DEVICE_WIDTH, "DEVICE");
	heading(&pen, STYLE_LABEL, -driver_width, "DRIVER");
	heading(&pen, STYLE_LABEL, -STATE_WIDTH, "STATE");
	heading(&pen, STYLE_LABEL, history_width + 1 + PERCENT_WIDTH, "LOAD");
	heading(&pen, STYLE_LABEL, FREQ_WIDTH, "FREQ");
	pen.x++;
	heading(&pen, STYLE_LABEL, -MEMORY_WIDTH, "MEMORY");
	for (size_t i = 0; i < shown; i++)
		draw_device(top, first + i, pen_at(inside, (int)i), driver_width, history_width);
	draw_position(inside, first, shown, top->n_gpus);
}

static void draw_process(const struct client *client, struct pen pen, int name_width,
			 int bar_width, int memory_width)
{
	struct buf text = {}, command = {};

	buf_u64(&text, client->pid);
	pen_cell(&pen, STYLE_LABEL, PID_WIDTH, buf_str(&text));
	/* The name replaces the first word of the command line, which is often a long path. */
	buf_printf(&command, "%s%s", client->name ?: "-", strchrnul(client->cmdline ?: "", ' '));
	text.len = 0;
	client_command(&text, buf_str(&command), name_width);
	pen_cell(&pen, STYLE_STRONG, -name_width, buf_str(&text));
	buf_free(&command);
	pen_cell(&pen, STYLE_PLAIN, -DEVICE_WIDTH, client->dev->name);
	pen_meter(&pen, STYLE_HEAT, bar_width, client->load_percent / 100);
	pen_cell(&pen, STYLE_PLAIN, PERCENT_WIDTH, as_percent(client->load_percent));
	pen.x++;
	text.len = 0;
	client_regions(&text, client);
	pen_cell(&pen, client->blocked ? STYLE_BAD : STYLE_MEMORY, -memory_width, buf_str(&text));
	text.len = 0;
	client_engines(&text, client);
	pen_print(&pen, STYLE_LABEL, "%s", buf_str(&text));
	buf_free(&text);
}

/* Draw the notes from the bottom up, in at most @room rows. Returns the number of rows used. */
static int draw_notes(struct top *top, struct rect inside, int room)
{
	const char *line = buf_str(&top->notes);
	int rows;

	for (rows = 0; *line && rows < room; rows++) {
		struct pen pen = pen_at(inside, inside.height - 1 - rows);
		int len = (int)strcspn(line, "\n");

		pen_print(&pen, STYLE_WARNING, "%.*s", len, line);
		line += len + 1;
	}
	return rows;
}

/* A client takes one line, and a second one if other processes hold its files. */
static size_t lines_of(const struct top *top, const struct client *client)
{
	if (!client->dev->present || (top->zoomed && client->dev != top->gpus[top->selected]->dev))
		return 0;
	return client->sharers ? 2 : 1;
}

void processes_draw(struct top *top, struct rect rect)
{
	struct rect inside = paint_frame(rect, STYLE_FRAME);
	int name_width = clamp_int((inside.width - 25) / 3, 15, 60);
	int bar_width = clamp_int((inside.width - 60) / 5, 4, 30);
	int memory_width = clamp_int((inside.width - 40) / 4, 15, 32);
	int rows = inside.height - draw_notes(top, inside, inside.height / 2);
	bool by_load = top->order == CLIENTS_BY_LOAD;
	struct pen pen = pen_at(inside, -1);
	size_t count = 0, shown;
	int row;

	heading(&pen, STYLE_LABEL, PID_WIDTH, "PID");
	heading(&pen, STYLE_LABEL, -name_width, "NAME, ARGUMENTS");
	heading(&pen, STYLE_LABEL, -DEVICE_WIDTH, "DEVICE");
	heading(&pen, by_load ? STYLE_ACCENT : STYLE_LABEL, bar_width + 1 + PERCENT_WIDTH, "LOAD");
	pen.x++;
	heading(&pen, by_load ? STYLE_LABEL : STYLE_ACCENT, -memory_width, "MEMORY");
	heading(&pen, STYLE_LABEL, -1, "ENGINES");

	clients_sort(&top->clients, top->order);
	for (size_t i = 0; i < top->clients.count; i++)
		count += lines_of(top, &top->clients.at[i]);
	shown = min_u64(count, rows);
	top->first_client = min_u64(top->first_client, count - shown);
	row = -(int)top->first_client;
	for (size_t i = 0; i < top->clients.count; i++) {
		const struct client *client = &top->clients.at[i];

		for (size_t line = 0; line < lines_of(top, client); line++, row++) {
			if (row < 0 || row >= rows)
				continue;
			pen = pen_at(inside, row);
			if (line)
				pen_print(&pen, STYLE_LABEL, "%*s shared with %s", PID_WIDTH, "",
					  client->sharers);
			else
				draw_process(client, pen, name_width, bar_width, memory_width);
		}
	}
	draw_position(inside, top->first_client, shown, count);
	pen = pen_at(inside, 0);
	if (!count && top->clients.scanned_ns)
		pen_print(&pen, STYLE_LABEL, "no %sprocess has %s open",
			  top->clients.gaps ? "visible " : "", top->zoomed ? "it" : "a device");
}
