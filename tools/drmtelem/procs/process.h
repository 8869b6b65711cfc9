/* SPDX-License-Identifier: MIT */
/* The DRM files among one process's descriptors. No node is opened, since that could wake it. */
#ifndef PROCESS_H
#define PROCESS_H

#include <sys/types.h>

#include "base/util.h"

#define TASK_DIR_SIZE 40

/* A descriptor of a node in /dev/dri or /dev/accel */
struct node {
	int fd;
	unsigned int major, minor;
	bool fresh;			/* it has been seen since the last process_confirm() */
	bool late;			/* it may have been open during a scan that missed it */
};

/* Starts zeroed but for @pid. Free @nodes. */
struct process {
	pid_t pid;
	struct node *nodes;		/* in the order of their descriptors */
	size_t n_nodes;
	bool denied;			/* it refused the last search */
	bool is_kernel_thread;
	off_t resume;			/* where in its "fd" directory the search goes on, or 0 */

	/* Private. */
	pid_t tid;			/* the thread to look at if the main one has ended, or 0 */
};

/*
 * Search the next hundred or two of its descriptors, and add new nodes with the flag @late.
 * The search is complete if that leaves @process->resume at 0.
 */
void process_search(struct process *process, bool late);

/* Drop the nodes that have been closed, and update those whose number has been reused. */
void process_confirm(struct process *process);

/* The directory in /proc that has its descriptors. */
void process_dir(const struct process *process, char dir[TASK_DIR_SIZE]);

#endif
