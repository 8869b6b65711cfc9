/* SPDX-License-Identifier: MIT */
/* One process's use of one device: the sum of the files that it has open there. */
#ifndef CLIENT_H
#define CLIENT_H

#include "procs/holders.h"

struct client {
	struct device *dev;
	uint64_t pid;
	char *name, *user, *cmdline, *cgroup;	/* any bytes, or NULL */
	struct holders others;		/* the other processes that hold its files */
	char *shared_with, *sharers;	/* @others, from holders_list() */
	uint64_t time_ns, window_ns;
	double load_percent;		/* the busiest engine's */
	double cpu_percent;		/* the whole process's; 100 is one CPU */
	uint64_t start_ticks;		/* with @pid, it identifies the process */
	uint64_t cpu_ticks, cpu_read_ns;
	struct dt_parts engines, regions;
	struct dt_parts gains;		/* as @engines, but window_busy_ns may exceed the window */
	struct dt_parts unknown;	/* names the engines that have no load in some file */
	uint64_t blocked;		/* 1 if a read of its fdinfo has not returned */
	bool asleep;			/* its fdinfo was not read, so as not to wake the device */
	bool has_stats;
	bool has_counters;		/* some engine has counters that can give a load */
};

/* The use of its fullest region, since regions may overlap; UNKNOWN if it has none. */
uint64_t client_memory(const struct client *client);

/* Fill @to with a copy of @from that lacks only @others, @gains and @unknown. */
void client_copy(struct client *to, const struct client *from);

/* Free what one client points to. */
void client_release(struct client *client);

/* For qsort(): the busiest first, and among equals the one with the most memory. */
int client_compare(const void *a, const void *b);

#endif
