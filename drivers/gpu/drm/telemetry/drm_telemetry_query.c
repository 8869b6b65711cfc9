// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Device lookup and queries. Any user can run this code, at any scheduling
 * priority. It must therefore take no lock that the governor, runtime PM, a job or
 * a reader of another device waits for.
 */

#include <linux/export.h>
#include <linux/jiffies.h>
#include <linux/rcupdate.h>
#include <linux/slab.h>
#include <linux/timekeeping.h>

#include <drm/drm_device.h>
#include <drm/drm_print.h>
#include <drm/drm_util.h>

#include "drm_telemetry_query.h"

/* How long a query waits for get_gauge before it replies without a new gauge reading */
#define GAUGE_TIMEOUT_MS	50

/*
 * Devices by id. An id is reserved for the lifetime of its struct drm_telemetry,
 * but the entry points to the device only while the device is registered.
 */
DEFINE_XARRAY_ALLOC1(drm_telemetry_devices);

struct workqueue_struct *drm_telemetry_wq;

/*
 * Find the first registered device with an id from *@id to @last, and set *@id to
 * its id. Returns the device with a reference held, or NULL.
 */
struct drm_telemetry *drm_telemetry_find(unsigned long *id, unsigned long last)
{
	struct drm_telemetry *tel;

	rcu_read_lock();
	while ((tel = xa_find(&drm_telemetry_devices, id, last, XA_PRESENT))) {
		if (kref_get_unless_zero(&tel->ref))
			break;
		++*id;
	}
	rcu_read_unlock();

	return tel;
}
EXPORT_SYMBOL_FOR_TESTS_ONLY(drm_telemetry_find);

static void drm_telemetry_free(struct kref *ref)
{
	struct drm_telemetry *tel = container_of(ref, struct drm_telemetry, ref);

	/* Any holder of a reference can queue these, even after drm_telemetry_remove(). */
	cancel_work_sync(&tel->work);
	cancel_delayed_work_sync(&tel->timer);
	cancel_delayed_work_sync(&tel->gauge_work);

	xa_erase(&drm_telemetry_devices, tel->id);
	drm_telemetry_tracker_fini(&tel->tracker);
	mutex_destroy(&tel->lock);
	mutex_destroy(&tel->send_lock);
	kfree(tel->bus_id);
	kfree_rcu(tel, rcu);
}

void drm_telemetry_put(struct drm_telemetry *tel)
{
	might_sleep();
	kref_put(&tel->ref, drm_telemetry_free);
}
EXPORT_SYMBOL_FOR_TESTS_ONLY(drm_telemetry_put);

/*
 * Make it safe to call the driver: drm_telemetry_remove() waits until the caller
 * has called drm_telemetry_leave(). Returns false if the device is not registered.
 */
bool drm_telemetry_enter(struct drm_telemetry *tel)
{
	if (!down_read_trylock(&tel->callback_lock))
		return false;
	if (READ_ONCE(tel->registered))
		return true;

	up_read(&tel->callback_lock);

	return false;
}

void drm_telemetry_leave(struct drm_telemetry *tel)
{
	up_read(&tel->callback_lock);
}

/*
 * The names in @regions belong to the driver. The caller must keep the device
 * registered for as long as it uses them.
 */
void drm_telemetry_get_regions(struct drm_telemetry *tel, struct drm_telemetry_regions *regions)
{
	int err;

	regions->dropped = false;
	regions->count = 0;
	regions->privileged = 0;
	if (!tel->funcs->get_regions)
		return;

	err = tel->funcs->get_regions(tel->dev, regions);
	if (err && !test_and_set_bit(DRM_TELEMETRY_LOGGED_REGIONS_ERROR, &tel->flags))
		drm_warn(tel->dev, "telemetry: cannot read regions: %d\n", err);
	if (regions->dropped && !test_and_set_bit(DRM_TELEMETRY_LOGGED_REGION_DROPPED, &tel->flags))
		drm_warn(tel->dev, "telemetry: regions: bad name, repeated name or too many entries\n");
	if (err)
		regions->count = 0;
}
EXPORT_SYMBOL_FOR_TESTS_ONLY(drm_telemetry_get_regions);

