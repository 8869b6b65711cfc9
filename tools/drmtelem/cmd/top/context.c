// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "cmd/top/context.h"
#include "cmd/top/tally.h"

#define CLIENTS_LIMIT	1024			/* at one moment */
#define LEAST_WINDOW_NS	((int64_t)NS_PER_S)	/* limits of the window by which a line ages */
#define MOST_WINDOW_NS	((int64_t)(60 * NS_PER_S))
#define STALE_WINDOWS	2			/* then a client with no more lines is dropped */

/* The entries of the three tracks. */
struct cpu_line {
	int64_t start_ns, end_ns;
	struct tally load, busiest;
	uint64_t busiest_hz;
};

struct client_line {
	int64_t start_ns, end_ns;
	struct device *dev;
	uint64_t pid;
	double load_percent;
	size_t n_engines, n_regions;
	struct dt_part parts[];		/* then its name, user, command line and cgroup */
};

struct mark_line {
	int64_t ns;
	char name[];
};

struct contexts {
	struct track cpu, clients, marks;
	struct cpu_line last_cpu;
	int64_t longest_ns;		/* of the clients' windows */
};

struct contexts *contexts_new(struct spool *spool)
{
	struct contexts *contexts = xzalloc(sizeof(*contexts));

	contexts->cpu.spool = spool;
	contexts->clients.spool = spool;
	contexts->marks.spool = spool;
	contexts->last_cpu.end_ns = INT64_MIN;
	return contexts;
}

void contexts_free(struct contexts *contexts)
{
	track_free(&contexts->cpu);
	track_free(&contexts->clients);
	track_free(&contexts->marks);
	free(contexts);
}

static int64_t aging_window(int64_t start_ns, int64_t end_ns)
{
	return (int64_t)min_u64(max_u64(end_ns - start_ns, LEAST_WINDOW_NS), MOST_WINDOW_NS);
}

static void add_cpu(struct contexts *contexts, const struct event *event)
{
	struct cpu_line *line = &contexts->last_cpu;

	if (event->end_ns <= line->end_ns)
		return;
	line->start_ns = event->start_ns > line->end_ns ? event->start_ns : line->end_ns;
	line->end_ns = event->end_ns;
	line->busiest_hz = event->context->busiest_freq_hz;
	tally_add(&line->load, event->context->load_percent, line->end_ns - line->start_ns);
	tally_add(&line->busiest, event->context->busiest_load_percent,
		  line->end_ns - line->start_ns);
	track_add(&contexts->cpu, line->end_ns, line, sizeof(*line));
}

static void put_parts(struct buf *entry, const struct dt_parts *parts)
{
	for (size_t i = 0; i < parts->count; i++)
		buf_add(entry, (const char *)&parts->at[i], sizeof(*parts->at));
}

static void put_text(struct buf *entry, const char *text)
{
	buf_puts(entry, text ?: "");
	buf_putc(entry, '\0');
}

static char *take_text(const char **at)
{
	const char *text = *at;

	*at += strlen(text) + 1;
	return *text ? xstrdup(text) : NULL;
}

static void add_client(struct contexts *contexts, const struct event *event)
{
	const struct context *context = event->context;
	struct client_line line = {
		event->start_ns, event->end_ns, event->device, context->pid, context->load_percent,
		context->engines.count, context->regions.count,
	};
	struct buf entry = {};

	buf_add(&entry, (const char *)&line, sizeof(line));
	put_parts(&entry, &context->engines);
	put_parts(&entry, &context->regions);
	put_text(&entry, context->name);
	put_text(&entry, context->user);
	put_text(&entry, context->cmdline);
	put_text(&entry, context->cgroup);
	track_add(&contexts->clients, line.end_ns, entry.data, entry.len);
	if (aging_window(line.start_ns, line.end_ns) > contexts->longest_ns)
		contexts->longest_ns = aging_window(line.start_ns, line.end_ns);
	buf_free(&entry);
}

/* Marks are kept in order and from 0 on, so that a seek can land on each. */
static void add_mark(struct contexts *contexts, const struct event *event)
{
	int64_t least_ns = contexts->marks.last_ns;
	struct mark_line line = { event->end_ns > least_ns ? event->end_ns : least_ns };
	struct buf entry = {};

	buf_add(&entry, (const char *)&line, sizeof(line));
	put_text(&entry, event->context->name);
	track_add(&contexts->marks, line.ns, entry.data, entry.len);
	buf_free(&entry);
}

