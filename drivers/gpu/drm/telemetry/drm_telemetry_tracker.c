// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The busy tracker: adds up device and engine busy time from the starts and ends of work. */

#include <linux/cleanup.h>
#include <linux/err.h>
#include <linux/minmax.h>
#include <linux/slab.h>
#include <linux/string.h>
#include <linux/timekeeping.h>

#include "drm_telemetry_tracker.h"
#include "drm_telemetry_window.h"

static u64 meter_total(const struct drm_telemetry_meter *m, u64 at_ns)
{
	return m->base_ns + max(m->since_ns, at_ns) * min(m->active, m->limit);
}

static void meter_set_limit(struct drm_telemetry_meter *m, u32 limit, u64 at_ns)
{
	u64 total_ns = meter_total(m, at_ns);

	m->since_ns = max(m->since_ns, at_ns);
	m->limit = limit;
	m->base_ns = total_ns - m->since_ns * min(m->active, limit);
}

static void meter_mark(struct drm_telemetry_meter *m, bool begin, u64 at_ns)
{
	if (begin)
		drm_telemetry_meter_begin(m, at_ns);
	else
		drm_telemetry_meter_end(m, at_ns);
}

/* Call this after a change of the engine's capacity, or of the device's power state. */
static void engine_update_limit(struct drm_telemetry_engine *engine, u64 at_ns)
{
	lockdep_assert_held(&engine->tracker->lock);

	meter_set_limit(&engine->meter, engine->tracker->asleep ? 0 : engine->capacity, at_ns);
}

void drm_telemetry_tracker_init(struct drm_telemetry_tracker *t)
{
	spin_lock_init(&t->lock);
	t->unseen.limit = 1;
	t->device.limit = 1;
	t->unnamed.tracker = t;
	INIT_LIST_HEAD(&t->engines);
}

void drm_telemetry_tracker_fini(struct drm_telemetry_tracker *t)
{
	struct drm_telemetry_engine *engine, *next;

	list_for_each_entry_safe(engine, next, &t->engines, node)
		kfree(engine);
}

/*
 * Find the engine called @name. If there is none, add the preallocated *@new to the
 * list, and set *@new to NULL so that the caller does not free it.
 */
static struct drm_telemetry_engine *tracker_find_or_add(struct drm_telemetry_tracker *t,
							const char *name,
							struct drm_telemetry_engine **new)
{
	struct drm_telemetry_engine *engine;
	unsigned int count = 0;

	lockdep_assert_held(&t->lock);

	list_for_each_entry(engine, &t->engines, node) {
		if (!strcmp(engine->name, name))
			return engine;
		count++;
	}

	if (count == DRM_TELEMETRY_MAX_ENTRIES)
		return ERR_PTR(-ENOSPC);
	if (!*new)
		return ERR_PTR(-ENOMEM);

	engine = *new;
	*new = NULL;
	engine_update_limit(engine, 0);
	list_add_tail(&engine->node, &t->engines);

	return engine;
}

/* Find or create the engine called @name. Returns an ERR_PTR() on failure. */
struct drm_telemetry_engine *drm_telemetry_tracker_engine(struct drm_telemetry_tracker *t,
							  const char *name, u32 capacity,
							  gfp_t gfp)
{
	struct drm_telemetry_engine *new __free(kfree) = kzalloc(sizeof(*new), gfp);
	struct drm_telemetry_engine *engine;
	unsigned long flags;

	if (!drm_telemetry_name_is_valid(name))
		return ERR_PTR(-EINVAL);

	if (new) {
		new->tracker = t;
		new->capacity = capacity ?: 1;
		strscpy(new->name, name, sizeof(new->name));
	}

	spin_lock_irqsave(&t->lock, flags);
	engine = tracker_find_or_add(t, name, &new);
	spin_unlock_irqrestore(&t->lock, flags);

	return engine;
}

