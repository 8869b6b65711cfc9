/* SPDX-License-Identifier: MIT */
/*
 * All processes in /proc, kept from scan to scan, and which of them need a search of their
 * descriptors. A process whose CPU time has not changed has not run, and so has opened nothing.
 */
#ifndef PROCS_TABLE_H
#define PROCS_TABLE_H

#include "procs/process.h"
#include "sensors/kept.h"

/* Why a process needs a search */
enum need {
	NEED_NONE,
	/*
	 * Its last search was up to a minute ago. CLONE_FILES lets another process open files
	 * for it, and a kernel without a fine scheduler clock does not count a short run.
	 */
	NEED_ROUTINE,
	NEED_URGENT,			/* it is new, or is a client and has run */
	NEED_RAN,
	NEEDS
};

struct proc_entry {
	struct process process;
	enum need need;
	uint64_t known_ns;		/* the start of the last scan that had all its nodes */
	uint64_t searched_ns;		/* that of the scan in which its last search began */

	/* Private. */
	ino_t inode;			/* of /proc/PID; a reused pid has another */
	clockid_t clock;		/* of its CPU time; 0 if there is none */
	uint64_t cpu_ns;		/* read before its last search; 0 if unknown */
};

/* Starts zeroed, and ends with proc_table_free(). */
struct proc_table {
	struct proc_entry *at;		/* in the order of their pids */
	size_t count;
	uint64_t updated_ns, previous_ns;	/* the start of this scan, and of the last */
	int gaps;			/* bits of enum proc_gap, but for refused searches */

	/* Private. */
	pid_t self;			/* 0 if /proc is that of another PID namespace */
	struct kept_file loadavg;
	char census[32];		/* from @loadavg, before the last listing */
	uint64_t list_by_ns;
};

/* Bring the processes and their needs up to date at the start of a scan. Returns 0 or fail(). */
int proc_table_update(struct proc_table *table, uint64_t now);

/* The index of the first process whose pid is at least @pid, or else @table->count. */
size_t proc_table_find(const struct proc_table *table, pid_t pid);
void proc_table_free(struct proc_table *table);

#endif