void contexts_add(struct contexts *contexts, const struct event *event)
{
	if (event->type == EVENT_CPU)
		add_cpu(contexts, event);
	else if (event->type == EVENT_CLIENT)
		add_client(contexts, event);
	else if (event->type == EVENT_MARK)
		add_mark(contexts, event);
}

/* The line that covers @ns, with its totals at @ns; or the one before; or zeroes. */
static struct cpu_line cpu_at(struct contexts *contexts, int64_t ns)
{
	struct cursor cursor;
	const struct cpu_line *found = track_after(&contexts->cpu, ns - 1, &cursor);
	struct cpu_line line = { .end_ns = INT64_MIN };

	if (!found || found->start_ns > ns)
		found = track_until(&contexts->cpu, ns);
	if (found)
		line = *found;
	if (line.end_ns > ns) {
		tally_rewind(&line.load, line.end_ns - ns);
		tally_rewind(&line.busiest, line.end_ns - ns);
	}
	return line;
}

static void fill_client(struct client *client, const struct client_line *line, bool stale)
{
	const char *text = (const char *)&line->parts[line->n_engines + line->n_regions];

	*client = (struct client){
		.dev = line->dev,
		.pid = line->pid,
		.load_percent = stale ? NAN : line->load_percent,
		.cpu_percent = NAN,
		.start_ticks = UNKNOWN,
	};
	client->name = take_text(&text);
	client->user = take_text(&text);
	client->cmdline = take_text(&text);
	client->cgroup = take_text(&text);
	for (size_t i = 0; i < line->n_engines && !stale; i++)
		*parts_add(&client->engines, "") = line->parts[i];
	for (size_t i = 0; i < line->n_regions; i++)
		*parts_add(&client->regions, "") = line->parts[line->n_engines + i];
}

/* A later line of a client replaces an earlier one, unless it starts only at @at_ns. */
static void show_client(struct scene *scene, const struct client_line *line, int64_t at_ns)
{
	int64_t window_ns = aging_window(line->start_ns, line->end_ns);
	struct client *client = NULL;

	if (line->start_ns > at_ns || at_ns - line->end_ns > STALE_WINDOWS * window_ns)
		return;
	for (size_t i = 0; i < scene->n_clients && !client; i++)
		if (scene->clients[i].dev == line->dev && scene->clients[i].pid == line->pid)
			client = &scene->clients[i];
	if (client ? line->start_ns == at_ns : scene->n_clients == CLIENTS_LIMIT)
		return;
	if (client)
		client_release(client);
	fill_client(client ?: scene_add_client(scene), line, at_ns - line->end_ns > window_ns / 2);
}

void contexts_show(struct contexts *contexts, struct scene *scene, int64_t at_ns,
		   int64_t interval_ns)
{
	struct cpu_line then = cpu_at(contexts, at_ns - interval_ns), now = cpu_at(contexts, at_ns);
	const struct mark_line *mark = track_until(&contexts->marks, at_ns);
	int64_t oldest_ns = at_ns - STALE_WINDOWS * contexts->longest_ns;
	const struct client_line *line;
	struct cursor cursor;

	if (now.end_ns > at_ns - interval_ns) {
		scene->cpu_percent = tally_mean(&now.load, &then.load, 0);
		scene->busiest_percent = tally_mean(&now.busiest, &then.busiest, 0);
		scene->busiest_hz = now.busiest_hz;
	}
	if (mark) {
		scene->mark = xstrdup(mark->name);
		scene->mark_ns = mark->ns;
	}
	for (line = track_after(&contexts->clients, oldest_ns - 1, &cursor);
	     line && line->end_ns <= at_ns + contexts->longest_ns; line = track_next(&cursor))
		show_client(scene, line, at_ns);
	scene->no_clients = contexts->longest_ns ? "no client was recorded at this time" :
						   "the recording has no clients";
}

bool contexts_find_mark(struct contexts *contexts, int64_t *ns, bool later)
{
	struct cursor cursor;
	const struct mark_line *mark = later ? track_after(&contexts->marks, *ns, &cursor) :
					       track_until(&contexts->marks, *ns - 1);

	if (mark)
		*ns = mark->ns;
	return mark;
}
