/* SPDX-License-Identifier: MIT */
/* Finding the open DRM files in /proc. No device node is opened, since that could wake it. */
#ifndef PROC_H
#define PROC_H

#include <sys/types.h>

#include "base/buf.h"
#include "model/source.h"

/* Why a walk may have missed processes, as bits. */
enum proc_gap {
	PROC_DENIED = 1 << 0,
	PROC_NAMESPACE = 1 << 1,
};

struct proc_file {
	struct device *dev;
	pid_t pid;
	const struct buf *fdinfo;
};

/*
 * Call @found for each descriptor of one of @src's devices, a process at a time.
 * Returns the gaps, or fail().
 */
int proc_walk(const struct source *src, void (*found)(const struct proc_file *file, void *data),
	      void *data);

/* The process's name, of any bytes, to be freed; NULL if it is gone. */
char *proc_name(pid_t pid);

/* Whether any of @pids is an ancestor of the process. */
bool proc_descends_from(pid_t pid, const pid_t *pids, size_t count);

#endif
