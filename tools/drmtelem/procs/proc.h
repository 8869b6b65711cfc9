/* SPDX-License-Identifier: MIT */
/* Finding the open DRM files in /proc. No device node is opened, since that could wake it. */
#ifndef PROC_H
#define PROC_H

#include "model/source.h"
#include "procs/reader.h"

/* Why a walk may have missed processes, as bits. */
enum proc_gap {
	PROC_DENIED = 1 << 0,
	PROC_NAMESPACE = 1 << 1,
};

struct descriptor {
	struct device *dev;		/* NULL if only its fdinfo can name the device */
	pid_t pid;
	struct reading *fdinfo;		/* NULL if reading it would wake the device */
	struct reading *stat, *user, *cmdline, *cgroup;
};

struct proc_walk {
	struct descriptor *at;		/* to be freed; those of a process are together */
	size_t count;
	int gaps;
	uint64_t started_ns;
};

/*
 * Find the descriptors that may belong to @src's devices, and begin a round of readings
 * for them, which the caller must run. Returns 0 or fail().
 */
int proc_walk(struct proc_walk *walk, const struct source *src);

/* The process's name, of any bytes, to be freed; NULL if it is gone. */
char *proc_name(pid_t pid);

/* The text of a reading, to be freed, or NULL: with a space for each NUL, or the cgroup's path. */
char *proc_words(const struct reading *reading);
char *proc_cgroup(struct reading *reading);

/* A number in /proc/PID/stat; UNKNOWN if the process is gone. */
enum proc_stat {
	PROC_SESSION = 6,		/* 0 if its leader is outside our PID namespace */
	PROC_USER_TIME = 14,		/* in clock ticks, for all of its threads */
	PROC_SYSTEM_TIME = 15,
	PROC_START_TIME = 22,		/* in clock ticks since boot */
};

uint64_t proc_stat(pid_t pid, enum proc_stat field);

/* The same from the file's text, which may be NULL. */
uint64_t proc_stat_parse(const char *stat, enum proc_stat field);

#endif
