// SPDX-License-Identifier: MIT
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "procs/wake.h"
#include "procs/walk.h"

#define USER_NS (60 * NS_PER_S)		/* how long a user's name is remembered */

/* A name service on the network can block too. */
static bool read_user(struct buf *text, const char *uid)
{
	const struct passwd *user = getpwuid(strtoul(uid, NULL, 10));

	buf_puts(text, user ? user->pw_name : uid);
	return true;
}

static struct device *device_of(const struct source *src, const struct node *node)
{
	struct device *dev;

	for (size_t i = 0; (dev = source_device(src, i)); i++)
		if (dev->present && dt_is_node(node->major, node->minor, dev->primary_minor,
					       dev->render_minor, dev->accel_minor))
			break;
	return dev;
}

/* An amdgpu partition is a device without a driver. Its fdinfo names the GPU in drm-pdev. */
static bool may_be_partition(const struct node *node)
{
	char path[READING_PATH_SIZE];

	snprintf(path, sizeof(path), "/sys/dev/char/%d:%u/device/driver", DRM_MAJOR, node->minor);
	return node->major == DRM_MAJOR && access(path, F_OK);
}

static struct reading *add_file(const char *task, const char *name, const struct device *dev)
{
	char path[READING_PATH_SIZE];

	stpcpy(stpcpy(stpcpy(path, task), "/"), name);
	return readings_add(proc_read_file, path, dev);
}

/* Add the readings that all of a process's descriptors share. Returns false if it has gone. */
static bool add_process(struct descriptor *found, const char *task, uint64_t now)
{
	char name[TASK_DIR_SIZE];
	struct stat owner;

	/* The directory belongs to the effective user. */
	if (stat(task, &owner))
		return false;
	/* Read first: if the pid is reused meanwhile, the start time is not the newer process's. */
	snprintf(name, sizeof(name), "/proc/%d", found->pid);
	found->stat = add_file(name, "stat", found->dev);
	snprintf(name, sizeof(name), "%u", owner.st_uid);
	found->user = readings_add(read_user, name, NULL);
	found->user->keep_until_ns = found->user->keep_until_ns ?: now + USER_NS;
	found->cmdline = add_file(task, "cmdline", found->dev);
	found->cgroup = add_file(task, "cgroup", found->dev);
	return true;
}

static void add_descriptors(struct proc_walk *walk, struct process *process,
			    const struct source *src, uint64_t now)
{
	char task[TASK_DIR_SIZE], name[sizeof("fdinfo/-2147483648")];
	struct descriptor found = { .pid = process->pid };

	process_confirm(process);
	process_dir(process, task);
	for (size_t i = 0; i < process->n_nodes; i++) {
		struct node *node = &process->nodes[i];

		found.dev = device_of(src, node);
		found.late = node->late;
		node->late = false;
		if (!found.dev && !may_be_partition(node))
			continue;
		if (!found.stat && !add_process(&found, task, now))
			return;
		snprintf(name, sizeof(name), "fdinfo/%d", node->fd);
		found.fdinfo = NULL;
		if (!fdinfo_would_wake(found.dev))
			found.fdinfo = add_file(task, name, found.dev);
		walk->at = array_grow(walk->at, walk->count, sizeof(found));
		walk->at[walk->count++] = found;
	}
}

void proc_walk(struct proc_walk *walk, struct proc_table *table, const struct source *src)
{
	*walk = (struct proc_walk){ .gaps = table->gaps, .done = true };
	readings_begin();
	for (size_t i = 0; i < table->count; i++) {
		struct process *process = &table->at[i].process;

		if (process->denied)
			walk->gaps |= PROC_DENIED;
		if (process->n_nodes)
			add_descriptors(walk, process, src, table->updated_ns);
	}
}