/* devfreq has no notifier for a change of its polling interval, so read it on every call. */
u64 drm_telemetry_period(struct drm_telemetry *tel)
{
	const unsigned int *polling_ms;
	unsigned int ms = 0;

	rcu_read_lock();
	polling_ms = rcu_dereference(tel->polling_ms);
	if (polling_ms)
		ms = READ_ONCE(*polling_ms);
	rcu_read_unlock();

	return (u64)(ms ?: READ_ONCE(tel->default_period_ms)) * NSEC_PER_MSEC;
}

void drm_telemetry_get_info(struct drm_telemetry *tel, struct drm_telemetry_info *info)
{
	u64 period_ns = drm_telemetry_period(tel);
	unsigned int seq;

	do {
		seq = read_seqbegin(&tel->published.lock);
		*info = tel->published.info;
	} while (read_seqretry(&tel->published.lock, seq));

	/* If the period has changed, have the worker send dev-change-ntf. */
	if (info->period_ns != period_ns)
		queue_work(drm_telemetry_wq, &tel->work);
	info->period_ns = period_ns;
}
EXPORT_SYMBOL_FOR_TESTS_ONLY(drm_telemetry_get_info);

/*
 * Queue the gauge worker, which reads the gauge if a reading is due. Callable from
 * any context. Returns false if the device has no gauge.
 */
bool drm_telemetry_kick_gauge(struct drm_telemetry *tel)
{
	if (!test_bit(DRM_TELEMETRY_HAS_GAUGE, &tel->flags))
		return false;

	mod_delayed_work(drm_telemetry_wq, &tel->gauge_work, 0);

	return true;
}

static void drm_telemetry_await_gauge(struct drm_telemetry *tel)
{
	int runs = atomic_read(&tel->gauge_runs);

	if (drm_telemetry_kick_gauge(tel))
		wait_event_timeout(tel->gauge_wait, atomic_read(&tel->gauge_runs) != runs,
				   msecs_to_jiffies(GAUGE_TIMEOUT_MS));
}

/*
 * Copy the published window to @sample. Returns true if the copy can answer a
 * query, or false if the worker has to run first. *@at_ns is set to the latest time
 * at which the copy is known to have been the most recent window.
 */
static bool drm_telemetry_peek(struct drm_telemetry *tel, struct drm_telemetry_sample *sample,
			       u64 *at_ns)
{
	u64 period_ns = drm_telemetry_period(tel), now_ns;
	unsigned int seq;
	bool fresh;

	do {
		seq = read_seqbegin(&tel->published.lock);
		now_ns = ktime_get_ns();
		fresh = now_ns <= tel->published.fresh_until_ns &&
			period_ns == tel->published.info.period_ns;
		*at_ns = fresh ? now_ns : tel->published.at_ns;
		*sample = tel->published.sample;
	} while (read_seqretry(&tel->published.lock, seq));

	return fresh;
}

/*
 * Get the last completed window, or for a suspended device the time since the
 * suspend. If the open window is overdue, or the last one has not been sent yet,
 * wait for the worker to end and send it first. Returns false if the device has
 * been unregistered.
 */
bool drm_telemetry_get_sample(struct drm_telemetry *tel, struct drm_telemetry_sample *sample)
{
	u64 at_ns;

	if (!drm_telemetry_peek(tel, sample, &at_ns)) {
		drm_telemetry_await_gauge(tel);
		set_bit(DRM_TELEMETRY_QUERY_WAITS, &tel->flags);
		queue_work(drm_telemetry_wq, &tel->work);
		flush_work(&tel->work);
		drm_telemetry_peek(tel, sample, &at_ns);
	}

	if (sample->suspended)
		drm_telemetry_sample_sleep(sample, at_ns);

	return READ_ONCE(tel->registered);
}
EXPORT_SYMBOL_FOR_TESTS_ONLY(drm_telemetry_get_sample);
