/* SPDX-License-Identifier: MIT */
/* The text of /proc/PID/fdinfo/FD, as the kernel's drm-usage-stats.rst defines it. */
#ifndef DT_FDINFO_H
#define DT_FDINFO_H

#include "sample.h"

/* The most engines, and the most regions, in one file. Any more are left out. */
#define FDINFO_PARTS_LIMIT 64

/* What fdinfo says of an engine besides its struct dt_part. */
struct fdinfo_counter {
	uint64_t cycles, total_cycles;	/* or unknown */
	uint64_t before_reset;		/* kept by dt_counters_measure() */
};

/* Starts zeroed, and ends with dt_fdinfo_free(). */
struct fdinfo {
	bool incomplete;		/* memory ran out */
	bool has_stats;			/* the driver prints statistics */
	uint64_t client_id;		/* or unknown */
	char pdev[DT_NAME_SIZE];	/* the device's PCI address, or empty */
	struct dt_parts engines;	/* only their capacity and busy_ns */
	struct dt_parts regions;	/* only their used_bytes */
	struct fdinfo_counter counters[FDINFO_PARTS_LIMIT];	/* in the order of @engines */
};

/* @text may hold any bytes. Unknown lines are skipped. Returns 0 or -ENOMEM. */
int dt_fdinfo_parse(struct fdinfo *info, const char *text, size_t len);
void dt_fdinfo_free(struct fdinfo *info);

/* Whether reading @driver's fdinfo resumes the GPU. @driver may be NULL. */
bool dt_fdinfo_wakes(const char *driver);

#endif
