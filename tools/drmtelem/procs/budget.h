/* SPDX-License-Identifier: MIT */
/*
 * Keeps repeated scans within a share of one CPU. Half of the share is for refreshing, which is
 * what each scan must do: list the processes, and read the known clients. The other half is for
 * searching the processes' descriptors, which can stop anywhere. It also gets what is left over.
 */
#ifndef BUDGET_H
#define BUDGET_H

#include "base/util.h"

/* Starts zeroed but for @percent. */
struct budget {
	unsigned int percent;		/* of one CPU; 0 for no limit */

	/* Private. */
	int64_t refresh_ns, search_ns;	/* the CPU time that is left; a debt is negative */
	uint64_t granted_ns;		/* when budget_grant() was last called; 0 for never */
	uint64_t strict_until_ns;	/* until then, no debt is forgiven */
	bool is_free;			/* the present scan is not charged */
};

/*
 * Call this when a scan starts, at @now. Returns the CPU time for its search. The first scan has
 * no limit, and is not charged.
 */
uint64_t budget_grant(struct budget *budget, uint64_t now);
void budget_charge(struct budget *budget, uint64_t refresh_ns, uint64_t search_ns);

/* The least time from the start of the last scan to that of the next. */
uint64_t budget_period(const struct budget *budget);

#endif
