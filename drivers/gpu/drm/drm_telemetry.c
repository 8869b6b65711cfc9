// SPDX-License-Identifier: GPL-2.0-only OR MIT

#include <linux/cleanup.h>
#include <linux/export.h>
#include <linux/jiffies.h>
#include <linux/timekeeping.h>

#include <drm/drm_device.h>
#include <drm/drm_drv.h>
#include <drm/drm_managed.h>
#include <drm/drm_print.h>
#include <drm/drm_util.h>

#include "drm_telemetry_internal.h"
#include "drm_telemetry_nl.h"

/**
 * DOC: overview
 *
 * A driver opts in by pointing &drm_driver.telemetry at its callbacks. It
 * reports running totals, and the core makes windows and messages of them::
 *
 *	static const struct drm_telemetry_funcs foo_telemetry = {
 *		.get_load = drm_telemetry_busy_load,
 *		.get_regions = drm_telemetry_gem_regions,
 *	};
 *
 * It then tells the core when a devfreq window ends, with
 * drm_telemetry_window_end(), and when it sleeps, with drm_telemetry_suspend()
 * and drm_telemetry_resume().
 *
 * Drivers differ in when they resume, register and unplug, so these calls are
 * valid from the allocation of the &drm_device to its last drm_dev_put(), may
 * be repeated, and keep track of the power state while the device is not
 * registered. A device starts out awake. The calls may sleep, but allocate
 * nothing and send nothing: they latch the window, and a work item sends it.
 *
 * The lock order is &devfreq.lock, the core's lock, then whatever
 * &drm_telemetry_funcs.get_load takes.
 */

#define DEFAULT_PERIOD_MS	50

/* How long, and how often, to look for a listener that is about to join */
#define JOIN_GRACE_MS		500
#define JOIN_POLL_MS		10

/* What is said once of a device, as users choose how often callbacks run */
enum {
	LOGGED_LOAD_ERROR,
	LOGGED_ENGINE_DROPPED,
	LOGGED_REGIONS_ERROR,
	LOGGED_REGION_DROPPED,
};

DEFINE_XARRAY_ALLOC1(drm_telemetry_devices);
DECLARE_RWSEM(drm_telemetry_devices_lock);

static struct workqueue_struct *drm_telemetry_wq;
static atomic64_t drm_telemetry_join_deadline;

static void drm_telemetry_log(struct drm_telemetry *tel, const char *what, int err,
			      unsigned int error_bit, bool dropped, unsigned int dropped_bit)
{
	if (err && !test_and_set_bit(error_bit, &tel->logged))
		drm_warn(tel->dev, "telemetry: cannot read %s: %d\n", what, err);

	if (dropped && !test_and_set_bit(dropped_bit, &tel->logged))
		drm_warn(tel->dev, "telemetry: %s: bad name, repeated name or too many entries\n",
			 what);
}

static void drm_telemetry_read_load(struct drm_telemetry *tel, u64 now_ns,
				    struct drm_telemetry_load *load)
{
	int err;

	lockdep_assert_held(&tel->lock);

	drm_telemetry_load_init(load, now_ns, tel->freq_hz);
	if (!tel->funcs->get_load)
		return;

	err = tel->funcs->get_load(tel->dev, load);
	drm_telemetry_log(tel, "load", err, LOGGED_LOAD_ERROR,
			  load->dropped, LOGGED_ENGINE_DROPPED);
	if (err)
		drm_telemetry_load_init(load, now_ns, tel->freq_hz);
}

/* The caller keeps the device registered for as long as it uses the names. */
void drm_telemetry_get_regions(struct drm_telemetry *tel, struct drm_telemetry_regions *regions)
{
	int err;

	regions->dropped = false;
	regions->count = 0;
	if (!tel->funcs->get_regions)
		return;

	err = tel->funcs->get_regions(tel->dev, regions);
	drm_telemetry_log(tel, "regions", err, LOGGED_REGIONS_ERROR,
			  regions->dropped, LOGGED_REGION_DROPPED);
	if (err)
		regions->count = 0;
}
EXPORT_SYMBOL_FOR_TESTS_ONLY(drm_telemetry_get_regions);

static void drm_telemetry_info_changed(struct drm_telemetry *tel)
{
	if (tel->registered && drm_telemetry_has_listeners(DRM_TELEMETRY_NLGRP_MGMT))
		tel->info_unsent = true;
}

