// SPDX-License-Identifier: GPL-2.0-only OR MIT

#include <linux/err.h>
#include <linux/export.h>
#include <linux/timekeeping.h>

#include <drm/drm_device.h>
#include <drm/drm_telemetry.h>

#include "drm_telemetry_core.h"

/**
 * DOC: busy tracker
 *
 * The busy tracker computes busy time for hardware that has no busy counter. Each
 * device has one. Use drm_telemetry_busy_load() as &drm_telemetry_funcs.get_load,
 * and tell the tracker about work in any of three ways:
 *
 * - count jobs, with drm_telemetry_busy_get() and drm_telemetry_busy_put();
 * - set a busy or idle state, with drm_telemetry_busy_set();
 * - count the work on each engine, with drm_telemetry_engine_begin() and
 *   drm_telemetry_engine_end(). drm_telemetry_engine_get() creates the engines.
 *
 * An engine's busy time is summed over its units. Work beyond the engine's capacity
 * adds nothing. The device as a whole is busy while there is work of any of the
 * three kinds, except for work on an engine that was passed to
 * drm_telemetry_engine_set_on_cpu().
 */

/**
 * drm_telemetry_busy_get - note that a job has started
 * @dev: DRM device
 *
 * The device counts as busy until every call has been balanced by
 * drm_telemetry_busy_put(). The job count is kept across a suspend, but no busy
 * time is added while the device is suspended.
 *
 * Context: Any context.
 */
void drm_telemetry_busy_get(struct drm_device *dev)
{
	if (dev->telemetry)
		drm_telemetry_engine_begin_at(&dev->telemetry->tracker.unnamed, ktime_get());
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
	if (dev->telemetry)
		drm_telemetry_engine_end_at(&dev->telemetry->tracker.unnamed, ktime_get());
}
EXPORT_SYMBOL(drm_telemetry_busy_put);

/**
 * drm_telemetry_busy_set - note whether the device is busy
 * @dev: DRM device
 * @busy: true if the device is busy from now on, false if it is idle
 *
 * drm_telemetry_suspend() resets this state to idle.
 *
 * Context: Any context.
 */
void drm_telemetry_busy_set(struct drm_device *dev, bool busy)
{
	if (dev->telemetry)
		drm_telemetry_tracker_set_level(&dev->telemetry->tracker, busy);
}
EXPORT_SYMBOL(drm_telemetry_busy_set);

/**
 * drm_telemetry_engine_get - find or create an engine in the busy tracker
 * @dev: DRM device
 * @name: the engine's name, which is copied. drm_telemetry_add_engine() describes
 *	which names are valid.
 * @capacity: the number of units that can work at once. Ignored if the engine
 *	already exists.
 *
 * Calls with the same name return the same engine. The engine is freed together
 * with @dev, so there is no matching put. Call this before drm_dev_register(), so
 * that the first sample already includes the engine.
 *
 * Context: Process context. Allocates memory.
 * Return: The engine, NULL if @dev has no telemetry, or an ERR_PTR() if the name is
 * invalid, there are too many engines or memory ran out. The caller need not check:
 * the functions that take an engine ignore NULL and error pointers.
 */
struct drm_telemetry_engine *drm_telemetry_engine_get(struct drm_device *dev, const char *name,
						      u32 capacity)
{
	if (!dev->telemetry)
		return NULL;

	return drm_telemetry_tracker_engine(&dev->telemetry->tracker, name, capacity, GFP_KERNEL);
}
EXPORT_SYMBOL(drm_telemetry_engine_get);

/**
 * drm_telemetry_unnamed_engine - get the engine for work that counts for the device only
 * @dev: DRM device
 *
 * This engine is never reported. Beginning work on it is the same as calling
 * drm_telemetry_busy_get().
 *
 * Context: Any context.
 * Return: The engine, or NULL if @dev has no telemetry.
 */
struct drm_telemetry_engine *drm_telemetry_unnamed_engine(struct drm_device *dev)
{
	return dev->telemetry ? &dev->telemetry->tracker.unnamed : NULL;
}
EXPORT_SYMBOL(drm_telemetry_unnamed_engine);

/**
 * drm_telemetry_engine_set_capacity - change how many of an engine's units can work at once
 * @engine: engine from drm_telemetry_engine_get()
 * @capacity: the new number of units
 *
 * The engine's load is reported as unknown for the window in which its capacity
 * changes.
 *
 * Context: Any context.
 */
void drm_telemetry_engine_set_capacity(struct drm_telemetry_engine *engine, u32 capacity)
{
	if (!IS_ERR_OR_NULL(engine))
		drm_telemetry_tracker_set_capacity(engine, capacity);
}
EXPORT_SYMBOL(drm_telemetry_engine_set_capacity);

