// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Creation and registration of a device, the events that end its windows, and its workers. */

#include <linux/cleanup.h>
#include <linux/device.h>
#include <linux/slab.h>
#include <linux/timekeeping.h>

#include <drm/drm_device.h>
#include <drm/drm_drv.h>
#include <drm/drm_file.h>
#include <drm/drm_print.h>

#include "drm_telemetry_core.h"
#include "drm_telemetry_nl.h"
#include "drm_telemetry_update.h"

#define DEFAULT_PERIOD_MS	50

/* End the open window if a query or the timer calls for it, then send pending notifications. */
static void drm_telemetry_flush(struct drm_telemetry *tel)
{
	struct drm_telemetry_sample sample;
	bool info_unsent, sample_unsent;
	u64 now_ns;

	guard(mutex)(&tel->send_lock);

	scoped_guard(mutex, &tel->lock) {
		bool query = test_and_clear_bit(DRM_TELEMETRY_QUERY_WAITS, &tel->flags);

		if (!tel->registered)
			return;

		now_ns = drm_telemetry_catch_up(tel);
		if (query)
			drm_telemetry_apply(tel, DRM_TELEMETRY_QUERY, now_ns);
		if (drm_telemetry_window_wants(&tel->window, DRM_TELEMETRY_TIMER, now_ns) &&
		    drm_telemetry_has_listeners(DRM_TELEMETRY_NLGRP_SAMPLE))
			drm_telemetry_apply(tel, DRM_TELEMETRY_TIMER, now_ns);

		sample_unsent = drm_telemetry_window_take(&tel->window, &sample);
		info_unsent = tel->info_unsent;
		tel->info_unsent = false;
		drm_telemetry_commit(tel, now_ns);
	}

	if (info_unsent)
		drm_telemetry_notify_dev(tel, DRM_TELEMETRY_CMD_DEV_CHANGE_NTF,
					 drm_telemetry_access());
	if (sample_unsent)
		drm_telemetry_notify_sample(tel, &sample);
}

static void drm_telemetry_work(struct work_struct *work)
{
	drm_telemetry_flush(container_of(work, struct drm_telemetry, work));
}

static void drm_telemetry_work_timed(struct work_struct *work)
{
	drm_telemetry_flush(container_of(work, struct drm_telemetry, timer.work));
}

/* Returns true if the caller is to read the gauge, and then call drm_telemetry_gauge_end(). */
static bool drm_telemetry_gauge_begin(struct drm_telemetry *tel)
{
	bool wanted;
	u64 now_ns;

	guard(mutex)(&tel->lock);
	now_ns = drm_telemetry_catch_up(tel);

	wanted = tel->registered && !tel->window.suspended &&
		 now_ns >= drm_telemetry_gauge_due(&tel->gauge, tel->window.period_ns);

	/*
	 * Update the busy total, to see whether the device has been busy since the
	 * gauge was last read. Skip this while there is unseen work: the update
	 * would apply the old gauge reading to time that the new reading should
	 * cover.
	 */
	if (wanted && !drm_telemetry_tracker_unseen_since(&tel->tracker)) {
		drm_telemetry_apply(tel, DRM_TELEMETRY_FREQ, now_ns);
		wanted = drm_telemetry_worked_since_gauge(tel);
	}

	if (wanted) {
		tel->gauge.asked_ns = now_ns;
		tel->gauge.asked_busy_ns = tel->window.device.counter.total_ns;
	}
	drm_telemetry_commit(tel, now_ns);

	return wanted;
}

static void drm_telemetry_gauge_end(struct drm_telemetry *tel,
				    const struct drm_telemetry_gauge *gauge, int err)
{
	u64 now_ns;

	if (err && err != -EAGAIN &&
	    !test_and_set_bit(DRM_TELEMETRY_LOGGED_GAUGE_ERROR, &tel->flags))
		drm_warn(tel->dev, "telemetry: cannot read gauge: %d\n", err);

	guard(mutex)(&tel->lock);
	now_ns = drm_telemetry_catch_up(tel);

	/* After -EAGAIN, keep using the previous reading until it expires. */
	if (err != -EAGAIN) {
		tel->gauge.last = *gauge;
		tel->gauge.answered_ns = err ? 0 : now_ns;
	}
	drm_telemetry_apply(tel, DRM_TELEMETRY_FREQ, now_ns);
	drm_telemetry_commit(tel, now_ns);
}

/*
 * Suspend and drm_telemetry_remove() both wait for this work item, so the device
 * stays present and awake while get_gauge runs.
 */
static void drm_telemetry_gauge_work(struct work_struct *work)
{
	struct drm_telemetry *tel = container_of(work, struct drm_telemetry, gauge_work.work);
	struct drm_telemetry_gauge gauge = { .busy_percent = -1 };

	if (drm_telemetry_gauge_begin(tel))
		drm_telemetry_gauge_end(tel, &gauge, tel->funcs->get_gauge(tel->dev, &gauge));

	atomic_inc(&tel->gauge_runs);
	wake_up_all(&tel->gauge_wait);
}

