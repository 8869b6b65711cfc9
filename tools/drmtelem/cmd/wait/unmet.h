/* SPDX-License-Identifier: MIT */
/* Errors and warnings for a wait that cannot end with the devices as they are. */
#ifndef UNMET_H
#define UNMET_H

#include "cmd/wait/wait.h"

/* The state of a -d that matches no device in the family. */
struct absence {
	uint64_t inode;		/* of its device in sysfs at the last reading, or 0 */
	bool reported;
};

struct absences {
	struct absence *at;	/* one for each -d */
	uint64_t look_at;	/* when to call look_for_unlisted() again */
};

/* Exit if the selected devices are all present, and none reports what the conditions need. */
void insist_on_able(const struct wait *wait);

/*
 * Warn, once for each device, if the sizes of regions keep the wait from ending. That
 * is no reason to stop: a region may grow, or a larger device may be plugged in.
 */
void warn_of_sizes(const struct wait *wait);

/*
 * Warn of each device without telemetry that a -d names, and exit if that leaves nothing
 * to wait for. With @giving_up, warn at the first reading of sysfs, and do not exit.
 */
void look_for_unlisted(const struct wait *wait, struct absences *absences, bool giving_up);

#endif
