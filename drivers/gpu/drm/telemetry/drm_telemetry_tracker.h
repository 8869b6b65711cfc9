/* SPDX-License-Identifier: GPL-2.0-only OR MIT */

#ifndef __DRM_TELEMETRY_TRACKER_H__
#define __DRM_TELEMETRY_TRACKER_H__

#include <linux/bug.h>
#include <linux/list.h>
#include <linux/minmax.h>
#include <linux/spinlock.h>

#include <drm/drm_telemetry_types.h>

/*
 * A total that grows by min(@active, @limit) ns per ns. At any time T from @since_ns
 * on, it is @base_ns + T * min(@active, @limit), modulo 2^64. In this form the begin
 * or end of a unit's work takes one addition.
 */
struct drm_telemetry_meter {
	u32 active;
	u32 limit;		/* the capacity, or 0 while the device is suspended */
	u64 since_ns;		/* the time of the latest change */
	u64 base_ns;
};

struct drm_telemetry_engine {
	struct drm_telemetry_tracker *tracker;
	struct list_head node;
	struct drm_telemetry_meter meter;
	u32 capacity;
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
	struct drm_telemetry_engine unnamed;	/* for work that counts for the device only */
	struct list_head engines;
};

void drm_telemetry_tracker_init(struct drm_telemetry_tracker *t);
void drm_telemetry_tracker_fini(struct drm_telemetry_tracker *t);
struct drm_telemetry_engine *drm_telemetry_tracker_engine(struct drm_telemetry_tracker *t,
							  const char *name, u32 capacity,
							  gfp_t gfp);

/* These can be called from any context. */
void drm_telemetry_tracker_set_capacity(struct drm_telemetry_engine *engine, u32 capacity);
void drm_telemetry_tracker_set_level(struct drm_telemetry_tracker *t, bool busy);
void drm_telemetry_tracker_set_asleep(struct drm_telemetry_tracker *t, bool asleep, u64 at_ns);
void drm_telemetry_tracker_mark_unseen(struct drm_telemetry_tracker *t, bool begin);
u64 drm_telemetry_tracker_unseen_since(struct drm_telemetry_tracker *t);
u64 drm_telemetry_tracker_take_unseen(struct drm_telemetry_tracker *t,
				      struct drm_telemetry_load *load);
void drm_telemetry_tracker_read(struct drm_telemetry_tracker *t, struct drm_telemetry_load *load);

/* The rest is inline because it runs for each job. */

/* Callers get the time before they take the lock, so @at_ns can predate since_ns. */
static inline void drm_telemetry_meter_begin(struct drm_telemetry_meter *m, u64 at_ns)
{
	m->since_ns = max(m->since_ns, at_ns);
	if (m->active++ < m->limit)
		m->base_ns -= m->since_ns;
}

static inline void drm_telemetry_meter_end(struct drm_telemetry_meter *m, u64 at_ns)
{
	m->since_ns = max(m->since_ns, at_ns);
	if (--m->active < m->limit)
		m->base_ns += m->since_ns;
}

/* Record that one unit of work began at @at_ns. Callable from any context. */
static inline void drm_telemetry_tracker_begin(struct drm_telemetry_engine *engine, u64 at_ns)
{
	struct drm_telemetry_tracker *t = engine->tracker;
	unsigned long flags;

	spin_lock_irqsave(&t->lock, flags);
	drm_telemetry_meter_begin(&engine->meter, at_ns);
	if (likely(!engine->on_cpu))
		drm_telemetry_meter_begin(&t->device, at_ns);
	spin_unlock_irqrestore(&t->lock, flags);
}

static inline void drm_telemetry_tracker_end(struct drm_telemetry_engine *engine, u64 at_ns)
{
	struct drm_telemetry_tracker *t = engine->tracker;
	unsigned long flags;

	spin_lock_irqsave(&t->lock, flags);
	if (!WARN_ON_ONCE(!engine->meter.active)) {
		drm_telemetry_meter_end(&engine->meter, at_ns);
		if (likely(!engine->on_cpu))
			drm_telemetry_meter_end(&t->device, at_ns);
	}
	spin_unlock_irqrestore(&t->lock, flags);
}

#endif /* __DRM_TELEMETRY_TRACKER_H__ */
