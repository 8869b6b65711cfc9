// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "base/units.h"
#include "procs/clients.h"
#include "procs/fdinfo.h"
#include "procs/proc.h"

/* One struct drm_file of the kernel's, however many descriptors lead to it. */
struct open_file {
	struct device *dev;
	pid_t *holders;
	size_t n_holders;
	struct fdinfo info;
	uint64_t read_ns, window_ns;	/* when @info was read, and the time since the last read */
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

static int highest_first(const void *a, const void *b)
{
	return *(const pid_t *)b - *(const pid_t *)a;
}

/*
 * A child that inherits a descriptor seldom uses it. Nor do init and logind,
 * which keep a copy of what they hand to a compositor that starts later.
 */
static pid_t owner_of(struct open_file *file)
{
	size_t count = file->n_holders, i = 0;

	qsort(file->holders, count, sizeof(pid_t), highest_first);
	if (count > 1 && file->holders[count - 1] == 1)
		count--;
	while (i + 1 < count && proc_descends_from(file->holders[i], file->holders, count))
		i++;
	return file->holders[i];
}

static void add_file(const struct proc_file *found, void *data)
{
	struct open_file parsed = { .dev = found->dev }, *file;
	struct clients *clients = data;

	fdinfo_parse(&parsed.info, found->fdinfo->data, found->fdinfo->len);
	parsed.read_ns = now_ns();
	file = find_file(clients, &parsed);
	if (file) {
		fdinfo_free(&parsed.info);
	} else {
		clients->files = xreallocarray(clients->files, clients->n_files + 1, sizeof(*file));
		file = &clients->files[clients->n_files++];
		*file = parsed;
	}
	if (file->n_holders && file->holders[file->n_holders - 1] == found->pid)
		return;
	file->holders = xreallocarray(file->holders, file->n_holders + 1, sizeof(pid_t));
	file->holders[file->n_holders++] = found->pid;
}

static void measure(struct open_file *file, const struct clients *before)
{
	const struct open_file *old = find_file(before, file);

	if (!before->scanned_ns)
		return;
	file->window_ns = file->read_ns - (old ? old->read_ns : before->scanned_ns);
	for (size_t i = 0; i < file->info.engines.count; i++) {
		struct dt_part *engine = &file->info.engines.at[i];
		const struct dt_part *then = NULL;

		if (old)
			then = dt_parts_find(&old->info.engines, engine->name);
		/* A new file has done all its work since. So has an engine that is newly named. */
		if (!then && file->info.client_id != UNKNOWN)
			engine->window_busy_ns = engine->busy_ns;
		if (!then || then->busy_ns == UNKNOWN)
			continue;
		/* A counter may step back for a while; the larger value stands. */
		engine->busy_ns = max_u64(engine->busy_ns, then->busy_ns);
		engine->window_busy_ns = dt_step(engine->busy_ns, then->busy_ns);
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

static void add_usage(struct client *client, const struct fdinfo *info)
{
	add_parts(&client->engines, &info->engines);
	add_parts(&client->regions, &info->regions);
	client->load_percent = dt_engines_derive(&client->engines, client->window_ns);
}

static struct client *client_of(struct clients *clients, struct open_file *file)
{
	pid_t pid = owner_of(file);
	struct client *client;

	for (size_t i = 0; i < clients->count; i++)
		if (clients->at[i].dev == file->dev && (pid_t)clients->at[i].pid == pid)
			return &clients->at[i];
	clients->at = xreallocarray(clients->at, clients->count + 1, sizeof(*client));
	client = &clients->at[clients->count++];
	*client = (struct client){
		.dev = file->dev,
		.has_stats = file->info.has_stats,
		.pid = pid,
		.name = proc_name(pid),
		.time_ns = wallclock_now(),
		.window_ns = file->window_ns,
	};
	return client;
}

int clients_scan(struct clients *clients, const struct source *src)
{
	struct clients now = { .scanned_ns = now_ns() };

	now.gaps = proc_walk(src, add_file, &now);
	if (now.gaps < 0)
		return -1;
	for (size_t i = 0; i < now.n_files; i++) {
		measure(&now.files[i], clients);
		add_usage(client_of(&now, &now.files[i]), &now.files[i].info);
	}
	clients_free(clients);
	*clients = now;
	return 0;
}

void clients_free(struct clients *clients)
{
	for (size_t i = 0; i < clients->count; i++) {
		free(clients->at[i].name);
		free(clients->at[i].engines.at);
		free(clients->at[i].regions.at);
	}
	for (size_t i = 0; i < clients->n_files; i++) {
		free(clients->files[i].holders);
		fdinfo_free(&clients->files[i].info);
	}
	free(clients->at);
	free(clients->files);
	*clients = (struct clients){};
}

static uint64_t load_rank(const struct client *client)
{
	return isnan(client->load_percent) ? 0 : 1 + (uint64_t)(client->load_percent * 10 + 0.5);
}

/* Regions may overlap, so the fullest one stands for all. */
static uint64_t memory_rank(const struct client *client)
{
	uint64_t most = 0;

	for (size_t i = 0; i < client->regions.count; i++)
		most = max_u64(most, client->regions.at[i].used_bytes);
	return most;
}

static int descending(uint64_t a, uint64_t b)
{
	return (a < b) - (a > b);
}

static int compare(const void *a, const void *b, void *order)
{
	const struct client *x = a, *y = b;
	int load = descending(load_rank(x), load_rank(y));
	int memory = descending(memory_rank(x), memory_rank(y));
	int ret = *(enum client_order *)order == CLIENTS_BY_LOAD ? load ?: memory : memory ?: load;

	return ret ?: descending(y->pid, x->pid) ?:
	       strverscmp(x->dev->name, y->dev->name);
}

void clients_sort(struct clients *clients, enum client_order order)
{
	if (clients->count)
		qsort_r(clients->at, clients->count, sizeof(*clients->at), compare, &order);
}

void clients_explain(const struct clients *clients, struct buf *notes)
{
	if (clients->gaps & PROC_DENIED)
		buf_printf(notes, "no permission to look at some processes; %s to see them all\n",
			   geteuid() ? "run as root" : "run with CAP_SYS_PTRACE");
	if (clients->gaps & PROC_NAMESPACE)
		buf_puts(notes,
			 "only this PID namespace is visible; run on the host to see all processes\n");
}

/* Panfrost and panthor count engine time only when told to; panthor takes a mask. */
static void explain_no_engines(const struct device *dev, struct buf *notes)
{
	struct buf path = {};

	buf_printf(&path, "/sys/class/%s/%s/device/profiling",
		   dev->accel_minor == UNKNOWN ? "drm" : "accel", dev->name);
	if (access(buf_str(&path), F_OK))
		buf_printf(notes, "%s: its fdinfo shows no engine time\n", dev->name);
	else
		buf_printf(notes, "%s: profiling is off; write %d to %s\n", dev->name,
			   dev->driver && !strcmp(dev->driver, "panthor") ? 3 : 1, buf_str(&path));
	buf_free(&path);
}

bool clients_explain_device(const struct clients *clients, const struct device *dev,
			    struct buf *notes)
{
	bool any = false, stats = false, engines = false;

	for (size_t i = 0; i < clients->count; i++) {
		if (clients->at[i].dev != dev)
			continue;
		any = true;
		stats |= clients->at[i].has_stats;
		engines |= clients->at[i].engines.count > 0;
	}
	if (any && !stats)
		buf_printf(notes, "%s: its driver has no fdinfo to give figures by process\n",
			   dev->name);
	else if (any && !engines)
		explain_no_engines(dev, notes);
	return any;
}

static void add_name(struct buf *buf, const struct dt_part *part, bool comma)
{
	buf_puts(buf, comma ? ", " : "");
	text_terminal(buf, part->name);
	buf_putc(buf, ' ');
}

void client_engines(struct buf *buf, const struct client *client)
{
	size_t shown = 0;

	for (size_t i = 0; i < client->engines.count; i++) {
		if (!(client->engines.at[i].load_percent > 0))
			continue;
		add_name(buf, &client->engines.at[i], shown++);
		text_percent(buf, client->engines.at[i].load_percent);
	}
	if (!shown)
		buf_putc(buf, '-');
}

void client_regions(struct buf *buf, const struct client *client)
{
	size_t shown = 0;

	for (size_t i = 0; i < client->regions.count; i++) {
		if (!client->regions.at[i].used_bytes)
			continue;
		add_name(buf, &client->regions.at[i], shown++);
		text_bytes(buf, client->regions.at[i].used_bytes);
	}
	if (!shown)
		buf_puts(buf, client->regions.count ? "0B" : "-");
}
