/* SPDX-License-Identifier: GPL-2.0-only OR MIT */

#ifndef __DRM_TELEMETRY_TRACKER_H__
#define __DRM_TELEMETRY_TRACKER_H__

#include <linux/list.h>
#include <linux/spinlock.h>

#include <drm/drm_telemetry_types.h>

/* While the device is awake, @total_ns grows by min(@active, @capacity) ns per ns. */
struct drm_telemetry_meter {
	u32 capacity;
	u32 active;
	u64 since_ns;
	u64 total_ns;
};

struct drm_telemetry_engine {
	struct drm_telemetry_tracker *tracker;
	struct list_head node;
	struct drm_telemetry_meter meter;
	bool on_cpu;		/* not part of the device's load; set before any work begins */
	char name[DRM_TELEMETRY_MAX_NAME + 1];
};

struct drm_telemetry_tracker {
	spinlock_t lock;	/* protects all fields and the engines; IRQ-safe */
	bool asleep;
	bool level;		/* drm_telemetry_busy_set() state; adds 1 to device.active */
	bool had_unseen;	/* there has been unseen work since the last reading */
	u64 unseen_since_ns;	/* when the latest unseen work began */
	struct drm_telemetry_meter unseen;	/* its total restarts at each reading */
	struct drm_telemetry_meter device;
	struct list_head engines;
};

void drm_telemetry_tracker_init(struct drm_telemetry_tracker *t);
void drm_telemetry_tracker_fini(struct drm_telemetry_tracker *t);
struct drm_telemetry_engine *drm_telemetry_tracker_engine(struct drm_telemetry_tracker *t,
							  const char *name, u32 capacity,
							  gfp_t gfp);

/* These can be called from any context. */
void drm_telemetry_tracker_mark(struct drm_telemetry_tracker *t,
				struct drm_telemetry_engine *engine, bool begin, u64 at_ns);
void drm_telemetry_tracker_set_capacity(struct drm_telemetry_engine *engine, u32 capacity);
void drm_telemetry_tracker_set_level(struct drm_telemetry_tracker *t, bool busy);
void drm_telemetry_tracker_set_asleep(struct drm_telemetry_tracker *t, bool asleep, u64 at_ns);
void drm_telemetry_tracker_mark_unseen(struct drm_telemetry_tracker *t, bool begin);
u64 drm_telemetry_tracker_unseen_since(struct drm_telemetry_tracker *t);
u64 drm_telemetry_tracker_take_unseen(struct drm_telemetry_tracker *t,
				      struct drm_telemetry_load *load);
void drm_telemetry_tracker_read(struct drm_telemetry_tracker *t, struct drm_telemetry_load *load);

#endif /* __DRM_TELEMETRY_TRACKER_H__ */
