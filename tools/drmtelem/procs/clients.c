// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "procs/clients.h"
#include "procs/fdinfo.h"
#include "procs/proc.h"

/* One struct drm_file of the kernel's, however many descriptors lead to it. */
struct open_file {
	struct device *dev;
	pid_t *holders;
	size_t n_holders;
	struct fdinfo info;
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
	parsed.info.usage.timestamp_ns = now_ns();
	file = find_file(clients, &parsed);
	if (file) {
		sample_free(&parsed.info.usage);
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
	struct sample *usage = &file->info.usage;

	if (!before->scanned_ns)
		return;
	usage->window_ns = usage->timestamp_ns -
			   (old ? old->info.usage.timestamp_ns : before->scanned_ns);
	for (size_t i = 0; i < usage->n_engines; i++) {
		struct engine *engine = &usage->engines[i];
		const struct engine *then = NULL;

		if (old)
			then = sample_engine(&old->info.usage, engine->name);
		/* A new file has done all its work since. So has an engine that is newly named. */
		if (!then && file->info.client_id != UNKNOWN)
			engine->window_busy_ns = engine->busy_ns;
		if (!then || then->busy_ns == UNKNOWN)
			continue;
		/* A counter may step back for a while; the larger value stands. */
		engine->busy_ns = max_u64(engine->busy_ns, then->busy_ns);
		engine->window_busy_ns = counter_step(engine->busy_ns, then->busy_ns);
	}
}

static uint64_t sum(uint64_t a, uint64_t b)
{
	return a == UNKNOWN ? b : b == UNKNOWN ? a : a + b;
}

static void add_usage(struct sample *to, const struct sample *from)
{
	for (size_t i = 0; i < from->n_engines; i++) {
		const struct engine *e = &from->engines[i];
		struct engine *engine = (struct engine *)sample_engine(to, e->name);

		if (!engine) {
			*sample_add_engine(to, "") = *e;
			continue;
		}
		engine->busy_ns = sum(engine->busy_ns, e->busy_ns);
		engine->window_busy_ns = sum(engine->window_busy_ns, e->window_busy_ns);
	}
	for (size_t i = 0; i < from->n_regions; i++) {
		const struct region *r = &from->regions[i];
		struct region *region = (struct region *)sample_region(to, r->name);

		if (region)
			region->used_bytes = sum(region->used_bytes, r->used_bytes);
		else
			*sample_add_region(to, "") = *r;
	}
	sample_derive(to);
}

static struct client *client_of(struct clients *clients, struct open_file *file)
{
	pid_t pid = owner_of(file);
	struct client *client;

	for (size_t i = 0; i < clients->count; i++)
		if (clients->at[i].dev == file->dev && (pid_t)clients->at[i].usage.pid == pid)
			return &clients->at[i];
	clients->at = xreallocarray(clients->at, clients->count + 1, sizeof(*client));
	client = &clients->at[clients->count++];
	*client = (struct client){
		.dev = file->dev,
		.has_stats = file->info.has_stats,
		.usage = {
			.pid = pid,
			.name = proc_name(pid),
			.time_ns = wallclock_now(),
			.window_ns = file->info.usage.window_ns,
			.window_busy_ns = UNKNOWN,
		},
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
		add_usage(&client_of(&now, &now.files[i])->usage, &now.files[i].info.usage);
	}
	clients_free(clients);
	*clients = now;
	return 0;
}

void clients_free(struct clients *clients)
{
	for (size_t i = 0; i < clients->count; i++) {
		free(clients->at[i].usage.name);
		sample_free(&clients->at[i].usage);
	}
	for (size_t i = 0; i < clients->n_files; i++) {
		free(clients->files[i].holders);
		sample_free(&clients->files[i].info.usage);
	}
	free(clients->at);
	free(clients->files);
	*clients = (struct clients){};
}

static uint64_t load_rank(const struct sample *usage)
{
	return isnan(usage->load_percent) ? 0 : 1 + (uint64_t)(usage->load_percent * 10 + 0.5);
}

/* Regions may overlap, so the fullest one stands for all. */
static uint64_t memory_rank(const struct sample *usage)
{
	uint64_t most = 0;

	for (size_t i = 0; i < usage->n_regions; i++)
		most = max_u64(most, usage->regions[i].used_bytes);
	return most;
}

static int descending(uint64_t a, uint64_t b)
{
	return (a < b) - (a > b);
}

static int compare(const void *a, const void *b, void *order)
{
	const struct client *x = a, *y = b;
	int load = descending(load_rank(&x->usage), load_rank(&y->usage));
	int memory = descending(memory_rank(&x->usage), memory_rank(&y->usage));
	int ret = *(enum client_order *)order == CLIENTS_BY_LOAD ? load ?: memory : memory ?: load;

	return ret ?: descending(y->usage.pid, x->usage.pid) ?:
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
		engines |= clients->at[i].usage.n_engines > 0;
	}
	if (any && !stats)
		buf_printf(notes, "%s: its driver has no fdinfo to give figures by process\n",
			   dev->name);
	else if (any && !engines)
		explain_no_engines(dev, notes);
	return any;
}

void client_engines(struct buf *buf, const struct sample *usage)
{
	size_t shown = 0;

	for (size_t i = 0; i < usage->n_engines; i++) {
		if (!(usage->engines[i].load_percent > 0))
			continue;
		buf_printf(buf, "%s%s ", shown++ ? ", " : "", usage->engines[i].name);
		text_percent(buf, usage->engines[i].load_percent);
	}
	if (!shown)
		buf_putc(buf, '-');
}

void client_regions(struct buf *buf, const struct sample *usage)
{
	size_t shown = 0;

	for (size_t i = 0; i < usage->n_regions; i++) {
		if (!usage->regions[i].used_bytes)
			continue;
		buf_printf(buf, "%s%s ", shown++ ? ", " : "", usage->regions[i].name);
		text_bytes(buf, usage->regions[i].used_bytes);
	}
	if (!shown)
		buf_puts(buf, usage->n_regions ? "0B" : "-");
}
