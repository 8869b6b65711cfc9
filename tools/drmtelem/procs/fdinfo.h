/* SPDX-License-Identifier: MIT */
/* The text of /proc/PID/fdinfo/FD, as the kernel's drm-usage-stats.rst defines it. */
#ifndef FDINFO_H
#define FDINFO_H

#include "model/sample.h"

/* Of engines, and of regions. Any more are left out. */
#define FDINFO_PARTS_LIMIT 64

/* Starts zeroed, and ends with fdinfo_free(). */
struct fdinfo {
	bool has_stats;		/* the driver prints any at all */
	uint64_t client_id;	/* or UNKNOWN */
	struct dt_parts engines;	/* only their capacity and busy_ns */
	struct dt_parts regions;	/* only their used_bytes */
};

/* @text may hold any bytes. Lines that are not understood are skipped. */
void fdinfo_parse(struct fdinfo *info, const char *text, size_t len);
void fdinfo_free(struct fdinfo *info);

#endif
