// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "lib/counter.h"
#include "procs/clients.h"
#include "procs/wake.h"

/* One struct drm_file in the kernel. Several descriptors and processes may share it. */
struct open_file {
	struct device *dev;
	struct holders holders;
	struct fdinfo info;
	uint64_t read_ns, window_ns;	/* when @info was read, and the time since the last read */
	bool lost_engine;		/* its fdinfo has stopped naming an engine at some time */
	bool idle;			/* the last scan had it too, and it shows no work since */
};

static struct open_file *find_file(const struct clients *clients, const struct open_file *like)
{
	if (like->info.client_id == UNKNOWN)
		return NULL;
	for (size_t i = 0; i < clients->n_files; i++)
		if (clients->files[i].dev == like->dev &&
		    clients->files[i].info.client_id == like->info.client_id)
			return &clients->files[i];
	return NULL;
}

/* drm-pdev overrules the node, which may be that of a partition of the device. */
static struct device *device_at(const struct source *src, struct device *of_node, const char *pdev)
{
	struct device *dev;

	if (of_node && of_node->bus_id && !strcmp(of_node->bus_id, pdev))
		return of_node;
	for (size_t i = 0; (dev = source_device(src, i)); i++)
		if (dev->present && dev->bus_id && !strcmp(dev->bus_id, pdev))
			return dev;
	return of_node;
}

static void add_file(struct clients *clients, const struct source *src,
		     const struct descriptor *found)
{
	const struct reading *fdinfo = found->fdinfo ?: &(struct reading){ .blocked = true };
	struct open_file parsed = { .read_ns = fdinfo->done_ns ?: now_ns() }, *file;

	if (!fdinfo->blocked && !fdinfo->done_ns)
		return;
	if (dt_fdinfo_parse(&parsed.info, fdinfo->text.data, fdinfo->text.len))
		out_of_memory();
	parsed.dev = device_at(src, found->dev, parsed.info.pdev);
	file = find_file(clients, &parsed);
	if (file || !parsed.dev) {
		dt_fdinfo_free(&parsed.info);
	} else {
		clients->files = xreallocarray(clients->files, clients->n_files + 1, sizeof(*file));
		file = &clients->files[clients->n_files++];
		*file = parsed;
	}
	if (file)
		holders_add(&file->holders, found);
}

/* Whether a file that the last scan lacks was opened since. The kernel's ids only grow. */
static bool is_new(const struct open_file *file, const struct clients *before, uint64_t pid)
{
	for (size_t i = 0; i < before->count; i++)
		if (before->at[i].pid == pid && (before->at[i].blocked || before->at[i].asleep))
			return false;
	for (size_t i = 0; i < before->n_files; i++)
		if (before->files[i].info.client_id != UNKNOWN &&
		    before->files[i].info.client_id > file->info.client_id)
			return false;
	return file->info.client_id != UNKNOWN;
}

static void measure(struct open_file *file, const struct clients *before, uint64_t pid)
{
	static const struct fdinfo nothing;
	const struct open_file *old = find_file(before, file);
	uint64_t since_ns = old ? old->read_ns : before->scanned_ns;

	file->idle = old;
	/* The same text again: remember what dt_counters_measure() made of its dips and resets. */
	if (old && old->read_ns == file->read_ns)
		memcpy(file->info.counters, old->info.counters, sizeof(old->info.counters));
	if (!since_ns || file->read_ns <= since_ns)
		return;
	file->window_ns = file->read_ns - since_ns;
	/* amdgpu names an engine only once it is used. But one that comes back is not new. */
	file->lost_engine = old && (old->lost_engine ||
				    file->info.engines.count < old->info.engines.count);
	dt_counters_measure(&file->info, old ? &old->info : &nothing, file->window_ns,
			    old ? !file->lost_engine : is_new(file, before, pid));
	for (size_t i = 0; i < file->info.engines.count; i++) {
		uint64_t busy_ns = file->info.engines.at[i].window_busy_ns;

		file->idle &= !busy_ns || busy_ns == UNKNOWN;
	}
}

/*
 * If all of @dev's files are idle, reuse their fdinfo until its idle period ends. Periods count
 * from the clock's zero, so that programs which watch the same device all pause together.
 */
static void let_sleep(const struct clients *now, const struct proc_walk *walk,
		      const struct device *dev)
{
	uint64_t period_ns = fdinfo_idle_period(dev);

	for (size_t i = 0; i < now->n_files; i++)
		if (now->files[i].dev == dev && !now->files[i].idle)
			period_ns = 0;
	for (size_t i = 0; i < walk->count; i++) {
		struct reading *fdinfo = walk->at[i].fdinfo;

		if (walk->at[i].dev == dev && fdinfo)
			fdinfo->keep_until_ns =
				period_ns ? (fdinfo->done_ns / period_ns + 1) * period_ns : 0;
	}
}

static uint64_t sum(uint64_t a, uint64_t b)
{
	return a == UNKNOWN ? b : b == UNKNOWN ? a : a + b;
}

static void add_parts(struct dt_parts *to, const struct dt_parts *from)
{
	for (size_t i = 0; i < from->count; i++) {
		struct dt_part *part = parts_need(to, from->at[i].name, SIZE_MAX);

		part->capacity = from->at[i].capacity;
		part->busy_ns = sum(part->busy_ns, from->at[i].busy_ns);
		part->window_busy_ns = sum(part->window_busy_ns, from->at[i].window_busy_ns);
		part->used_bytes = sum(part->used_bytes, from->at[i].used_bytes);
	}
}

