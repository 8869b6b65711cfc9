// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "cmd/serve/usage.h"
#include "format/metrics.h"

/* Users can name their own cgroups, and this keeps them from making a scrape huge. */
#define LABELS_LIMIT	1024

/* These cannot be the path of a cgroup, which starts with a slash. */
#define OVERFLOW	"other"
#define NO_CGROUP	"unknown"

/* What a client's fdinfo said when it could last be read. */
struct last_read {
	const struct device *dev;
	uint64_t pid;
	struct dt_parts engines, regions;
};

struct scan {
	struct usage *usage;
	uint64_t time_ns;
	bool overflowed;
	struct buf bus_id, labels;
	const char *cgroup;
};

size_t usage_series(const struct usage *usage)
{
	return usage->busy.count - usage->busy.overflows +
	       usage->memory.count - usage->memory.overflows;
}

/* A series is looked up by its escaped labels, so names that escape alike share one. */
static const char *labels_of(struct scan *scan, const char *cgroup, const char *kind,
			     const char *name)
{
	struct buf *labels = &scan->labels;

	labels->len = 0;
	buf_puts(labels, "bus_id=");
	text_label(labels, buf_str(&scan->bus_id));
	buf_puts(labels, ",cgroup=");
	text_label(labels, cgroup);
	buf_printf(labels, ",%s=", kind);
	text_label(labels, name);
	return buf_str(labels);
}

static void add(struct scan *scan, struct series_set *set, const char *kind, const char *name,
		uint64_t amount)
{
	const char *labels = labels_of(scan, scan->cgroup, kind, name);
	struct series *series = series_find(set, labels);

	if (!series && usage_series(scan->usage) < scan->usage->series_limit &&
	    scan->labels.len <= LABELS_LIMIT)
		series = series_insert(set, labels, false);
	if (!series) {
		scan->overflowed = true;
		labels = labels_of(scan, OVERFLOW, kind, OVERFLOW);
		series = series_find(set, labels) ?: series_insert(set, labels, true);
	}
	series->seen_ns = scan->time_ns;
	if (amount != UNKNOWN)
		series->value += min_u64(amount, UINT64_MAX - series->value);
}

/* A client still has its memory while its fdinfo is blocked, or is not read during a sleep. */
static struct last_read last_read_of(const struct usage *usage, const struct client *client)
{
	const struct dt_parts *engines = &client->engines, *regions = &client->regions;
	struct last_read read = { .dev = client->dev, .pid = client->pid };

	for (size_t i = 0; (client->blocked || client->asleep) && i < usage->n_last; i++) {
		if (usage->last[i].dev == client->dev && usage->last[i].pid == client->pid) {
			engines = &usage->last[i].engines;
			regions = &usage->last[i].regions;
		}
	}
	parts_append(&read.engines, engines);
	parts_append(&read.regions, regions);
	return read;
}

static void add_client(struct scan *scan, const struct client *client, const struct last_read *read)
{
	struct usage *usage = scan->usage;

	scan->cgroup = client->cgroup ?: NO_CGROUP;
	/* Adding 0 keeps the series of a client that was not read from expiring. */
	for (size_t i = 0; i < read->engines.count; i++)
		add(scan, &usage->busy, "engine", read->engines.at[i].name, 0);
	for (size_t i = 0; i < client->gains.count; i++)
		add(scan, &usage->busy, "engine", client->gains.at[i].name,
		    client->gains.at[i].window_busy_ns);
	for (size_t i = 0; i < read->regions.count; i++)
		add(scan, &usage->memory, "region", read->regions.at[i].name,
		    read->regions.at[i].used_bytes);
}

static void free_last(struct usage *usage)
{
	for (size_t i = 0; i < usage->n_last; i++) {
		free(usage->last[i].engines.at);
		free(usage->last[i].regions.at);
	}
	free(usage->last);
}

void usage_add_scan(struct usage *usage, const struct clients *clients, const struct source *src)
{
	struct last_read *reads = xzalloc((clients->count + 1) * sizeof(*reads));
	struct scan scan = { .usage = usage, .time_ns = now_ns() };

	for (size_t i = 0; i < usage->memory.count; i++)
		usage->memory.at[i].value = 0;
	for (size_t i = 0; i < clients->count; i++) {
		scan.bus_id.len = 0;
		metrics_bus_id(&scan.bus_id, src, clients->at[i].dev);
		reads[i] = last_read_of(usage, &clients->at[i]);
		add_client(&scan, &clients->at[i], &reads[i]);
	}
	series_expire(&usage->memory, scan.time_ns);
	series_expire(&usage->busy, scan.time_ns - min_u64(scan.time_ns, usage->expiry_ns));
	usage->overflows += scan.overflowed;

	free_last(usage);
	usage->last = reads;
	usage->n_last = clients->count;
	buf_free(&scan.bus_id);
	buf_free(&scan.labels);
}

void usage_free(struct usage *usage)
{
	free_last(usage);
	series_free(&usage->busy);
	series_free(&usage->memory);
}
