/* SPDX-License-Identifier: MIT */
/* Busy time and memory by cgroup, added up from the clients of each scan. */
#ifndef USAGE_H
#define USAGE_H

#include "cmd/serve/series.h"
#include "procs/clients.h"

/* Starts zeroed but for the first two members, and ends with usage_free(). */
struct usage {
	uint64_t series_limit;		/* of @busy and @memory together, without the overflow */
	uint64_t expiry_ns;		/* how long a series of @busy outlasts its last client */

	struct series_set busy, memory;
	uint64_t overflows;		/* the scans in which something did not fit */

	struct last_read *last;		/* one for each client of the last scan */
	size_t n_last;
};

/* Take in a scan that has just ended. The devices of @clients are those of @src. */
void usage_add_scan(struct usage *usage, const struct clients *clients, const struct source *src);

/* The number of series that count towards the limit. */
size_t usage_series(const struct usage *usage);
void usage_free(struct usage *usage);

#endif
