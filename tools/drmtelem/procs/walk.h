/* SPDX-License-Identifier: MIT */
/* The descriptors of a source's devices in a table of processes, and what to read for them. */
#ifndef WALK_H
#define WALK_H

#include "model/source.h"
#include "procs/proc.h"
#include "procs/table.h"

struct descriptor {
	struct device *dev;		/* NULL if only its fdinfo can name the device */
	pid_t pid;
	bool late;			/* it may have been open during a scan that missed it */
	struct reading *fdinfo;		/* NULL if reading it would wake the device */
	struct reading *stat, *user, *cmdline, *cgroup;
};

struct proc_walk {
	struct descriptor *at;		/* to be freed; in the order of their pids */
	size_t count;
	int gaps;
	bool done;
};

/*
 * Collect the descriptors that may belong to @src's devices, and begin a round of readings
 * for them, which the caller must run.
 */
void proc_walk(struct proc_walk *walk, struct proc_table *table, const struct source *src);

#endif
