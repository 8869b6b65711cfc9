// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "procs/clients.h"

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

static int compare_pids(const void *a, const void *b)
{
	const struct client *x = a, *y = b;

	return compare_u64(x->pid, y->pid) ?: compare_u64((uintptr_t)x->dev, (uintptr_t)y->dev);
}

/* @clients must be sorted with compare_pids(). */
static struct client *find_client(const struct clients *clients, pid_t pid, struct device *dev)
{
	const struct client key = { .dev = dev, .pid = pid };

	if (!clients->count)
		return NULL;
	return bsearch(&key, clients->at, clients->count, sizeof(key), compare_pids);
}

/* @old is the same client in the last scan, or NULL. */
static void measure_cpu(struct client *client, struct reading *stat, const struct client *old)
{
	const char *text = buf_str(&stat->text);
	uint64_t ticks;

	client->start_ticks = proc_stat_parse(text, PROC_START_TIME);
	client->cpu_ticks = sum(proc_stat_parse(text, PROC_USER_TIME),
				proc_stat_parse(text, PROC_SYSTEM_TIME));
	client->cpu_read_ns = stat->done_ns;
	client->cpu_percent = NAN;
	if (!old || old->start_ticks != client->start_ticks)
		return;
	ticks = dt_step(client->cpu_ticks, old->cpu_ticks);
	if (ticks != UNKNOWN && client->cpu_read_ns > old->cpu_read_ns)
		client->cpu_percent = 100 * (double)ticks / (double)sysconf(_SC_CLK_TCK) *
				      NS_PER_S / (double)(client->cpu_read_ns - old->cpu_read_ns);
}

static struct client *add_client(struct clients *clients, const struct open_file *file)
{
	const struct descriptor *owner = file->owner;
	struct client *client;

	clients->at = array_grow(clients->at, clients->count, sizeof(*client));
	client = &clients->at[clients->count++];
	*client = (struct client){
		.dev = file->dev,
		.pid = owner->pid,
		.name = proc_stat_name(buf_str(&owner->stat->text)) ?: proc_name(owner->pid),
		.user = proc_words(owner->user),
		.cmdline = proc_words(owner->cmdline),
		.cgroup = proc_cgroup(owner->cgroup),
		.time_ns = wallclock_now(),
	};
	return client;
}

/* Whether the scan @before left some file of the process unread, on any device */
static bool was_unread(const struct clients *before, const struct source *src, pid_t pid)
{
	struct device *dev;

	for (size_t i = 0; (dev = source_device(src, i)); i++) {
		const struct client *old = find_client(before, pid, dev);

		if (old && (old->blocked || old->asleep))
			return true;
	}
	return false;
}

static int compare_owners(const void *a, const void *b)
{
	const struct open_file *x = *(struct open_file *const *)a;
	const struct open_file *y = *(struct open_file *const *)b;

	return compare_u64(x->owner->pid, y->owner->pid) ?:
	       compare_u64((uintptr_t)x->dev, (uintptr_t)y->dev) ?: (x > y) - (x < y);
}

/* Make a client of the files that have the same owner and device. */
static void add_clients(struct clients *now, const struct clients *before, const struct source *src)
{
	struct open_file **files = xreallocarray(NULL, now->files.count + 1, sizeof(void *));
	struct client *client = NULL;
	bool unread = false;

	for (size_t i = 0; i < now->files.count; i++) {
		files[i] = &now->files.at[i];
		files[i]->owner = holders_owner(&files[i]->holders, now->gaps);
	}
	qsort(files, now->files.count, sizeof(void *), compare_owners);
	for (size_t i = 0; i < now->files.count; i++) {
		struct open_file *file = files[i];
		const struct descriptor *owner = file->owner;

		if (!client || (pid_t)client->pid != owner->pid || client->dev != file->dev) {
			const struct client *old = find_client(before, owner->pid, file->dev);

			client = add_client(now, file);
			measure_cpu(client, owner->stat, old);
			unread = was_unread(before, src, owner->pid);
		}
		file_measure(file, &before->files, before->scanned_ns, !unread && !owner->late);
		add_usage(client, file, owner->fdinfo);
		for (size_t h = 0; h < file->holders.count; h++)
			if (file->holders.at[h].pid != owner->pid)
				holders_add(&client->others, &file->holders.at[h]);
	}
	free(files);
}

/* Replace the clients with those of the scan whose readings are done. */
static void end_scan(struct clients *clients, const struct source *src)
{
	const struct scanner *scanner = &clients->scanner;
	struct clients now = {
		.scanned_ns = scanner->table.updated_ns,
		.gaps = scanner->walk.gaps,
		.delay_ns = search_delay(&scanner->table),
	};
	const struct device *dev;

	if (clients->count)
		qsort(clients->at, clients->count, sizeof(*clients->at), compare_pids);
	files_collect(&now.files, &clients->files, &scanner->walk, src);
	add_clients(&now, clients, src);
	for (size_t i = 0; i < now.count; i++) {
		holders_sort(&now.at[i].others);
		holders_list(&now.at[i].others, &now.at[i].shared_with, &now.at[i].sharers);
	}
	for (size_t i = 0; (dev = source_device(src, i)); i++)
		files_let_sleep(&now.files, &scanner->walk, dev);
	clients_forget(clients);
	now.scanner = *scanner;
	*clients = now;
}

static int advance(struct clients *clients, const struct source *src, uint64_t deadline)
{
	struct scanner *scanner = &clients->scanner;
	int ret;

	if (!scanner->scanning) {
		uint64_t now = now_ns();

		if (proc_table_update(&scanner->table, now))
			return -1;
		search_begin(&scanner->search, budget_grant(&scanner->budget, now));
		scanner->scanning = true;
	}
	if (!scanner->walk.done) {
		if (!search_run(&scanner->search, &scanner->table, deadline))
			return 1;
		proc_walk(&scanner->walk, &scanner->table, src);
	}
	ret = readings_run(deadline);
	if (!ret)
		end_scan(clients, src);
	return ret;
}

int clients_scan(struct clients *clients, const struct source *src, uint64_t deadline)
{
	struct scanner *scanner = &clients->scanner;
	uint64_t search_ns = scanner->scanning ? scanner->search.spent_ns : 0;
	uint64_t total_ns = cpu_time_ns() + readers_cpu_ns();
	int ret = advance(clients, src, deadline);

	total_ns = cpu_time_ns() + readers_cpu_ns() - total_ns;
	search_ns = min_u64(scanner->search.spent_ns - search_ns, total_ns);
	budget_charge(&scanner->budget, total_ns - search_ns, search_ns);
	return ret;
}

uint64_t clients_due(const struct clients *clients)
{
	const struct scanner *scanner = &clients->scanner;

	return scanner->table.updated_ns + budget_period(&scanner->budget);
}

void clients_forget(struct clients *clients)
{
	for (size_t i = 0; i < clients->count; i++)
		client_release(&clients->at[i]);
	free(clients->at);
	files_free(&clients->files);
	free(clients->scanner.walk.at);
	clients->scanner.walk = (struct proc_walk){};
	clients->scanner.scanning = false;
	*clients = (struct clients){ .scanner = clients->scanner };
}

void clients_free(struct clients *clients)
{
	clients_forget(clients);
	proc_table_free(&clients->scanner.table);
	*clients = (struct clients){};
}

void clients_sort(struct clients *clients)
{
	if (clients->count)
		qsort(clients->at, clients->count, sizeof(*clients->at), client_compare);
}