static void add_usage(struct client *client, const struct open_file *file,
		      const struct reading *fdinfo)
{
	const struct dt_parts *engines = &file->info.engines;

	client->has_stats |= file->info.has_stats;
	client->asleep |= !fdinfo;
	client->blocked |= fdinfo && fdinfo->blocked;
	for (size_t i = 0; i < engines->count; i++) {
		client->has_counters |= engines->at[i].busy_ns != UNKNOWN ||
					file->info.counters[i].total_cycles != UNKNOWN;
		if (engines->at[i].window_busy_ns == UNKNOWN)
			parts_need(&client->unknown, engines->at[i].name, SIZE_MAX);
	}
	if (!client->engines.count)
		client->window_ns = file->window_ns;
	add_parts(&client->engines, engines);
	add_parts(&client->gains, engines);
	add_parts(&client->regions, &file->info.regions);

	/* Part of the work is a lower bound, but it cannot show that the process is idle. */
	for (size_t i = 0; i < client->engines.count; i++) {
		struct dt_part *engine = &client->engines.at[i];

		if (!engine->window_busy_ns &&
		    (client->blocked || dt_parts_find(&client->unknown, engine->name)))
			engine->window_busy_ns = UNKNOWN;
	}
	client->load_percent = dt_engines_derive(&client->engines, client->window_ns);
	if (client->unknown.count && client->load_percent == 0)
		client->load_percent = NAN;
}

static void measure_cpu(struct client *client, struct reading *stat, const struct clients *before)
{
	const char *text = buf_str(&stat->text);

	client->start_ticks = proc_stat_parse(text, PROC_START_TIME);
	client->cpu_ticks = sum(proc_stat_parse(text, PROC_USER_TIME),
				proc_stat_parse(text, PROC_SYSTEM_TIME));
	client->cpu_read_ns = stat->done_ns;
	client->cpu_percent = NAN;
	for (size_t i = 0; i < before->count; i++) {
		const struct client *old = &before->at[i];
		uint64_t ticks = dt_step(client->cpu_ticks, old->cpu_ticks);

		if (old->pid != client->pid || old->start_ticks != client->start_ticks ||
		    ticks == UNKNOWN || client->cpu_read_ns <= old->cpu_read_ns)
			continue;
		client->cpu_percent = 100 * (double)ticks / (double)sysconf(_SC_CLK_TCK) *
				      NS_PER_S / (double)(client->cpu_read_ns - old->cpu_read_ns);
	}
}

static struct client *client_of(struct clients *clients, struct device *dev,
				const struct descriptor *owner, const struct clients *before)
{
	struct client *client;

	for (size_t i = 0; i < clients->count; i++)
		if (clients->at[i].dev == dev && (pid_t)clients->at[i].pid == owner->pid)
			return &clients->at[i];
	clients->at = xreallocarray(clients->at, clients->count + 1, sizeof(*client));
	client = &clients->at[clients->count++];
	*client = (struct client){
		.dev = dev,
		.pid = owner->pid,
		.name = proc_name(owner->pid),
		.user = proc_words(owner->user),
		.cmdline = proc_words(owner->cmdline),
		.cgroup = proc_cgroup(owner->cgroup),
		.time_ns = wallclock_now(),
	};
	measure_cpu(client, owner->stat, before);
	return client;
}

int clients_scan(struct clients *clients, const struct source *src, uint64_t deadline)
{
	const struct proc_walk *walk = &clients->walk;
	const struct device *dev;
	struct clients now = {};
	int ret;

	if (!walk->started_ns && proc_walk(&clients->walk, src))
		return -1;
	ret = readings_run(deadline);
	if (ret)
		return ret;
	now.scanned_ns = walk->started_ns;
	now.gaps = walk->gaps;
	for (size_t i = 0; i < walk->count; i++)
		add_file(&now, src, &walk->at[i]);
	for (size_t i = 0; i < now.n_files; i++) {
		struct open_file *file = &now.files[i];
		const struct descriptor *owner = holders_owner(&file->holders, now.gaps);
		struct client *client = client_of(&now, file->dev, owner, clients);

		measure(file, clients, client->pid);
		add_usage(client, file, owner->fdinfo);
		for (size_t h = 0; h < file->holders.count; h++)
			if (file->holders.at[h].pid != owner->pid)
				holders_add(&client->others, &file->holders.at[h]);
	}
	for (size_t i = 0; i < now.count; i++)
		holders_list(&now.at[i].others, &now.at[i].shared_with, &now.at[i].sharers);
	for (size_t i = 0; (dev = source_device(src, i)); i++)
		let_sleep(&now, walk, dev);
	clients_free(clients);
	*clients = now;
	return 0;
}

void clients_free(struct clients *clients)
{
	for (size_t i = 0; i < clients->count; i++)
		client_release(&clients->at[i]);
	for (size_t i = 0; i < clients->n_files; i++) {
		free(clients->files[i].holders.at);
		dt_fdinfo_free(&clients->files[i].info);
	}
	free(clients->at);
	free(clients->files);
	free(clients->walk.at);
	*clients = (struct clients){};
}

void clients_sort(struct clients *clients)
{
	if (clients->count)
		qsort(clients->at, clients->count, sizeof(*clients->at), client_compare);
}