/* devfreq tells nobody of a new polling interval, so look each time. */
static void drm_telemetry_update_period(struct drm_telemetry *tel)
{
	unsigned int ms = tel->polling_ms ? READ_ONCE(*tel->polling_ms) : 0;
	u64 period_ns;

	lockdep_assert_held(&tel->lock);

	period_ns = (u64)(ms ?: tel->funcs->period_ms ?: DEFAULT_PERIOD_MS) * NSEC_PER_MSEC;
	if (period_ns == tel->info.period_ns)
		return;

	tel->info.period_ns = period_ns;
	tel->window.period_ns = period_ns;
	drm_telemetry_info_changed(tel);
}

/* Make the work item run when the device's state calls for it, or not at all. */
static void drm_telemetry_schedule(struct drm_telemetry *tel)
{
	struct drm_telemetry_window *w = &tel->window;
	unsigned long delay = 0;
	s64 left_ns;

	lockdep_assert_held(&tel->lock);

	if (!tel->registered)
		return;

	if (!w->unsent && !tel->info_unsent) {
		if (w->suspended || !drm_telemetry_has_listeners(DRM_TELEMETRY_NLGRP_SAMPLE)) {
			cancel_delayed_work(&tel->work);
			return;
		}

		/* Round down, as the timer wheel rounds up. */
		left_ns = drm_telemetry_window_deadline(w) - ktime_get_ns();
		if (left_ns > 0)
			delay = clamp_t(u64, nsecs_to_jiffies64(left_ns), 1, MAX_JIFFY_OFFSET);
	}

	mod_delayed_work(drm_telemetry_wq, &tel->work, delay);
}

static noinline_for_stack void drm_telemetry_event(struct drm_telemetry *tel,
						   enum drm_telemetry_event event, u64 now_ns)
{
	struct drm_telemetry_load load;

	drm_telemetry_update_period(tel);

	if (!tel->registered || !drm_telemetry_window_wants(&tel->window, event, now_ns))
		return;

	drm_telemetry_read_load(tel, now_ns, &load);
	drm_telemetry_window_apply(&tel->window, event, &load,
				   drm_telemetry_has_listeners(DRM_TELEMETRY_NLGRP_SAMPLE));
}

/*
 * Get the last window, and send whatever is latched. Queries do the sending
 * too, so that nobody sees a window that another is later merged into.
 */
static void drm_telemetry_flush(struct drm_telemetry *tel, enum drm_telemetry_event event,
				struct drm_telemetry_sample *sample)
{
	bool info_unsent, sample_unsent;
	u64 now_ns;

	guard(mutex)(&tel->send_lock);

	mutex_lock(&tel->lock);
	now_ns = ktime_get_ns();
	drm_telemetry_event(tel, event, now_ns);
	sample_unsent = drm_telemetry_window_take(&tel->window, sample);
	info_unsent = tel->info_unsent;
	tel->info_unsent = false;
	drm_telemetry_schedule(tel);
	mutex_unlock(&tel->lock);

	if (info_unsent)
		drm_telemetry_notify_dev(tel, DRM_TELEMETRY_CMD_DEV_CHANGE_NTF);
	if (sample_unsent)
		drm_telemetry_notify_sample(tel, sample);

	if (sample->suspended)
		drm_telemetry_sample_sleep(sample, now_ns);
}

static void drm_telemetry_work(struct work_struct *work)
{
	struct drm_telemetry *tel = container_of(work, struct drm_telemetry, work.work);
	struct drm_telemetry_sample sample;

	drm_telemetry_flush(tel, DRM_TELEMETRY_TIMER, &sample);
}

/* The caller keeps the device registered for as long as it uses the names. */
void drm_telemetry_get_sample(struct drm_telemetry *tel, struct drm_telemetry_sample *sample)
{
	drm_telemetry_flush(tel, DRM_TELEMETRY_QUERY, sample);
}
EXPORT_SYMBOL_FOR_TESTS_ONLY(drm_telemetry_get_sample);

void drm_telemetry_get_info(struct drm_telemetry *tel, struct drm_telemetry_info *info)
{
	guard(mutex)(&tel->lock);

	drm_telemetry_update_period(tel);
	drm_telemetry_schedule(tel);
	*info = tel->info;
}

