/* SPDX-License-Identifier: GPL-2.0-only OR MIT */

#ifndef TABLE_H
#define TABLE_H

#include <drm/drm_telemetry_types.h>

#define MAX_RULES	12

/*
 * Maps a scheduler to an engine. The first rule whose prefix matches the start
 * of the scheduler's name applies.
 */
struct sched_rule {
	const char *prefix;
	const char *engine;	/* name as in fdinfo; NULL to ignore the jobs as not GPU work */
	bool on_cpu;		/* the jobs count for the engine, but not for the device */
};

struct ttm_region {
	const char *name;
	int mem_type;
	bool sized_in_pages;	/* the manager's size is in pages, not bytes */
};

enum load_method {
	LOAD_NONE,
	LOAD_SCHED,		/* drm_sched's jobs */
	LOAD_FENCES,		/* virtio-gpu's fences */
	LOAD_PMU,		/* i915's perf events */
};

/* How to detect work that bypasses the scheduler and so cannot be counted; see unseen.c */
enum unseen_method {
	UNSEEN_NONE,
	/* amdgpu: a process has /dev/kfd open, or user queues are enabled */
	UNSEEN_KFD,
	/* nouveau: the pushbuf ioctl was called */
	UNSEEN_PUSHBUF,
	/* xe: a job had no hardware fence */
	UNSEEN_FENCELESS,
};

/* All that the module knows about a driver */
struct driver_row {
	const char *name;		/* drm_driver.name */
	/*
	 * Ignore a DRM device whose parent's name has this prefix: it is an
	 * alias of another.
	 */
	const char *alias_prefix;

	enum load_method load;
	enum drm_telemetry_busy_source busy_source;
	enum unseen_method unseen;
	/*
	 * Some of the driver's chips never use the scheduler. Report the load
	 * as unknown, not as zero, until a job has been seen.
	 */
	bool needs_first_job;
	/* The jobs of a scheduler that matches no rule count for the whole device only. */
	struct sched_rule rules[MAX_RULES];
	/*
	 * A name that several schedulers share. For those, the rules are
	 * matched against the timeline name of the hardware fence instead.
	 */
	const char *shared_sched_name;
	/* If set, every scheduler with another name becomes an engine of that name. */
	const char *main_sched_name;

	/*
	 * The platform driver that the GPU's cores are bound to, or NULL if the
	 * only core is the DRM device's parent.
	 */
	const char *core_driver;

	/*
	 * Set scales_clk if the OPPs set one of the core's clocks and we should
	 * read its real rate. clk_name names that clock; NULL means the core's
	 * first clock.
	 */
	bool scales_clk;
	const char *clk_name;

	/*
	 * Report memory use by walking the mmap offset manager. Set this only
	 * if every node in the manager belongs to a GEM object, and nearly
	 * every object has a node.
	 */
	bool gem_offsets;
	/* The ttm_device is embedded in dev_private, not in the DRM device's allocation. */
	bool ttm_in_private;
	struct ttm_region regions[3];
};

const struct driver_row *table_find(const char *driver);

#endif