/**
 * drm_telemetry_engine_set_on_cpu - exclude an engine's work from the device's load
 * @engine: engine from drm_telemetry_engine_get()
 *
 * Use this for an engine that appears in fdinfo, but whose jobs the driver runs on
 * the CPU. Call it before the engine's first drm_telemetry_engine_begin().
 *
 * Context: Any context.
 */
void drm_telemetry_engine_set_on_cpu(struct drm_telemetry_engine *engine)
{
	if (!IS_ERR_OR_NULL(engine))
		engine->on_cpu = true;
}
EXPORT_SYMBOL(drm_telemetry_engine_set_on_cpu);

/**
 * drm_telemetry_engine_begin - note that one more unit of an engine is busy
 * @engine: engine from drm_telemetry_engine_get()
 *
 * If the engine's capacity is above 1, call this when a ring goes from empty to
 * non-empty, not for each job: two jobs queued on one ring keep only one unit busy.
 *
 * Context: Any context.
 */
void drm_telemetry_engine_begin(struct drm_telemetry_engine *engine)
{
	if (!IS_ERR_OR_NULL(engine))
		drm_telemetry_engine_begin_at(engine, ktime_get());
}
EXPORT_SYMBOL(drm_telemetry_engine_begin);

/**
 * drm_telemetry_engine_end - undo one drm_telemetry_engine_begin()
 * @engine: engine from drm_telemetry_engine_get()
 *
 * Context: Any context.
 */
void drm_telemetry_engine_end(struct drm_telemetry_engine *engine)
{
	if (!IS_ERR_OR_NULL(engine))
		drm_telemetry_engine_end_at(engine, ktime_get());
}
EXPORT_SYMBOL(drm_telemetry_engine_end);

/**
 * drm_telemetry_engine_begin_at - drm_telemetry_engine_begin() with a known time
 * @engine: engine from drm_telemetry_engine_get()
 * @at: when the work began, in CLOCK_MONOTONIC. This must not be in the future.
 *
 * This saves reading the clock if the caller has the time already, such as from a
 * fence. A time before the previous begin or end counts as the time of that one.
 *
 * Context: Any context.
 */
void drm_telemetry_engine_begin_at(struct drm_telemetry_engine *engine, ktime_t at)
{
	if (!IS_ERR_OR_NULL(engine))
		drm_telemetry_tracker_begin(engine, ktime_to_ns(at));
}
EXPORT_SYMBOL(drm_telemetry_engine_begin_at);

/**
 * drm_telemetry_engine_end_at - drm_telemetry_engine_end() with a known time
 * @engine: engine from drm_telemetry_engine_get()
 * @at: when the work ended, as for drm_telemetry_engine_begin_at()
 *
 * Context: Any context.
 */
void drm_telemetry_engine_end_at(struct drm_telemetry_engine *engine, ktime_t at)
{
	if (!IS_ERR_OR_NULL(engine))
		drm_telemetry_tracker_end(engine, ktime_to_ns(at));
}
EXPORT_SYMBOL(drm_telemetry_engine_end_at);

/**
 * drm_telemetry_unseen_get - note that there may be work that the driver cannot count
 * @dev: DRM device
 *
 * Such work is called unseen work. An example is a queue that userspace submits to
 * directly. The busy time from &drm_telemetry_funcs.get_load would then be too low,
 * so the core reports the load as unknown instead. This lasts until every call has
 * been balanced by drm_telemetry_unseen_put(), and includes the window in which
 * that happens.
 *
 * If the driver has &drm_telemetry_funcs.get_gauge, the core takes the load from
 * that callback during this time.
 *
 * Context: Any context.
 */
void drm_telemetry_unseen_get(struct drm_device *dev)
{
	if (!dev->telemetry)
		return;

	drm_telemetry_tracker_mark_unseen(&dev->telemetry->tracker, true);
	drm_telemetry_kick_gauge(dev->telemetry);
}
EXPORT_SYMBOL(drm_telemetry_unseen_get);

/**
 * drm_telemetry_unseen_put - undo one drm_telemetry_unseen_get()
 * @dev: DRM device
 *
 * Context: Any context.
 */
void drm_telemetry_unseen_put(struct drm_device *dev)
{
	if (dev->telemetry)
		drm_telemetry_tracker_mark_unseen(&dev->telemetry->tracker, false);
}
EXPORT_SYMBOL(drm_telemetry_unseen_put);

/**
 * drm_telemetry_busy_load - &drm_telemetry_funcs.get_load for the busy tracker
 * @dev: DRM device
 * @load: the reading to fill in
 *
 * Return: 0.
 */
int drm_telemetry_busy_load(struct drm_device *dev, struct drm_telemetry_load *load)
{
	drm_telemetry_tracker_read(&dev->telemetry->tracker, load);

	return 0;
}
EXPORT_SYMBOL(drm_telemetry_busy_load);
