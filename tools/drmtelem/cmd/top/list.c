// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "cmd/top/list.h"

static bool matches(const struct client *client, const char *filter)
{
	struct buf text = {};
	bool found;

	/* A filter holds no newline, so it cannot match across two of these. */
	buf_u64(&text, client->pid);
	buf_printf(&text, "\n%s\n%s\n%s\n%s\n", client->user ?: "", client->cmdline ?: "",
		   client->cgroup ?: "", client->dev->name);
	client_columns[COLUMN_COMMAND].print(&text, client);
	found = strcasestr(buf_str(&text), filter);
	buf_free(&text);
	return found;
}

static struct list_row row_of(const struct client *client, const struct column *column)
{
	struct list_row row = { client, 0, NULL };
	struct buf text = {};

	if (column->number) {
		row.number = column->number(client);
		return row;
	}
	column->print(&text, client);
	row.text = (char *)buf_str(&text);
	for (char *at = row.text; *at; at++)
		*at = (char)tolower((unsigned char)*at);
	row.number = strcmp(row.text, "-") != 0 ? 0 : NAN;
	return row;
}

/* An unknown number comes last in either order. */
static int compare_numbers(double x, double y, bool descending)
{
	if (isnan(x) || isnan(y))
		return !!isnan(x) - !!isnan(y);
	return descending ? (x < y) - (x > y) : (x > y) - (x < y);
}

static int compare_column(const struct client *x, const struct client *y, enum column_id id)
{
	const struct column *column = &client_columns[id];

	return compare_numbers(column->number(x), column->number(y), column->descending);
}

static int compare_rows(const void *a, const void *b, void *list)
{
	const struct list_row *x = a, *y = b;
	bool descending = list_descends(list);
	int ret = compare_numbers(x->number, y->number, descending);

	if (!ret && x->text)
		ret = descending ? strverscmp(y->text, x->text) : strverscmp(x->text, y->text);
	return ret ?: compare_column(x->client, y->client, COLUMN_LOAD) ?:
	       compare_column(x->client, y->client, COLUMN_MEMORY) ?:
	       compare_column(x->client, y->client, COLUMN_PID) ?:
	       strverscmp(x->client->dev->name, y->client->dev->name);
}

static void drop_rows(struct list *list)
{
	while (list->count)
		free(list->rows[--list->count].text);
}

void list_arrange(struct list *list, const struct scene *scene, const struct device *only)
{
	drop_rows(list);
	list->rows = xreallocarray(list->rows, scene->n_clients + 1, sizeof(*list->rows));
	list->unfiltered = 0;
	for (size_t i = 0; i < scene->n_clients; i++) {
		const struct client *client = &scene->clients[i];

		if (only && client->dev != only)
			continue;
		list->unfiltered++;
		if (matches(client, buf_str(&list->filter)))
			list->rows[list->count++] = row_of(client, &client_columns[list->order]);
	}
	qsort_r(list->rows, list->count, sizeof(*list->rows), compare_rows, list);

	list->found = false;
	for (size_t i = 0; i < list->count && !list->found; i++) {
		const struct client *client = list->rows[i].client;

		list->found = client->dev == list->dev && client->pid == list->pid &&
			      client->start_ticks == list->start_ticks;
		if (list->found)
			list->cursor = i;
	}
}

void list_select(struct list *list, size_t index)
{
	const struct client *client;

	if (!list->count)
		return;
	list->cursor = min_u64(index, list->count - 1);
	client = list->rows[list->cursor].client;
	list->dev = client->dev;
	list->pid = client->pid;
	list->start_ticks = client->start_ticks;
	list->found = true;
}

const struct client *list_selected(const struct list *list)
{
	return list->found ? list->rows[list->cursor].client : NULL;
}

bool list_descends(const struct list *list)
{
	return client_columns[list->order].descending != list->reversed;
}

void list_free(struct list *list)
{
	drop_rows(list);
	free(list->rows);
	buf_free(&list->filter);
}
