/* SPDX-License-Identifier: MIT */
/*
 * Shares one scan's CPU time among the processes that need a search. Those with the same need
 * take turns, so that one with very many descriptors does not hold up the others.
 */
#ifndef PROCS_SEARCH_H
#define PROCS_SEARCH_H

#include "procs/table.h"

/* Starts zeroed. */
struct search {
	uint64_t spent_ns;		/* CPU time, in this scan */

	/* Private. */
	uint64_t allowed_ns;
	enum need serving;
	pid_t next[NEEDS];		/* whose turn it is; kept from scan to scan */
};

/* Call this after proc_table_update(). @allowed_ns is CPU time, or NEVER. */
void search_begin(struct search *search, uint64_t allowed_ns);

/* Returns false if @deadline came first, and it must run again. */
bool search_run(struct search *search, struct proc_table *table, uint64_t deadline);

/* For how long the worst case has been waiting for its search; 0 if that is only for one scan. */
uint64_t search_delay(const struct proc_table *table);

#endif
