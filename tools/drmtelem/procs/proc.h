/* SPDX-License-Identifier: MIT */
/* Reading a process's files in /proc. */
#ifndef PROC_H
#define PROC_H

#include <dirent.h>

#include "procs/reader.h"

/* Why a scan may have missed processes, as bits. */
enum proc_gap {
	PROC_DENIED = 1 << 0,
	PROC_NAMESPACE = 1 << 1,
};

/* A read_fn for any file. */
bool proc_read_file(struct buf *text, const char *path);

/* The next entry of @dir that is a number, or -1. @inode may be NULL. */
int proc_next_number(DIR *dir, ino_t *inode);

/* The process's name, of any bytes, to be freed; NULL if it is gone. */
char *proc_name(pid_t pid);

/* The text of a reading, to be freed, or NULL: with a space for each NUL, or the cgroup's path. */
char *proc_words(const struct reading *reading);
char *proc_cgroup(struct reading *reading);

/* A number in /proc/PID/stat; UNKNOWN if the process is gone. */
enum proc_stat {
	PROC_SESSION = 6,		/* 0 if its leader is outside our PID namespace */
	PROC_FLAGS = 9,
	PROC_USER_TIME = 14,		/* in clock ticks, for all of its threads */
	PROC_SYSTEM_TIME = 15,
	PROC_START_TIME = 22,		/* in clock ticks since boot */
};

uint64_t proc_stat(pid_t pid, enum proc_stat field);

/* The file's text, to be freed, or NULL. The functions below take either. */
char *proc_stat_text(pid_t pid);
uint64_t proc_stat_parse(const char *stat, enum proc_stat field);
bool proc_stat_is_zombie(const char *stat);

/* As proc_name(). */
char *proc_stat_name(const char *stat);

#endif
