// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/node.h"
#include "procs/proc.h"
#include "procs/process.h"

#define ENTRIES_SIZE	4096		/* bytes, for about 170 descriptors */
#define ENOUGH		100		/* descriptors for one call of process_search() */
#define PF_KTHREAD	0x00200000	/* among the flags in /proc/PID/stat */

void process_dir(const struct process *process, char dir[TASK_DIR_SIZE])
{
	if (process->tid)
		snprintf(dir, TASK_DIR_SIZE, "/proc/%d/task/%d", process->pid, process->tid);
	else
		snprintf(dir, TASK_DIR_SIZE, "/proc/%d", process->pid);
}

/* Returns 1 and sets @node's numbers if @path leads to a node, 0 if it does not, or -1. */
static int identify(int dir, const char *path, struct node *node)
{
	struct statx file;

	/* Use cached attributes, or a file on a dead NFS server would block us. */
	if (statx(dir, path, AT_STATX_DONT_SYNC, STATX_TYPE, &file))
		return -1;
	node->major = file.stx_rdev_major;
	node->minor = file.stx_rdev_minor;
	return S_ISCHR(file.stx_mode) && (node->major == DRM_MAJOR || node->major == ACCEL_MAJOR);
}

static void add_node(struct process *process, struct node node)
{
	size_t low = 0, high = process->n_nodes;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (process->nodes[middle].fd < node.fd)
			low = middle + 1;
		else
			high = middle;
	}
	if (low < process->n_nodes && process->nodes[low].fd == node.fd) {
		node.late = process->nodes[low].late;
	} else {
		process->nodes = array_grow(process->nodes, process->n_nodes, sizeof(node));
		memmove(&process->nodes[low + 1], &process->nodes[low],
			(process->n_nodes++ - low) * sizeof(node));
	}
	process->nodes[low] = node;
}

/* Any other error means that the process or the descriptor has just gone. */
static bool is_denied(void)
{
	return errno == EACCES || errno == EPERM;
}

static void search_descriptor(struct process *process, int dir, const char *name, bool late)
{
	struct node node = { .fresh = true, .late = late };
	int ret = identify(dir, name, &node);
	char byte;

	if (ret > 0) {
		node.fd = (int)strtol(name, NULL, 10);
		add_node(process, node);
	}
	/* Another user's FUSE file refuses even root, but its link can be read. */
	if (ret < 0 && readlinkat(dir, name, &byte, 1) < 0 && is_denied())
		process->denied = true;
}

/*
 * Returns whether it saw a descriptor. This does not use readdir(), whose large buffer would
 * have the kernel list far more descriptors than we look at.
 */
static bool search_task(struct process *process, bool late)
{
	uint64_t entries[ENTRIES_SIZE / sizeof(uint64_t)];	/* aligned as an entry is */
	char task[TASK_DIR_SIZE], path[READING_PATH_SIZE];
	const struct dirent64 *entry;
	off_t next = process->resume;
	int dir, count = 0;
	ssize_t len = 0;

	process_dir(process, task);
	snprintf(path, sizeof(path), "%s/fd", task);
	dir = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	process->denied = dir < 0 && is_denied();
	process->resume = 0;
	if (dir < 0)
		return false;
	if (next)
		lseek(dir, next, SEEK_SET);
	while (!process->denied && count < ENOUGH &&
	       (len = getdents64(dir, entries, sizeof(entries))) > 0) {
		for (ssize_t at = 0; at < len && !process->denied; at += entry->d_reclen) {
			entry = (const struct dirent64 *)((char *)entries + at);
			next = entry->d_off;
			if (entry->d_name[0] == '.')
				continue;
			search_descriptor(process, dir, entry->d_name, late);
			count++;
		}
	}
	close(dir);
	if (len > 0 && !process->denied)
		process->resume = next;
	return count && !process->denied;
}

/* Once the main thread has ended, only the other threads show the descriptors. */
static void search_threads(struct process *process, bool late)
{
	char path[TASK_DIR_SIZE];
	DIR *threads;
	pid_t tid;

	snprintf(path, sizeof(path), "/proc/%d/task", process->pid);
	threads = opendir(path);
	process->denied = false;
	if (!threads)
		return;
	while ((tid = proc_next_number(threads, NULL)) >= 0) {
		process->tid = tid;
		if (tid != process->pid && (search_task(process, late) || process->denied))
			break;
	}
	closedir(threads);
}

void process_search(struct process *process, bool late)
{
	bool resumed = process->resume;
	uint64_t flags;
	char *stat;

	if (!resumed)
		process->tid = 0;
	if (search_task(process, late) || resumed)
		return;
	stat = proc_stat_text(process->pid);
	flags = proc_stat_parse(stat, PROC_FLAGS);
	process->is_kernel_thread = flags != UNKNOWN && flags & PF_KTHREAD;
	if (proc_stat_is_zombie(stat))
		search_threads(process, late);
	free(stat);
}

void process_confirm(struct process *process)
{
	char task[TASK_DIR_SIZE], path[READING_PATH_SIZE];
	size_t kept = 0;

	for (size_t i = 0; i < process->n_nodes; i++) {
		struct node node = process->nodes[i];

		if (!node.fresh) {
			process_dir(process, task);
			snprintf(path, sizeof(path), "%s/fd/%d", task, node.fd);
			if (identify(AT_FDCWD, path, &node) <= 0)
				continue;
		}
		node.fresh = false;
		process->nodes[kept++] = node;
	}
	process->n_nodes = kept;
}
