/* SPDX-License-Identifier: MIT */
/* The DRM devices in sysfs, which include those that the netlink family does not list. */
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

/* All cards and accelerators, sorted by name. unlisted_scan() gives none without the family. */
struct unlisted *unlisted_scan_all(void);
struct unlisted *unlisted_scan(void);
void unlisted_free(struct unlisted *list);

/* The first in @list that @selector matches, or NULL. */
const struct unlisted *unlisted_find(const struct unlisted *list, const struct selector *selector);

/* Add "card0 (DRIVER, BUS ID)". */
void unlisted_name(struct buf *buf, const struct unlisted *unlisted);

/* fail() with the device's name and the reason why it has no telemetry. */
int unlisted_fail(const struct unlisted *unlisted);

#endif
