/* SPDX-License-Identifier: MIT */
/* DRM devices as sysfs has them, to name those that the netlink family does not list. */
#ifndef UNLISTED_H
#define UNLISTED_H

#include "base/buf.h"
#include "model/selector.h"

struct unlisted {
	struct unlisted *next;
	struct device dev;		/* only its names and minors */
	char *module;			/* another name for its driver, or NULL */
	uint64_t inode;			/* in sysfs; new each time that it is plugged in */
	bool display_only;
	const char *reason;		/* why it has no telemetry, if it has none */
};

/* All cards and accelerators, in the order of their names; none while there is no family. */
struct unlisted *unlisted_scan(void);
void unlisted_free(struct unlisted *list);

/* The first in @list that @selector matches, or NULL. */
const struct unlisted *unlisted_find(const struct unlisted *list, const struct selector *selector);

/* Add "card0 (DRIVER, BUS ID)". */
void unlisted_name(struct buf *buf, const struct unlisted *unlisted);

/* fail() with its name and the reason. */
int unlisted_fail(const struct unlisted *unlisted);

#endif