/* Called when the devfreq governor has polled the device. Ends the open window. */
void drm_telemetry_governor_ran(struct drm_telemetry *tel)
{
	u64 now_ns;

	guard(mutex)(&tel->lock);
	now_ns = drm_telemetry_catch_up(tel);
	drm_telemetry_apply(tel, DRM_TELEMETRY_GOVERNOR, now_ns);
	drm_telemetry_commit(tel, now_ns);
}

/*
 * Queue a suspend or resume with the current time, for drm_telemetry_catch_up() to
 * apply. Returns false if the device is already in the requested state.
 */
static bool drm_telemetry_queue_change(struct drm_telemetry *tel, bool suspended)
{
	unsigned long flags;
	bool changed;

	write_seqlock_irqsave(&tel->published.lock, flags);

	changed = tel->published.suspended != suspended;
	if (changed) {
		u64 now_ns = ktime_get_ns();

		drm_telemetry_tracker_set_asleep(&tel->tracker, suspended, now_ns);
		tel->published.suspended = suspended;
		tel->published.fresh_until_ns = 0;

		/* If the queue is full, drop this change and the previous, opposite one. */
		if (tel->published.num_changes == DRM_TELEMETRY_POWER_QUEUE)
			tel->published.num_changes--;
		else
			tel->published.changes_ns[tel->published.num_changes++] = now_ns;
	}

	write_sequnlock_irqrestore(&tel->published.lock, flags);

	return changed;
}

/*
 * Apply a suspend or resume, and release @tel->lock. For a suspend, also wait for a
 * running get_gauge call to return.
 */
static void drm_telemetry_change_and_unlock(struct drm_telemetry *tel, bool suspended)
{
	if (drm_telemetry_queue_change(tel, suspended))
		drm_telemetry_commit(tel, drm_telemetry_catch_up(tel));
	mutex_unlock(&tel->lock);

	if (!suspended || !test_bit(DRM_TELEMETRY_HAS_GAUGE, &tel->flags))
		return;

	cancel_delayed_work_sync(&tel->gauge_work);

	/* If another GPU core resumed meanwhile, requeue the gauge work that was just cancelled. */
	guard(mutex)(&tel->lock);
	drm_telemetry_commit(tel, drm_telemetry_catch_up(tel));
}

/* Report a suspend or resume. This ends the open window, and calls get_load before it returns. */
void drm_telemetry_set_suspended(struct drm_telemetry *tel, bool suspended)
{
	mutex_lock(&tel->lock);
	drm_telemetry_change_and_unlock(tel, suspended);
}

/*
 * Like drm_telemetry_set_suspended(), for one GPU core. The device counts as
 * suspended while none of its cores is awake.
 */
void drm_telemetry_set_core_awake(struct drm_telemetry *tel, unsigned int core, bool awake)
{
	if (WARN_ON_ONCE(core >= BITS_PER_TYPE(tel->awake_cores)))
		return;

	mutex_lock(&tel->lock);
	if (awake)
		tel->awake_cores |= BIT(core);
	else
		tel->awake_cores &= ~BIT(core);
	drm_telemetry_change_and_unlock(tel, !tel->awake_cores);
}

/*
 * Like drm_telemetry_set_suspended(), but callable from any context. The window
 * ends at the current time, but get_load is called later. Use this only if the
 * counters do not run while suspended: see &drm_telemetry_window.still_asleep.
 */
void drm_telemetry_set_suspended_async(struct drm_telemetry *tel, bool suspended)
{
	if (drm_telemetry_queue_change(tel, suspended))
		queue_work(drm_telemetry_wq, &tel->work);
}

void drm_telemetry_set_freq(struct drm_telemetry *tel, u64 freq_hz)
{
	u64 now_ns;

	guard(mutex)(&tel->lock);
	if (freq_hz == tel->freq_hz && freq_hz == tel->window.freq_hz)
		return;

	now_ns = drm_telemetry_catch_up(tel);
	tel->freq_hz = freq_hz;
	if (freq_hz != tel->window.freq_hz)
		drm_telemetry_apply(tel, DRM_TELEMETRY_FREQ, now_ns);
	drm_telemetry_commit(tel, now_ns);
}

/*
 * Set the frequency range and the source of the period. @polling_ms points to
 * devfreq's polling interval, or is NULL without devfreq. The caller must keep it
 * valid until a later call with NULL has returned.
 */
void drm_telemetry_set_scaling(struct drm_telemetry *tel, const unsigned int *polling_ms,
			       u64 freq_min_hz, u64 freq_max_hz)
{
	unsigned long flags;
	bool had_devfreq;

	mutex_lock(&tel->lock);
	had_devfreq = rcu_access_pointer(tel->polling_ms);
	rcu_assign_pointer(tel->polling_ms, polling_ms);
	tel->window.governed = polling_ms;

	write_seqlock_irqsave(&tel->published.lock, flags);
	tel->published.info.freq_min_hz = freq_min_hz;
	tel->published.info.freq_max_hz = freq_max_hz;
	write_sequnlock_irqrestore(&tel->published.lock, flags);

	drm_telemetry_info_changed(tel);
	drm_telemetry_commit(tel, drm_telemetry_catch_up(tel));
	mutex_unlock(&tel->lock);

	if (had_devfreq && !polling_ms)
		synchronize_rcu();
}

