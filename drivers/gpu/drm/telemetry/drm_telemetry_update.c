// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Every change to a device's state takes three steps, all under
 * &drm_telemetry.lock:
 *
 * 1. drm_telemetry_catch_up() applies the queued suspends and resumes.
 * 2. drm_telemetry_apply() reads the load and applies the event to the window.
 * 3. drm_telemetry_commit() publishes the result to queries and schedules workers.
 */

#include <linux/jiffies.h>
#include <linux/ktime.h>
#include <linux/sched/isolation.h>

#include <drm/drm_device.h>
#include <drm/drm_print.h>

#include "drm_telemetry_message.h"
#include "drm_telemetry_nl.h"
#include "drm_telemetry_update.h"

/* With devfreq, the timer fires at least this often, to notice a new polling interval. */
#define INTERVAL_CHECK_NS	NSEC_PER_SEC

static void drm_telemetry_call_get_load(struct drm_telemetry *tel, struct drm_telemetry_load *load)
{
	int err;

	load->busy_source = tel->funcs->busy_source;
	err = tel->funcs->get_load(tel->dev, load);
	if (err && !test_and_set_bit(DRM_TELEMETRY_LOGGED_LOAD_ERROR, &tel->flags))
		drm_warn(tel->dev, "telemetry: cannot read load: %d\n", err);
	if (err)
		drm_telemetry_load_init(load, load->now_ns, tel->freq_hz);
	if (tel->funcs->sole_engine && load->busy_ns != DRM_TELEMETRY_UNKNOWN)
		drm_telemetry_add_engine(load, tel->funcs->sole_engine, 1, load->busy_ns);
	if (load->freq_limit_hz)
		WRITE_ONCE(tel->freq_limit_hz, min_t(u64, load->freq_limit_hz, ULONG_MAX));
}

void drm_telemetry_read_load(struct drm_telemetry *tel, u64 now_ns,
			     struct drm_telemetry_load *load)
{
	u64 unseen_ns = 0;

	lockdep_assert_held(&tel->lock);

	drm_telemetry_load_init(load, now_ns, tel->freq_hz);
	if (tel->funcs->get_load) {
		drm_telemetry_call_get_load(tel, load);
		unseen_ns = drm_telemetry_tracker_take_unseen(&tel->tracker, load);
	}

	/*
	 * This reading is for a resume. Time spent suspended is idle even if a user
	 * queue exists, and the gauge reading from before the suspend is out of
	 * date.
	 */
	if (tel->window.suspended) {
		load->unseen = false;
		tel->gauge.answered_ns = 0;
	}

	if (tel->funcs->get_gauge)
		drm_telemetry_gauge_fill(&tel->gauge, tel->window.period_ns, unseen_ns, load);
}

void drm_telemetry_apply(struct drm_telemetry *tel, enum drm_telemetry_event event, u64 now_ns)
{
	struct drm_telemetry_load load;

	if (!tel->registered || !drm_telemetry_window_wants(&tel->window, event, now_ns))
		return;

	drm_telemetry_read_load(tel, now_ns, &load);
	drm_telemetry_window_apply(&tel->window, event, &load,
				   drm_telemetry_has_listeners(DRM_TELEMETRY_NLGRP_SAMPLE));

	if (load.dropped && !test_and_set_bit(DRM_TELEMETRY_LOGGED_ENGINE_DROPPED, &tel->flags))
		drm_warn(tel->dev, "telemetry: load: bad name, repeated name or too many entries\n");
}

void drm_telemetry_info_changed(struct drm_telemetry *tel)
{
	if (tel->registered && drm_telemetry_has_listeners(DRM_TELEMETRY_NLGRP_MGMT))
		tel->info_unsent = true;
}

static void drm_telemetry_update_period(struct drm_telemetry *tel)
{
	u64 period_ns = drm_telemetry_period(tel);

	if (period_ns != tel->window.period_ns)
		drm_telemetry_info_changed(tel);
	tel->window.period_ns = period_ns;
}

/*
 * Dequeue the oldest suspend or resume, set *@at_ns to its time and return true. If
 * the queue is empty, set *@at_ns to the current time and return false. That time
 * is read under the queue's lock, so no change queued later can predate it.
 */
static bool drm_telemetry_next_change(struct drm_telemetry *tel, u64 *at_ns)
{
	u64 *changes_ns = tel->published.changes_ns;
	unsigned long flags;
	bool any;

	read_seqlock_excl_irqsave(&tel->published.lock, flags);
	any = tel->published.num_changes;
	*at_ns = any ? changes_ns[0] : ktime_get_ns();
	if (any)
		memmove(changes_ns, changes_ns + 1, --tel->published.num_changes * sizeof(u64));
	read_sequnlock_excl_irqrestore(&tel->published.lock, flags);

	return any;
}

