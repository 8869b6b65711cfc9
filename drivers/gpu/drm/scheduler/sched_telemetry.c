// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A scheduler counts as keeping one unit of its engine busy for as long as it
 * waits for at least one hardware fence. Adding up the durations of its jobs
 * would give too much, because jobs overlap.
 *
 * The jobs being waited for are kept on a separate list,
 * &drm_sched_telemetry.jobs. The scheduler's pending list cannot be used: it
 * also holds finished and stopped jobs, drivers modify it, and its lock cannot
 * be taken in an interrupt.
 *
 * Lock order: the hardware fence's lock, &drm_sched_telemetry.lock, then the
 * lock of the telemetry core's busy tracker.
 */

#include <linux/err.h>
#include <linux/export.h>
#include <linux/list.h>
#include <linux/spinlock.h>

#include <drm/drm_device.h>
#include <drm/drm_print.h>
#include <drm/drm_telemetry.h>

#include "sched_telemetry.h"

/**
 * drm_sched_set_engine - count a scheduler's jobs as load
 * @sched: scheduler that is initialized and has not been given a job yet
 * @dev: DRM device that runs the jobs. It must stay valid until all jobs have
 *	ended, or until drm_sched_fini().
 * @name: name of the engine, as for drm_telemetry_engine_get(), or NULL to count
 *	the jobs for @dev only
 * @capacity: how many of the engine's units can work at once from now on, or 0
 *	to keep the capacity that the engine was declared with
 *
 * @sched counts as busy from when &drm_sched_backend_ops.run_job returns a
 * fence until all such fences have signalled. The time between drm_sched_stop()
 * and drm_sched_start() does not count.
 *
 * Each busy scheduler adds busy time to its engine, but no more than @capacity
 * schedulers count at once. @dev is busy while any of its schedulers is.
 * drm_telemetry_busy_load() reports the busy time of both the engine and @dev.
 * drm_sched_fini() detaches the scheduler again.
 *
 * Do not call this for a scheduler whose jobs run on the CPU, such as VM binds.
 * A driver that creates schedulers after drm_dev_register() should declare its
 * engines with drm_telemetry_engine_get() before it registers. If the engine
 * cannot be created, an error is logged and the jobs count for @dev only.
 *
 * Context: Process context. Allocates memory.
 */
void drm_sched_set_engine(struct drm_gpu_scheduler *sched, struct drm_device *dev,
			  const char *name, u32 capacity)
{
	struct drm_sched_telemetry *t = &sched->telemetry;
	struct drm_telemetry_engine *engine = NULL;

	if (!dev->telemetry || drm_WARN_ON(dev, t->dev))
		return;

	if (name)
		engine = drm_telemetry_engine_get(dev, name, capacity);
	if (IS_ERR(engine)) {
		drm_err_ratelimited(dev, "no telemetry for engine %s: %pe\n", name, engine);
		engine = NULL;
	}
	if (capacity)
		drm_telemetry_engine_set_capacity(engine, capacity);

	spin_lock_init(&t->lock);
	INIT_HLIST_HEAD(&t->jobs);
	t->engine = engine;
	t->dev = dev;
}
EXPORT_SYMBOL(drm_sched_set_engine);

static void drm_sched_telemetry_add(struct drm_sched_telemetry *t, struct hlist_node *node)
{
	lockdep_assert_held(&t->lock);

	if (hlist_empty(&t->jobs)) {
		if (t->engine)
			drm_telemetry_engine_begin(t->engine);
		else
			drm_telemetry_busy_get(t->dev);
	}
	hlist_add_head(node, &t->jobs);
}

static void drm_sched_telemetry_remove(struct drm_sched_telemetry *t, struct hlist_node *node)
{
	lockdep_assert_held(&t->lock);

	hlist_del_init(node);
	if (!hlist_empty(&t->jobs))
		return;

	if (t->engine)
		drm_telemetry_engine_end(t->engine);
	else
		drm_telemetry_busy_put(t->dev);
}

void __drm_sched_telemetry_begin(struct drm_sched_job *job)
{
	struct drm_sched_telemetry *t = &job->sched->telemetry;
	unsigned long flags;

	spin_lock_irqsave(&t->lock, flags);
	if (hlist_unhashed(&job->telemetry_node))
		drm_sched_telemetry_add(t, &job->telemetry_node);
	spin_unlock_irqrestore(&t->lock, flags);
}

void __drm_sched_telemetry_end(struct drm_sched_job *job)
{
	struct drm_sched_telemetry *t = &job->sched->telemetry;
	unsigned long flags;

	spin_lock_irqsave(&t->lock, flags);
	/* drm_sched_fini() may already have removed the job. */
	if (!hlist_unhashed(&job->telemetry_node))
		drm_sched_telemetry_remove(t, &job->telemetry_node);
	spin_unlock_irqrestore(&t->lock, flags);
}

/*
 * Stop counting the jobs that are still pending. They may never end, or may end
 * only after the DRM device has been freed.
 */
void drm_sched_telemetry_fini(struct drm_gpu_scheduler *sched)
{
	struct drm_sched_telemetry *t = &sched->telemetry;
	unsigned long flags;

	if (!t->dev)
		return;

	spin_lock_irqsave(&t->lock, flags);
	while (!hlist_empty(&t->jobs))
		drm_sched_telemetry_remove(t, t->jobs.first);
	t->dev = NULL;
	spin_unlock_irqrestore(&t->lock, flags);
}