static int minor_index(const struct drm_minor *minor)
{
	return minor ? minor->index : -1;
}

/* Make the device visible in the netlink family. @accel is its accel node, or NULL. */
void drm_telemetry_add(struct drm_telemetry *tel, const struct drm_minor *accel)
{
	struct drm_telemetry_load load;
	u64 now_ns;

	strscpy(tel->driver, tel->dev->driver->name, sizeof(tel->driver));
	tel->primary_minor = minor_index(tel->dev->primary);
	tel->render_minor = minor_index(tel->dev->render);
	tel->accel_minor = minor_index(accel);
	WRITE_ONCE(tel->default_period_ms, tel->funcs->period_ms ?: DEFAULT_PERIOD_MS);
	assign_bit(DRM_TELEMETRY_HAS_GAUGE, &tel->flags, !!tel->funcs->get_gauge);

	guard(mutex)(&tel->send_lock);

	mutex_lock(&tel->lock);
	tel->window.freq_sampled = tel->funcs->freq_sampled || tel->funcs->get_gauge;
	tel->window.unseen_engines = tel->funcs->unseen_engines;
	now_ns = drm_telemetry_catch_up(tel);
	drm_telemetry_read_load(tel, now_ns, &load);
	drm_telemetry_window_start(&tel->window, &load);
	WRITE_ONCE(tel->registered, true);
	drm_telemetry_publish(tel, now_ns);
	mutex_unlock(&tel->lock);

	/* drm_telemetry_create() reserved the slot, so this cannot fail. */
	xa_store(&drm_telemetry_devices, tel->id, tel, GFP_KERNEL);
	drm_telemetry_notify_dev(tel, DRM_TELEMETRY_CMD_DEV_ADD_NTF, drm_telemetry_access());

	/*
	 * Start the timer if there is a listener. If one joins after this check,
	 * drm_telemetry_listeners_work() finds the device in the xarray and starts
	 * it.
	 */
	guard(mutex)(&tel->lock);
	drm_telemetry_commit(tel, drm_telemetry_catch_up(tel));
}

/* Remove the device from the family, if it was added. No driver callback runs afterwards. */
void drm_telemetry_remove(struct drm_telemetry *tel)
{
	if (!READ_ONCE(tel->registered))
		return;

	xa_store(&drm_telemetry_devices, tel->id, NULL, GFP_KERNEL);

	/*
	 * Wait for running get_regions and get_resets calls, and for the messages that
	 * use their results. Do not hold @lock meanwhile, because that would block the
	 * governor.
	 */
	scoped_guard(mutex, &tel->lock)
		WRITE_ONCE(tel->registered, false);
	down_write(&tel->callback_lock);
	up_write(&tel->callback_lock);

	cancel_work_sync(&tel->work);
	cancel_delayed_work_sync(&tel->timer);
	cancel_delayed_work_sync(&tel->gauge_work);

	guard(mutex)(&tel->send_lock);
	drm_telemetry_notify_dev(tel, DRM_TELEMETRY_CMD_DEV_DEL_NTF, drm_telemetry_access());
}

/*
 * Returns a new object, or an ERR_PTR(). The object starts out awake and not
 * registered. Release it with drm_telemetry_put().
 */
struct drm_telemetry *drm_telemetry_create(struct drm_device *dev,
					   const struct drm_telemetry_funcs *funcs)
{
	struct drm_telemetry *tel __free(kfree) = kzalloc(sizeof(*tel), GFP_KERNEL);
	char *bus_id __free(kfree) = kstrdup(dev_name(dev->dev), GFP_KERNEL);
	static u32 next_id;
	int ret;

	if (!tel || !bus_id)
		return ERR_PTR(-ENOMEM);

	/*
	 * Reserve the id now, because drm_dev_register() cannot unwind a failure by
	 * the time that it calls drm_telemetry_add().
	 */
	ret = xa_alloc_cyclic(&drm_telemetry_devices, &tel->id, NULL, xa_limit_31b,
			      &next_id, GFP_KERNEL);
	if (ret < 0)
		return ERR_PTR(ret);

	kref_init(&tel->ref);
	tel->dev = dev;
	tel->funcs = funcs;
	tel->bus_id = no_free_ptr(bus_id);
	drm_telemetry_tracker_init(&tel->tracker);
	INIT_WORK(&tel->work, drm_telemetry_work);
	INIT_DELAYED_WORK(&tel->timer, drm_telemetry_work_timed);
	INIT_DELAYED_WORK(&tel->gauge_work, drm_telemetry_gauge_work);
	init_waitqueue_head(&tel->gauge_wait);
	mutex_init(&tel->send_lock);
	init_rwsem(&tel->callback_lock);
	mutex_init(&tel->lock);
	seqlock_init(&tel->published.lock);

	return no_free_ptr(tel);
}
