// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A scheduler counts as keeping one unit of its engine busy for as long as it
 * waits for at least one hardware fence. Adding up the durations of its jobs
 * would give too much, because jobs overlap.
 *
 * A job takes no lock here unless it is the first or the last that the scheduler
 * waits for. It normally reads no clock, because its fences have timestamps.
 *
 * A job cannot end before its drm_sched_telemetry_begin() has returned, so the
 * telemetry core never sees an end before the matching begin. It may see the next
 * begin before an end, which for that moment counts as a second busy unit.
 *
 * The scheduler's pending list cannot stand in for the count of jobs: it also
 * holds finished and stopped jobs, drivers modify it, and its lock cannot be
 * taken in an interrupt.
 */

#include <linux/err.h>
#include <linux/export.h>
#include <linux/minmax.h>
#include <linux/timekeeping.h>
#include <linux/xarray.h>

#include <drm/drm_device.h>
#include <drm/drm_print.h>
#include <drm/drm_telemetry.h>

#include "sched_telemetry.h"

/*
 * The attached schedulers, by &drm_sched_telemetry.id. A job can outlive its
 * scheduler, and this is how it finds out.
 */
static DEFINE_XARRAY_FLAGS(drm_sched_attached, XA_FLAGS_ALLOC1 | XA_FLAGS_LOCK_IRQ);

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
 * and drm_sched_start() does not count. A job ends at its hardware fence's
 * timestamp, so a driver that uses dma_fence_signal_timestamp() must pass a
 * CLOCK_MONOTONIC time that is not in the future.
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
	static u32 next_id;
	u32 id;

	if (!dev->telemetry || drm_WARN_ON(dev, t->id))
		return;

	if (name)
		engine = drm_telemetry_engine_get(dev, name, capacity);
	if (IS_ERR(engine)) {
		drm_err_ratelimited(dev, "no telemetry for engine %s: %pe\n", name, engine);
		engine = NULL;
	}
	if (capacity)
		drm_telemetry_engine_set_capacity(engine, capacity);

	if (xa_alloc_cyclic_irq(&drm_sched_attached, &id, sched, xa_limit_32b, &next_id,
				GFP_KERNEL) < 0) {
		drm_err_ratelimited(dev, "no memory for telemetry of scheduler %s\n", sched->name);
		return;
	}

	atomic_set(&t->jobs, 0);
	t->engine = engine ?: drm_telemetry_unnamed_engine(dev);
	t->id = id;
}
EXPORT_SYMBOL(drm_sched_set_engine);

/*
 * Return when @job ended, for a job that does not end in its hardware fence's callback.
 * If that fence signalled before the callback could be added, the scheduler may have
 * been preempted since, and that delay is not load. The fence can also be older than
 * the job, as the stub fence is.
 */
ktime_t drm_sched_telemetry_end_time(struct drm_sched_job *job)
{
	struct dma_fence *parent = job->s_fence->parent;

	if (!parent || !test_bit(DMA_FENCE_FLAG_TIMESTAMP_BIT, &parent->flags))
		return ktime_get();

	/* Without the fence's lock the timestamp may not be visible yet, so bound it both ways. */
	return clamp(parent->timestamp, job->s_fence->scheduled.timestamp, ktime_get());
}

void __drm_sched_telemetry_cleanup(struct drm_sched_job *job)
{
	unsigned long flags;

	xa_lock_irqsave(&drm_sched_attached, flags);
	if (xa_load(&drm_sched_attached, job->telemetry_id) == job->sched &&
	    drm_sched_telemetry_remove(job))
		drm_telemetry_engine_end(job->sched->telemetry.engine);
	xa_unlock_irqrestore(&drm_sched_attached, flags);
}

/*
 * Stop counting the jobs that are still pending. They may never end, or may end
 * only after the DRM device has been freed.
 */
void drm_sched_telemetry_fini(struct drm_gpu_scheduler *sched)
{
	struct drm_sched_telemetry *t = &sched->telemetry;

	if (!t->id)
		return;

	xa_erase_irq(&drm_sched_attached, t->id);
	WRITE_ONCE(t->id, 0);

	/* A job that is ending just now takes the count below 0, which has no effect. */
	if (atomic_xchg(&t->jobs, 0))
		drm_telemetry_engine_end(t->engine);
}
