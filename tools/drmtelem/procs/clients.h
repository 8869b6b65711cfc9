/* SPDX-License-Identifier: MIT */
/* Each process's load and memory on each device, measured between two scans of /proc. */
#ifndef CLIENTS_H
#define CLIENTS_H

#include "procs/budget.h"
#include "procs/client.h"
#include "procs/files.h"
#include "procs/search.h"

/* What lasts from one scan to the next, whatever the devices are. */
struct scanner {
	struct budget budget;
	struct proc_table table;
	struct search search;
	bool scanning;
	struct proc_walk walk;		/* of the scan that is under way */
	uint64_t warned_ns;		/* for clients_warn_slow() */
};

/* Starts zeroed but for @scanner.budget.percent, and ends with clients_free(). */
struct clients {
	struct client *at;
	size_t count;
	uint64_t scanned_ns;
	int gaps;
	uint64_t delay_ns;		/* by which the budget is making new clients late, or 0 */

	struct open_files files;
	struct scanner scanner;
};

/*
 * Loads span the time since the last scan, and are unknown after the first. Returns 0 or
 * fail(), or 1 soon after @deadline: the old clients then stay, and the next call continues.
 * A scan may skip the fdinfo of an idle device (see wake.h). Its clients then keep their memory
 * and have no load, and their next load spans the skipped scans.
 */
int clients_scan(struct clients *clients, const struct source *src, uint64_t deadline);

/* The next scan must not start before this time, or it would exceed the budget. */
uint64_t clients_due(const struct clients *clients);

/* Drop the clients and any scan that is under way. The next scan may have another source. */
void clients_forget(struct clients *clients);
void clients_free(struct clients *clients);

/* Put the busiest first. */
void clients_sort(struct clients *clients);

#endif
