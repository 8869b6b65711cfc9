// SPDX-License-Identifier: MIT
#include <search.h>
#include <stdlib.h>

#include "base/clock.h"
#include "lib/counter.h"
#include "procs/files.h"
#include "procs/wake.h"

static int compare_ids(const void *a, const void *b)
{
	const struct open_file *x = a, *y = b;

	return compare_u64(x->info.client_id, y->info.client_id) ?:
	       compare_u64((uintptr_t)x->dev, (uintptr_t)y->dev);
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

/* Returns the file that was already there with @file's id, or else @file. */
static struct open_file *insert(struct open_files *files, struct open_file *file)
{
	if (file->info.client_id == UNKNOWN)
		return file;
	files->next_id = max_u64(files->next_id, file->info.client_id + 1);
	return *(struct open_file **)must(tsearch(file, &files->by_id, compare_ids));
}

static void add_file(struct open_files *files, const struct source *src,
		     const struct descriptor *found)
{
	const struct reading *fdinfo = found->fdinfo ?: &(struct reading){ .blocked = true };
	struct open_file *parsed = &files->at[files->count], *file;

	if (!fdinfo->blocked && !fdinfo->done_ns)
		return;
	*parsed = (struct open_file){ .read_ns = fdinfo->done_ns ?: now_ns() };
	if (dt_fdinfo_parse(&parsed->info, fdinfo->text.data, fdinfo->text.len))
		out_of_memory();
	parsed->dev = device_at(src, found->dev, parsed->info.pdev);
	file = parsed->dev ? insert(files, parsed) : NULL;
	if (file == parsed)
		files->count++;
	else
		dt_fdinfo_free(&parsed->info);
	if (file)
		holders_add(&file->holders, found);
}

void files_collect(struct open_files *files, const struct open_files *before,
		   const struct proc_walk *walk, const struct source *src)
{
	/* A file may come back: while it is passed through a socket, no process holds it. */
	files->next_id = before->next_id;
	/* The tree points into the array, which therefore cannot grow. */
	files->at = xreallocarray(NULL, walk->count + 1, sizeof(*files->at));
	for (size_t i = 0; i < walk->count; i++)
		add_file(files, src, &walk->at[i]);
}

void file_measure(struct open_file *file, const struct open_files *before, uint64_t before_ns,
		  bool may_be_new)
{
	static const struct fdinfo nothing;
	struct open_file **found = tfind(file, &before->by_id, compare_ids);
	const struct open_file *old = found ? *found : NULL;
	uint64_t since_ns = old ? old->read_ns : before_ns, id = file->info.client_id;
	/* The kernel's ids only grow. */
	bool is_new = may_be_new && id != UNKNOWN && id >= before->next_id;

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
			    old ? !file->lost_engine : is_new);
	for (size_t i = 0; i < file->info.engines.count; i++) {
		uint64_t busy_ns = file->info.engines.at[i].window_busy_ns;

		file->idle &= !busy_ns || busy_ns == UNKNOWN;
	}
}

void files_let_sleep(const struct open_files *files, const struct proc_walk *walk,
		     const struct device *dev)
{
	uint64_t period_ns = fdinfo_idle_period(dev);

	for (size_t i = 0; i < files->count; i++)
		if (files->at[i].dev == dev && !files->at[i].idle)
			period_ns = 0;
	for (size_t i = 0; i < walk->count; i++) {
		struct reading *fdinfo = walk->at[i].fdinfo;

		if (walk->at[i].dev == dev && fdinfo)
			fdinfo->keep_until_ns =
				period_ns ? (fdinfo->done_ns / period_ns + 1) * period_ns : 0;
	}
}

static void free_nothing(void *file)
{
}

void files_free(struct open_files *files)
{
	for (size_t i = 0; i < files->count; i++) {
		free(files->at[i].holders.at);
		dt_fdinfo_free(&files->at[i].info);
	}
	tdestroy(files->by_id, free_nothing);
	free(files->at);
	*files = (struct open_files){};
}
