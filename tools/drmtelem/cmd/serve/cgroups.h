/* SPDX-License-Identifier: MIT */
/*
 * The metrics of --cgroups. /proc is scanned on a timer, and a scrape only prints the totals.
 * So they are the same however many servers scrape, and no scrape waits for fdinfo.
 */
#ifndef CGROUPS_H
#define CGROUPS_H

#include "cmd/serve/usage.h"

/* Starts zeroed but for the settings, here and in @usage. Ends with cgroups_free(). */
struct cgroups {
	const struct selector *selector;
	uint64_t interval_ns;
	struct usage usage;

	struct source *src;		/* NULL at first, and after a failure */
	struct clients clients;
	uint64_t due_ns;		/* when the next scan starts */
	uint64_t scans;
	bool scanning, failing;
	int last_gaps, hidden, warned;	/* bits of enum proc_gap */
};

/* Do a short piece of the scan, if one is due. Returns when to call this again. */
uint64_t cgroups_step(struct cgroups *cgroups);
void cgroups_print(struct buf *out, const struct cgroups *cgroups);
void cgroups_free(struct cgroups *cgroups);

#endif