void drm_telemetry_tracker_set_capacity(struct drm_telemetry_engine *engine, u32 capacity)
{
	struct drm_telemetry_tracker *t = engine->tracker;
	unsigned long flags;

	spin_lock_irqsave(&t->lock, flags);
	engine->capacity = capacity ?: 1;
	engine_update_limit(engine, ktime_get_ns());
	spin_unlock_irqrestore(&t->lock, flags);
}

static void tracker_set_level(struct drm_telemetry_tracker *t, bool busy, u64 at_ns)
{
	if (t->level != busy)
		meter_mark(&t->device, busy, at_ns);
	t->level = busy;
}

void drm_telemetry_tracker_set_level(struct drm_telemetry_tracker *t, bool busy)
{
	unsigned long flags;

	spin_lock_irqsave(&t->lock, flags);
	tracker_set_level(t, busy, ktime_get_ns());
	spin_unlock_irqrestore(&t->lock, flags);
}

/*
 * Stop or restart counting busy time at a suspend or resume. The counts of active
 * work are kept across a suspend, but the state from drm_telemetry_busy_set() is
 * reset to idle.
 */
void drm_telemetry_tracker_set_asleep(struct drm_telemetry_tracker *t, bool asleep, u64 at_ns)
{
	struct drm_telemetry_engine *engine;
	unsigned long flags;

	spin_lock_irqsave(&t->lock, flags);

	t->asleep = asleep;
	meter_set_limit(&t->unseen, !asleep, at_ns);
	meter_set_limit(&t->device, !asleep, at_ns);
	list_for_each_entry(engine, &t->engines, node)
		engine_update_limit(engine, at_ns);

	if (asleep)
		tracker_set_level(t, false, at_ns);

	spin_unlock_irqrestore(&t->lock, flags);
}

void drm_telemetry_tracker_mark_unseen(struct drm_telemetry_tracker *t, bool begin)
{
	u64 now_ns = ktime_get_ns();
	unsigned long flags;

	spin_lock_irqsave(&t->lock, flags);
	t->had_unseen = true;
	if (begin)
		t->unseen_since_ns = now_ns;
	if (!WARN_ON_ONCE(!begin && !t->unseen.active))
		meter_mark(&t->unseen, begin, now_ns);
	spin_unlock_irqrestore(&t->lock, flags);
}

/* Returns when unseen work last began, or 0 if there is no unseen work now. */
u64 drm_telemetry_tracker_unseen_since(struct drm_telemetry_tracker *t)
{
	unsigned long flags;
	u64 since_ns;

	spin_lock_irqsave(&t->lock, flags);
	since_ns = t->unseen.active ? t->unseen_since_ns : 0;
	spin_unlock_irqrestore(&t->lock, flags);

	return since_ns;
}

/*
 * Set @load->unseen if there has been unseen work since the previous call. Returns
 * how long that work existed since then, not counting time spent suspended.
 */
u64 drm_telemetry_tracker_take_unseen(struct drm_telemetry_tracker *t,
				      struct drm_telemetry_load *load)
{
	unsigned long flags;
	u64 unseen_ns;

	spin_lock_irqsave(&t->lock, flags);
	load->unseen = t->had_unseen;
	t->had_unseen = t->unseen.active;
	t->unseen.since_ns = max(t->unseen.since_ns, load->now_ns);
	unseen_ns = meter_total(&t->unseen, load->now_ns);
	t->unseen.base_ns -= unseen_ns;
	spin_unlock_irqrestore(&t->lock, flags);

	return unseen_ns;
}

void drm_telemetry_tracker_read(struct drm_telemetry_tracker *t, struct drm_telemetry_load *load)
{
	struct drm_telemetry_engine *engine;
	unsigned long flags;

	spin_lock_irqsave(&t->lock, flags);
	load->busy_ns = meter_total(&t->device, load->now_ns);
	list_for_each_entry(engine, &t->engines, node)
		drm_telemetry_add_engine(load, engine->name, engine->capacity,
					 meter_total(&engine->meter, load->now_ns));
	spin_unlock_irqrestore(&t->lock, flags);
}
