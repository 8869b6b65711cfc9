// SPDX-License-Identifier: GPL-2.0-only OR MIT

#include <linux/export.h>
#include <linux/timekeeping.h>

#include <drm/drm_device.h>
#include <drm/drm_print.h>

#include "drm_telemetry_internal.h"

/**
 * DOC: busy tracker
 *
 * For hardware without a busy counter, each device has a tracker. Drive it by
 * a count of jobs, with drm_telemetry_busy_get() and drm_telemetry_busy_put(),
 * or by level, with drm_telemetry_busy_set(), and use
 * drm_telemetry_busy_load() as &drm_telemetry_funcs.get_load.
 */

static u64 tracker_total(const struct drm_telemetry_tracker *t, u64 now_ns)
{
	lockdep_assert_held(&t->lock);

	/* An interrupt can come between a reader's look at the clock and the lock. */
	if ((t->jobs || t->level) && now_ns > t->since_ns)
		return t->total_ns + now_ns - t->since_ns;

	return t->total_ns;
}

static void tracker_settle(struct drm_telemetry_tracker *t)
{
	u64 now_ns = ktime_get_ns();

	t->total_ns = tracker_total(t, now_ns);
	t->since_ns = now_ns;
}

static void tracker_count(struct drm_device *dev, int jobs)
{
	struct drm_telemetry_tracker *t;
	unsigned long flags;

	if (!dev->telemetry)
		return;

	t = &dev->telemetry->tracker;
	spin_lock_irqsave(&t->lock, flags);
	tracker_settle(t);
	if (!drm_WARN_ON_ONCE(dev, jobs < 0 && !t->jobs))
		t->jobs += jobs;
	spin_unlock_irqrestore(&t->lock, flags);
}

/**
 * drm_telemetry_busy_get - note that a job has started
 * @dev: DRM device
 *
 * The device is busy until each such call has had its drm_telemetry_busy_put().
 * The count outlasts a suspend, which adds no busy time all the same.
 *
 * Context: Any context.
 */
void drm_telemetry_busy_get(struct drm_device *dev)
{
	tracker_count(dev, 1);
}
EXPORT_SYMBOL(drm_telemetry_busy_get);

/**
 * drm_telemetry_busy_put - note that a job has ended
 * @dev: DRM device
 *
 * Context: Any context.
 */
void drm_telemetry_busy_put(struct drm_device *dev)
{
	tracker_count(dev, -1);
}
EXPORT_SYMBOL(drm_telemetry_busy_put);

/**
 * drm_telemetry_busy_set - note whether the device is busy
 * @dev: DRM device
 * @busy: the state from now on
 *
 * drm_telemetry_suspend() sets the level to idle.
 *
 * Context: Any context.
 */
void drm_telemetry_busy_set(struct drm_device *dev, bool busy)
{
	struct drm_telemetry_tracker *t;
	unsigned long flags;

	if (!dev->telemetry)
		return;

	t = &dev->telemetry->tracker;
	spin_lock_irqsave(&t->lock, flags);
	tracker_settle(t);
	t->level = busy;
	spin_unlock_irqrestore(&t->lock, flags);
}
EXPORT_SYMBOL(drm_telemetry_busy_set);

/**
 * drm_telemetry_busy_load - &drm_telemetry_funcs.get_load for the busy tracker
 * @dev: DRM device
 * @load: the reading to fill in
 *
 * Return: 0.
 */
int drm_telemetry_busy_load(struct drm_device *dev, struct drm_telemetry_load *load)
{
	struct drm_telemetry_tracker *t = &dev->telemetry->tracker;
	unsigned long flags;

	spin_lock_irqsave(&t->lock, flags);
	load->busy_ns = tracker_total(t, load->now_ns);
	spin_unlock_irqrestore(&t->lock, flags);

	return 0;
}
EXPORT_SYMBOL(drm_telemetry_busy_load);
