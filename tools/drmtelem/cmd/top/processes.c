// SPDX-License-Identifier: MIT
/* The pane with a line for each client. */
#include "cmd/top/panes.h"
#include "procs/describe.h"

#define COMMAND_LEAST	12
#define COMMAND_ENOUGH	28	/* with less, there is no room for a bar, cgroup or engines */
#define DETAIL_ROWS	2
#define DETAILS_LEAST	5	/* rows that the pane needs to show details */

/* A column that is left out has a width of 0. */
struct layout {
	int widths[COLUMNS];
	int bar;			/* before the load */
};

/* The widest cell of the scene, so that neither a filter nor scrolling moves the columns. */
static int widest(const struct scene *scene, enum column_id id, int least, int most)
{
	struct buf text = {};

	for (size_t i = 0; i < scene->n_clients; i++) {
		text.len = 0;
		client_columns[id].print(&text, &scene->clients[i]);
		least = clamp_int(paint_width(buf_str(&text)), least, most);
	}
	buf_free(&text);
	return least;
}

static struct layout share_width(const struct top *top, int room)
{
	const struct scene *scene = &top->scene;
	int memory_most = clamp_int(room / 5, 15, 32);
	int cgroup = widest(scene, COLUMN_CGROUP, 0, clamp_int(room / 6, 16, 60));
	bool has_cgroups = cgroup > 1 || top->list.order == COLUMN_CGROUP;
	/* The most important first. Each must leave @spare columns over for the command. */
	const struct {
		enum column_id id;
		int width, spare;
	} wishes[] = {
		{ COLUMN_COMMAND, COMMAND_LEAST, 0 },
		{ COLUMN_PID, widest(scene, COLUMN_PID, 4, 10), 0 },
		{ COLUMN_LOAD, 6, 0 },
		{ COLUMN_USER, widest(scene, COLUMN_USER, 5, room < 100 ? 8 : 16), 0 },
		{ COLUMN_MEMORY, widest(scene, COLUMN_MEMORY, 13, memory_most), 0 },
		{ COLUMN_DEVICE, widest(scene, COLUMN_DEVICE, 7, 8), 0 },
		{ COLUMN_CPU, top->replay && top->list.order != COLUMN_CPU ? 0 : 6, 0 },
		{ COLUMN_CGROUP, has_cgroups ? clamp_int(cgroup, 7, room) : 0,
		  COMMAND_ENOUGH - COMMAND_LEAST },
		{ COLUMN_ENGINES, clamp_int(room / 5, 14, 40), COMMAND_ENOUGH - COMMAND_LEAST },
	};
	struct layout layout = {};
	int spare = room + 1;

	/* The column that the list is sorted by is always shown. */
	for (size_t i = 0; i < ARRAY_SIZE(wishes); i++) {
		if (wishes[i].id != top->list.order)
			continue;
		layout.widths[wishes[i].id] = wishes[i].width;
		spare -= wishes[i].width + 1;
	}
	for (size_t i = 0; i < ARRAY_SIZE(wishes); i++) {
		if (wishes[i].id == top->list.order || !wishes[i].width ||
		    wishes[i].width + 1 + wishes[i].spare > spare)
			continue;
		layout.widths[wishes[i].id] = wishes[i].width;
		spare -= wishes[i].width + 1;
	}
	layout.bar = clamp_int((spare - COMMAND_ENOUGH + COMMAND_LEAST) / 2, 0, 20);
	layout.bar = layout.bar < 4 ? 0 : layout.bar;
	layout.widths[COLUMN_COMMAND] += spare - (layout.bar ? layout.bar + 1 : 0);
	return layout;
}

/* Headings lie on the frame, with a space at each side. */
static void draw_headings(const struct list *list, const struct layout *layout, struct pen pen)
{
	for (enum column_id id = 0; id < COLUMNS; id++) {
		const struct column *column = &client_columns[id];
		int width = layout->widths[id], sorted = id == list->order;
		enum style style = sorted ? STYLE_ACCENT : STYLE_LABEL;
		struct pen at = { pen.y, pen.x - 1, pen.end + 1 };

		if (!width)
			continue;
		width += id == COLUMN_LOAD && layout->bar ? layout->bar + 1 : 0;
		at.x += column->right ? width - (int)strlen(column->heading) - sorted : 0;
		pen_print(&at, style, " %s", column->heading);
		pen_glyph(&at, style, list_descends(list) ? GLYPH_DESCENDING : GLYPH_ASCENDING,
			  sorted);
		pen_print(&at, style, " ");
		pen.x += width + 1;
	}
}

/* If the paths in @text do not fit in @width, keep only the last part of each. */
static void shorten(struct buf *text, int width)
{
	struct buf shorter = {};

	if (paint_width(buf_str(text)) <= width)
		return;
	client_without_directories(&shorter, buf_str(text));
	buf_free(text);
	*text = shorter;
}

