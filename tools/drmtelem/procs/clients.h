/* SPDX-License-Identifier: MIT */
/* Each process's load and memory on each device, measured between two scans of /proc. */
#ifndef CLIENTS_H
#define CLIENTS_H

#include "procs/client.h"

/* Starts zeroed, and ends with clients_free(). */
struct clients {
	struct client *at;
	size_t count;

	struct open_file *files;
	size_t n_files;
	uint64_t scanned_ns;
	int gaps;
	struct proc_walk walk;		/* of the scan that is under way */
};

/*
 * Loads span the time since the last scan, and are unknown after the first. Returns 0 or
 * fail(), or 1 soon after @deadline: the old clients then stay, and the next call continues.
 * A scan may skip the fdinfo of an idle device (see wake.h). Its clients then keep their memory
 * and have no load, and their next load spans the skipped scans.
 */
int clients_scan(struct clients *clients, const struct source *src, uint64_t deadline);
void clients_free(struct clients *clients);

/* Put the busiest first. */
void clients_sort(struct clients *clients);

#endif
