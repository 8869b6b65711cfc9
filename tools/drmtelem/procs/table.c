// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/error.h"
#include "procs/proc.h"
#include "procs/table.h"

#define ROUTINE_S		60
#define LIST_NS			(10 * NS_PER_S)	/* in case /proc/loadavg is a container's fake */
#define INIT_PID_NAMESPACE	0xeffffffcU	/* its inode: the kernel's PROC_PID_INIT_INO */

size_t proc_table_find(const struct proc_table *table, pid_t pid)
{
	size_t low = 0, high = table->count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (table->at[middle].process.pid < pid)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* A pid in /proc names a CPU clock only if /proc is that of our PID namespace. */
static pid_t own_pid(void)
{
	char link[16] = {};

	if (readlink("/proc/self", link, sizeof(link) - 1) < 0)
		return 0;
	return strtol(link, NULL, 10) == getpid() ? getpid() : 0;
}

static int find_gaps(void)
{
	struct stat namespace;
	int gaps = 0;

	if (!stat("/proc/self/ns/pid", &namespace) && namespace.st_ino != INIT_PID_NAMESPACE)
		gaps |= PROC_NAMESPACE;
	/* With hidepid, the processes that would refuse us are not even listed. */
	if (access("/proc/1", F_OK))
		gaps |= PROC_DENIED;
	return gaps;
}

/* Move the process out of @table, or else make a new one. */
static struct proc_entry take_entry(struct proc_table *table, pid_t pid, ino_t inode)
{
	size_t index = proc_table_find(table, pid);
	struct proc_entry entry = { .process.pid = pid, .known_ns = table->previous_ns };

	if (index < table->count && table->at[index].process.pid == pid) {
		entry = table->at[index];
		table->at[index].process.nodes = NULL;
		table->at[index].process.n_nodes = 0;
		if (entry.inode == inode)
			return entry;
	}
	/* The inode also changes if the kernel has dropped it from its cache, so keep the nodes. */
	entry.inode = inode;
	entry.need = NEED_URGENT;
	entry.process.resume = 0;
	entry.process.is_kernel_thread = false;
	if (!table->self || clock_getcpuclockid(pid, &entry.clock))
		entry.clock = 0;
	return entry;
}

static int compare_pids(const void *a, const void *b)
{
	const struct proc_entry *x = a, *y = b;

	return x->process.pid - y->process.pid;
}

static void free_entries(struct proc_table *table)
{
	for (size_t i = 0; i < table->count; i++)
		free(table->at[i].process.nodes);
	free(table->at);
}

static int list(struct proc_table *table)
{
	DIR *dir = access("/proc/self", F_OK) ? NULL : opendir("/proc");
	struct proc_entry *entries = NULL;
	bool sorted = true;
	size_t count = 0;
	ino_t inode;
	pid_t pid;

	if (!dir)
		return fail("cannot read /proc: %s; mount it", strerror(errno));
	table->self = own_pid();
	table->gaps = find_gaps();
	while ((pid = proc_next_number(dir, &inode)) >= 0) {
		sorted &= !count || entries[count - 1].process.pid < pid;
		entries = array_grow(entries, count, sizeof(*entries));
		entries[count++] = take_entry(table, pid, inode);
	}
	closedir(dir);
	if (!sorted)
		qsort(entries, count, sizeof(*entries), compare_pids);
	free_entries(table);
	table->at = entries;
	table->count = count;
	return 0;
}

/*
 * /proc/loadavg ends with the number of threads on the machine and the last pid that was given
 * out. While neither changes, no process has come or gone, and listing /proc can wait.
 */
static bool needs_listing(struct proc_table *table, uint64_t now)
{
	char text[ATTRIBUTE_SIZE];
	const char *census;

	census = kept_text(&table->loadavg, "/proc", "loadavg", text) ? strchr(text, '/') : NULL;
	if (census && table->self && !strcmp(census, table->census) && now < table->list_by_ns)
		return false;
	memccpy(table->census, census ?: "", '\0', sizeof(table->census) - 1);
	table->list_by_ns = now + LIST_NS;
	return true;
}

/* The clock covers all threads, those that have ended too, and needs no permission. */
static bool has_run(struct proc_entry *entry)
{
	uint64_t before_ns = entry->cpu_ns;
	struct timespec used;

	if (entry->clock && !clock_gettime(entry->clock, &used))
		entry->cpu_ns = used.tv_sec * NS_PER_S + used.tv_nsec;
	else
		entry->cpu_ns = 0;
	return !entry->cpu_ns || entry->cpu_ns != before_ns;
}

/* The pid spreads the processes over the seconds of the minute. */
static bool is_routine_due(const struct proc_entry *entry, uint64_t now)
{
	uint64_t offset = entry->process.pid;

	return (now / NS_PER_S + offset) / ROUTINE_S !=
	       (entry->searched_ns / NS_PER_S + offset) / ROUTINE_S;
}

/* We open no DRM file ourselves, though we may have inherited one. */
static bool opens_nothing(const struct proc_table *table, const struct process *process)
{
	return process->is_kernel_thread ||
	       (table->self && (process->pid == table->self || is_child(process->pid)));
}

static void update_need(const struct proc_table *table, struct proc_entry *entry)
{
	bool waits = entry->need == NEED_URGENT || entry->need == NEED_RAN;

	/* What it does during a search must still count as a run when that search is over. */
	if (waits && entry->process.resume)
		return;
	if (!opens_nothing(table, &entry->process) && has_run(entry) && !waits) {
		entry->need = entry->process.n_nodes ? NEED_URGENT : NEED_RAN;
		entry->process.resume = 0;
	} else if (!waits) {
		entry->known_ns = table->updated_ns;
		if (!entry->process.is_kernel_thread && is_routine_due(entry, table->updated_ns))
			entry->need = NEED_ROUTINE;
	}
}

int proc_table_update(struct proc_table *table, uint64_t now)
{
	table->previous_ns = table->updated_ns;
	if (needs_listing(table, now) && list(table)) {
		table->list_by_ns = 0;
		return -1;
	}
	table->updated_ns = now;
	for (size_t i = 0; i < table->count; i++)
		update_need(table, &table->at[i]);
	return 0;
}

void proc_table_free(struct proc_table *table)
{
	free_entries(table);
	kept_close(&table->loadavg);
	*table = (struct proc_table){};
}