/* @polling_ms stays valid until the next call. It is NULL if nothing scales. */
void drm_telemetry_set_scaling(struct drm_telemetry *tel, const unsigned int *polling_ms,
			       u64 freq_min_hz, u64 freq_max_hz)
{
	guard(mutex)(&tel->lock);

	tel->polling_ms = polling_ms;
	tel->window.governed = polling_ms;
	tel->info.freq_min_hz = freq_min_hz;
	tel->info.freq_max_hz = freq_max_hz;
	drm_telemetry_info_changed(tel);
	drm_telemetry_update_period(tel);
	drm_telemetry_schedule(tel);
}

/**
 * drm_telemetry_window_end - tell the core that a devfreq window has ended
 * @dev: DRM device
 *
 * Call it from &devfreq_dev_profile.get_dev_status, which runs before the
 * governor picks the next frequency. It does nothing during a suspend.
 *
 * Context: Process context. Calls &drm_telemetry_funcs.get_load.
 */
void drm_telemetry_window_end(struct drm_device *dev)
{
	struct drm_telemetry *tel = dev->telemetry;

	if (!tel)
		return;

	guard(mutex)(&tel->lock);
	drm_telemetry_event(tel, DRM_TELEMETRY_GOVERNOR, ktime_get_ns());
	drm_telemetry_schedule(tel);
}
EXPORT_SYMBOL(drm_telemetry_window_end);

static void drm_telemetry_set_suspended(struct drm_device *dev, bool suspended)
{
	struct drm_telemetry *tel = dev->telemetry;

	if (!tel)
		return;

	guard(mutex)(&tel->lock);
	if (tel->window.suspended == suspended)
		return;

	drm_telemetry_event(tel, suspended ? DRM_TELEMETRY_SUSPEND : DRM_TELEMETRY_RESUME,
			    ktime_get_ns());
	/* There are no events while the device is not registered. */
	tel->window.suspended = suspended;
	drm_telemetry_schedule(tel);

	if (suspended)
		drm_telemetry_busy_set(dev, false);
}

/**
 * drm_telemetry_suspend - tell the core that the device is going to sleep
 * @dev: DRM device
 *
 * Ends a window. Call it while the busy counters can still be read. The time
 * until drm_telemetry_resume() counts as idle.
 *
 * Context: Process context. Calls &drm_telemetry_funcs.get_load.
 */
void drm_telemetry_suspend(struct drm_device *dev)
{
	drm_telemetry_set_suspended(dev, true);
}
EXPORT_SYMBOL(drm_telemetry_suspend);

/**
 * drm_telemetry_resume - tell the core that the device has woken
 * @dev: DRM device
 *
 * Ends the window that covers the sleep. Call it once the busy counters can be
 * read again, and before the first job runs.
 *
 * Context: Process context. Calls &drm_telemetry_funcs.get_load.
 */
void drm_telemetry_resume(struct drm_device *dev)
{
	drm_telemetry_set_suspended(dev, false);
}
EXPORT_SYMBOL(drm_telemetry_resume);

/**
 * drm_telemetry_freq_changed - tell the core that the main clock has changed
 * @dev: DRM device
 * @freq_hz: the new frequency, or 0 if unknown
 *
 * Books the busy time so far at the old frequency, and ends no window. With
 * devm_drm_telemetry_add_devfreq() it is needed only for changes that devfreq
 * does not make.
 *
 * Context: Process context. Calls &drm_telemetry_funcs.get_load.
 */
void drm_telemetry_freq_changed(struct drm_device *dev, u64 freq_hz)
{
	struct drm_telemetry *tel = dev->telemetry;

	if (!tel)
		return;

	guard(mutex)(&tel->lock);
	tel->freq_hz = freq_hz;
	if (freq_hz != tel->window.freq_hz)
		drm_telemetry_event(tel, DRM_TELEMETRY_FREQ, ktime_get_ns());
}
EXPORT_SYMBOL(drm_telemetry_freq_changed);

static void drm_telemetry_listeners_work(struct work_struct *work)
{
	bool listening = drm_telemetry_has_listeners(DRM_TELEMETRY_NLGRP_SAMPLE);
	struct drm_telemetry *tel;
	unsigned long id;

	guard(rwsem_read)(&drm_telemetry_devices_lock);
	xa_for_each(&drm_telemetry_devices, id, tel) {
		guard(mutex)(&tel->lock);
		drm_telemetry_schedule(tel);
	}

	if (!listening && ktime_get_ns() < atomic64_read(&drm_telemetry_join_deadline))
		queue_delayed_work(drm_telemetry_wq, to_delayed_work(work),
				   msecs_to_jiffies(JOIN_POLL_MS));
}