static void draw_client(const struct client *client, const struct layout *layout, struct pen pen)
{
	struct buf text = {};

	for (enum column_id id = 0; id < COLUMNS; id++) {
		const struct column *column = &client_columns[id];
		int width = layout->widths[id];

		if (!width)
			continue;
		text.len = 0;
		column->print(&text, client);
		if (id == COLUMN_COMMAND || id == COLUMN_CGROUP)
			shorten(&text, width);
		if (id == COLUMN_LOAD)
			pen_meter(&pen, STYLE_HEAT, layout->bar, client->load_percent / 100);
		pen_cell(&pen, id == COLUMN_MEMORY && client->blocked ? STYLE_BAD : column->style,
			 column->right ? width : -width, buf_str(&text));
	}
	buf_free(&text);
}

static void draw_details(const struct client *client, struct rect inside, int row)
{
	struct pen pen = pen_at(inside, row);

	pen_print(&pen, STYLE_ACCENT, "command ");
	pen_print(&pen, STYLE_PLAIN, "%s", client->cmdline ?: client->name ?: "-");
	pen = pen_at(inside, row + 1);
	pen_print(&pen, STYLE_ACCENT, "user ");
	pen_print(&pen, STYLE_PLAIN, "%s", client->user ?: "-");
	pen_print(&pen, STYLE_ACCENT, "  cgroup ");
	pen_tail(&pen, STYLE_PLAIN, client->cgroup ?: "-");
}

/* Draw the notes from the bottom up, in at most @room rows. Returns the number of rows used. */
static int draw_notes(struct buf *notes, struct rect inside, int room)
{
	const char *line = buf_str(notes);
	int rows;

	for (rows = 0; *line && rows < room; rows++) {
		struct pen pen = pen_at(inside, inside.height - 1 - rows);
		int len = (int)strcspn(line, "\n");

		pen_print(&pen, STYLE_WARNING, "%.*s", len, line);
		line += len + 1;
	}
	return rows;
}

/* The first row of a page that ends with the row @last. Other holders take a second line. */
static size_t page_start(const struct list *list, size_t last, int lines)
{
	size_t first = last + 1;

	while (first && (lines -= list->rows[first - 1].client->sharers ? 2 : 1) >= 0)
		first--;
	return min_u64(first, last);
}

static void scroll_to_selection(struct list *list, bool in_list, int lines)
{
	if (!in_list || !list->count) {
		list->first = 0;
		return;
	}
	if (list->found)
		list->first = max_u64(min_u64(list->first, list->cursor),
				      page_start(list, list->cursor, lines));
	list->first = min_u64(list->first, page_start(list, list->count - 1, lines));
}

static void draw_foot(struct list *list, struct pen pen)
{
	if (list->page < list->count)
		pen_last(&pen, STYLE_LABEL, " %zu-%zu of %zu, %zu more ", list->first + 1,
			 list->first + list->page, list->count, list->count - list->page);
	if (list->filter.len)
		pen_print(&pen, STYLE_WARNING, " filter '%s' hides %zu ", buf_str(&list->filter),
			  list->unfiltered - list->count);
}

void processes_draw(struct top *top, struct rect rect)
{
	struct rect inside = paint_frame(rect, STYLE_FRAME);
	struct layout layout = share_width(top, inside.width);
	struct list *list = &top->list;
	const struct client *selected = top->in_list ? list_selected(list) : NULL;
	struct pen pen = pen_at(inside, 0);
	int lines = inside.height;

	draw_headings(list, &layout, pen_at(inside, -1));
	if (selected && lines >= DETAILS_LEAST) {
		lines -= DETAIL_ROWS;
		draw_details(selected, inside, lines);
	} else {
		lines -= draw_notes(&top->scene.notes, inside, (lines + 1) / 3);
	}
	if (!list->count && list->unfiltered)
		pen_print(&pen, STYLE_LABEL, "no client matches the filter");
	else if (!list->count && top->scene.n_clients)
		pen_print(&pen, STYLE_LABEL, "only other devices have clients");
	else if (!list->count && top->scene.no_clients)
		pen_print(&pen, STYLE_LABEL, "%s", top->scene.no_clients);

	scroll_to_selection(list, top->in_list, lines);
	list->page = 0;
	for (int line = 0; line < lines && list->first + list->page < list->count; list->page++) {
		const struct client *client = list->rows[list->first + list->page].client;

		pen = pen_at(inside, line++);
		draw_client(client, &layout, pen);
		if (selected && client == selected) {
			paint_select(pen);
			pen.x--;
			pen_print(&pen, STYLE_ACCENT, ">");
		}
		if (client->sharers && line < lines) {
			pen = pen_at(inside, line++);
			pen_print(&pen, STYLE_LABEL, "%*s shared with %s",
				  layout.widths[COLUMN_PID], "", client->sharers);
		}
	}
	draw_foot(list, pen_at(inside, inside.height));
}