/* End a window at each queued suspend and resume. Returns the current time. */
u64 drm_telemetry_catch_up(struct drm_telemetry *tel)
{
	u64 at_ns;

	lockdep_assert_held(&tel->lock);

	drm_telemetry_update_period(tel);

	while (drm_telemetry_next_change(tel, &at_ns)) {
		bool suspend = !tel->window.suspended;

		drm_telemetry_apply(tel, suspend ? DRM_TELEMETRY_SUSPEND : DRM_TELEMETRY_RESUME,
				    at_ns);
		/* Track the state even while unregistered, when the call above does nothing. */
		tel->window.suspended = suspend;
	}

	return at_ns;
}

/*
 * Publish the last window to queries, unless it is still waiting to be sent. Until
 * then the next window could be merged into it, and readers must never see two
 * different versions of one window.
 */
void drm_telemetry_publish(struct drm_telemetry *tel, u64 now_ns)
{
	struct drm_telemetry_window *w = &tel->window;
	unsigned long flags;

	write_seqlock_irqsave(&tel->published.lock, flags);

	tel->published.info.period_ns = w->period_ns;
	if (!w->unsent) {
		drm_telemetry_window_take(w, &tel->published.sample);
		tel->published.at_ns = now_ns;
	}

	if (w->unsent || tel->published.num_changes)
		tel->published.fresh_until_ns = 0;
	else
		tel->published.fresh_until_ns = drm_telemetry_window_fresh_until(w);

	write_sequnlock_irqrestore(&tel->published.lock, flags);
}

/* Queue the worker if there is something to send. Otherwise set the timer, if it is needed. */
static void drm_telemetry_schedule(struct drm_telemetry *tel)
{
	struct drm_telemetry_window *w = &tel->window;
	unsigned long delay = 0;
	s64 left_ns;

	if (w->unsent || tel->info_unsent) {
		queue_work(drm_telemetry_wq, &tel->work);
		return;
	}

	if (w->suspended) {
		cancel_delayed_work(&tel->timer);
		return;
	}

	/* Do not cancel the timer here: it may just have been started for a new listener. */
	if (!drm_telemetry_has_listeners(DRM_TELEMETRY_NLGRP_SAMPLE))
		return;

	left_ns = drm_telemetry_window_deadline(w) - ktime_get_ns();
	if (rcu_access_pointer(tel->polling_ms))
		left_ns = min_t(s64, left_ns, INTERVAL_CHECK_NS);

	/* Round down, as the timer wheel rounds up. */
	if (left_ns > 0)
		delay = clamp_t(u64, nsecs_to_jiffies64(left_ns), 1, MAX_JIFFY_OFFSET);

	/*
	 * A governor postpones the timer at each window, and moving it is cheaper than
	 * requeueing the work. But only the workqueue keeps it off isolated CPUs.
	 */
	if (!delay || housekeeping_enabled(HK_TYPE_TIMER) ||
	    !mod_timer_pending(&tel->timer.timer, jiffies + delay))
		mod_delayed_work(drm_telemetry_wq, &tel->timer, delay);
}

/*
 * Returns true if the device has been busy since the gauge was last read, or if its
 * busy time is unknown. An idle device's gauge is not read, because asking firmware
 * may cost power.
 */
bool drm_telemetry_worked_since_gauge(struct drm_telemetry *tel)
{
	const struct drm_telemetry_account *device = &tel->window.device;

	return !device->known || device->counter.total_ns != tel->gauge.asked_busy_ns;
}

static void drm_telemetry_schedule_gauge(struct drm_telemetry *tel, u64 now_ns)
{
	u64 due_ns, unseen_since_ns;
	unsigned long delay;
	bool watched;

	if (!tel->funcs->get_gauge || tel->window.suspended)
		return;

	watched = drm_telemetry_has_listeners(DRM_TELEMETRY_NLGRP_SAMPLE);
	unseen_since_ns = drm_telemetry_tracker_unseen_since(&tel->tracker);
	if (watched && (unseen_since_ns || drm_telemetry_worked_since_gauge(tel)))
		due_ns = drm_telemetry_gauge_due(&tel->gauge, tel->window.period_ns);
	else if (unseen_since_ns)
		due_ns = drm_telemetry_gauge_due_unwatched(&tel->gauge, tel->window.period_ns,
							   unseen_since_ns);
	else
		return;

	delay = due_ns > now_ns ? nsecs_to_jiffies(due_ns - now_ns) + 1 : 0;

	/*
	 * With no listener, leave pending work alone: the long interval must not
	 * postpone a reading that a query has just requested.
	 */
	if (watched)
		mod_delayed_work(drm_telemetry_wq, &tel->gauge_work, delay);
	else
		queue_delayed_work(drm_telemetry_wq, &tel->gauge_work, delay);
}

/* Finish a change to the device. @now_ns is the time that drm_telemetry_catch_up() returned. */
void drm_telemetry_commit(struct drm_telemetry *tel, u64 now_ns)
{
	lockdep_assert_held(&tel->lock);

	if (tel->registered) {
		drm_telemetry_publish(tel, now_ns);
		drm_telemetry_schedule(tel);
		drm_telemetry_schedule_gauge(tel, now_ns);
	}
}