static DECLARE_DELAYED_WORK(drm_telemetry_listeners, drm_telemetry_listeners_work);

/*
 * Start or stop the timers. Netlink reports a join before it takes effect, and
 * also joins and leaves that change nothing, so this is only a cue to look.
 */
void drm_telemetry_listeners_changed(bool joining)
{
	if (joining)
		atomic64_set(&drm_telemetry_join_deadline,
			     ktime_get_ns() + JOIN_GRACE_MS * NSEC_PER_MSEC);

	mod_delayed_work(drm_telemetry_wq, &drm_telemetry_listeners, 0);
}

void drm_telemetry_register(struct drm_device *dev)
{
	struct drm_telemetry *tel = dev->telemetry;
	struct drm_telemetry_load load;

	if (!tel)
		return;

	/* A listener that joins is seen either here or by its walk of the devices. */
	guard(rwsem_write)(&drm_telemetry_devices_lock);
	guard(mutex)(&tel->send_lock);

	mutex_lock(&tel->lock);
	drm_telemetry_update_period(tel);
	drm_telemetry_read_load(tel, ktime_get_ns(), &load);
	drm_telemetry_window_start(&tel->window, &load);
	tel->registered = true;
	drm_telemetry_schedule(tel);
	mutex_unlock(&tel->lock);

	/* The slot is reserved, so this cannot fail. */
	xa_store(&drm_telemetry_devices, tel->id, tel, GFP_KERNEL);
	drm_telemetry_notify_dev(tel, DRM_TELEMETRY_CMD_DEV_ADD_NTF);
}

void drm_telemetry_unregister(struct drm_device *dev)
{
	struct drm_telemetry *tel = dev->telemetry;

	if (!tel)
		return;

	scoped_guard(rwsem_write, &drm_telemetry_devices_lock)
		if (!xa_store(&drm_telemetry_devices, tel->id, NULL, GFP_KERNEL))
			return;

	scoped_guard(mutex, &tel->lock)
		tel->registered = false;
	cancel_delayed_work_sync(&tel->work);

	guard(mutex)(&tel->send_lock);
	drm_telemetry_notify_dev(tel, DRM_TELEMETRY_CMD_DEV_DEL_NTF);
}

static void drm_telemetry_release(struct drm_device *dev, void *data)
{
	struct drm_telemetry *tel = data;

	dev->telemetry = NULL;
	xa_erase(&drm_telemetry_devices, tel->id);
	mutex_destroy(&tel->lock);
	mutex_destroy(&tel->send_lock);
}

int drm_telemetry_dev_init(struct drm_device *dev)
{
	struct drm_telemetry *tel;
	static u32 next_id;
	int ret;

	if (!dev->driver->telemetry)
		return 0;

	tel = drmm_kzalloc(dev, sizeof(*tel), GFP_KERNEL);
	if (!tel)
		return -ENOMEM;

	/* Reserve the id now: drm_dev_register() has no way to unwind that late. */
	ret = xa_alloc_cyclic(&drm_telemetry_devices, &tel->id, NULL, xa_limit_31b,
			      &next_id, GFP_KERNEL);
	if (ret < 0)
		return ret;

	tel->dev = dev;
	tel->funcs = dev->driver->telemetry;
	spin_lock_init(&tel->tracker.lock);
	INIT_DELAYED_WORK(&tel->work, drm_telemetry_work);
	mutex_init(&tel->send_lock);
	mutex_init(&tel->lock);
	dev->telemetry = tel;

	return drmm_add_action_or_reset(dev, drm_telemetry_release, tel);
}

int __init drm_telemetry_init(void)
{
	int ret;

	/* Freezable, so that the timer calls no driver during a system sleep. */
	drm_telemetry_wq = alloc_workqueue("drm-telemetry", WQ_UNBOUND | WQ_FREEZABLE, 0);
	if (!drm_telemetry_wq)
		return -ENOMEM;

	ret = drm_telemetry_netlink_init();
	if (ret) {
		destroy_workqueue(drm_telemetry_wq);
		drm_telemetry_wq = NULL;
	}

	return ret;
}

/* DRM calls this however far its init got. */
void drm_telemetry_exit(void)
{
	if (!drm_telemetry_wq)
		return;

	drm_telemetry_netlink_exit();
	cancel_delayed_work_sync(&drm_telemetry_listeners);
	destroy_workqueue(drm_telemetry_wq);
	xa_destroy(&drm_telemetry_devices);
}
