// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Code that is not specific to one device: the family, its listeners and the access parameter. */

#include <linux/jiffies.h>
#include <linux/module.h>
#include <linux/moduleparam.h>
#include <linux/sysfs.h>
#include <linux/timekeeping.h>
#include <net/genetlink.h>

#include "drm_telemetry_family.h"
#include "drm_telemetry_message.h"
#include "drm_telemetry_nl.h"

/* After netlink reports a join, poll this long for the listener to appear. */
#define JOIN_GRACE_MS		500
/* Any user can join and leave in a loop, so check for listeners at most this often. */
#define LISTENER_POLL_MS	20

static atomic64_t join_deadline_ns;

static void drm_telemetry_listeners_work(struct work_struct *work)
{
	bool listening = drm_telemetry_has_listeners(DRM_TELEMETRY_NLGRP_SAMPLE);
	struct drm_telemetry *tel;
	unsigned long id;

	for (id = 0; (tel = drm_telemetry_find(&id, ULONG_MAX)); id++) {
		if (listening)
			queue_delayed_work(drm_telemetry_wq, &tel->timer, 0);
		else
			cancel_delayed_work(&tel->timer);
		drm_telemetry_put(tel);
	}

	if (!listening && ktime_get_ns() < atomic64_read(&join_deadline_ns))
		queue_delayed_work(drm_telemetry_wq, to_delayed_work(work),
				   msecs_to_jiffies(LISTENER_POLL_MS));
}

static DECLARE_DELAYED_WORK(listeners_work, drm_telemetry_listeners_work);

/*
 * Schedule a check for listeners, which starts or stops each device's timer. The
 * bind and unbind callbacks cannot simply count listeners: netlink calls bind
 * before the join takes effect, and also calls both when membership does not
 * change.
 */
static void drm_telemetry_listeners_changed(void)
{
	queue_delayed_work(drm_telemetry_wq, &listeners_work, msecs_to_jiffies(LISTENER_POLL_MS));
}

int drm_telemetry_group_bind(int group)
{
	if (group == DRM_TELEMETRY_NLGRP_SAMPLE) {
		atomic64_set(&join_deadline_ns, ktime_get_ns() + JOIN_GRACE_MS * NSEC_PER_MSEC);
		drm_telemetry_listeners_changed();
	}

	return 0;
}

void drm_telemetry_group_unbind(int group)
{
	if (group == DRM_TELEMETRY_NLGRP_SAMPLE)
		drm_telemetry_listeners_changed();
}

/*
 * Send dev-change-ntf to @audience after the access setting has changed. Clients
 * then repeat their request, so one that has lost access gets EPERM instead of just
 * receiving no more samples. Taking each device's send_lock also waits for any
 * notification that is still being sent under the old setting.
 */
static void drm_telemetry_access_changed(enum drm_telemetry_access audience)
{
	struct drm_telemetry *tel;
	bool told = false;
	unsigned long id;

	for (id = 0; (tel = drm_telemetry_find(&id, ULONG_MAX)); id++) {
		mutex_lock(&tel->send_lock);
		if (READ_ONCE(tel->registered)) {
			drm_telemetry_notify_dev(tel, DRM_TELEMETRY_CMD_DEV_CHANGE_NTF, audience);
			told = true;
		}
		mutex_unlock(&tel->send_lock);
		drm_telemetry_put(tel);
	}

	if (!told)
		drm_telemetry_notify_access(audience);
}

int drm_telemetry_access_set(const char *val, const struct kernel_param *kp)
{
	int new = drm_telemetry_access_parse(val), old;

	if (new < 0)
		return new;

	old = drm_telemetry_access_swap(new);
	if (new != old && READ_ONCE(drm_telemetry_family_live))
		drm_telemetry_access_changed(max(old, new));

	return 0;
}

int drm_telemetry_access_get(char *buf, const struct kernel_param *kp)
{
	return sysfs_emit(buf, "%s\n", drm_telemetry_access_name());
}

/*
 * Take the parameter lock, because drm_telemetry_access_set() can run at any time.
 * It holds that lock while it tests drm_telemetry_family_live and sends.
 */
static void drm_telemetry_set_live(bool live)
{
	kernel_param_lock(THIS_MODULE);
	WRITE_ONCE(drm_telemetry_family_live, live);
	kernel_param_unlock(THIS_MODULE);
}

/* Devices may be added before the family is registered. */
int __init drm_telemetry_family_register(void)
{
	int err = genl_register_family(&drm_telemetry_nl_family);

	drm_telemetry_set_live(!err);

	return err;
}

/* The caller must have removed all devices, so that none is sending a notification. */
void drm_telemetry_family_unregister(void)
{
	drm_telemetry_set_live(false);
	genl_unregister_family(&drm_telemetry_nl_family);
	cancel_delayed_work_sync(&listeners_work);
}

int __init drm_telemetry_core_init(void)
{
	/* Freezable, so that the timer does not call into a driver during system suspend. */
	drm_telemetry_wq = alloc_workqueue("drm-telemetry", WQ_UNBOUND | WQ_FREEZABLE, 0);

	return drm_telemetry_wq ? 0 : -ENOMEM;
}

/* The caller must have unregistered the family and released all devices. */
void drm_telemetry_core_exit(void)
{
	destroy_workqueue(drm_telemetry_wq);
	drm_telemetry_wq = NULL;
	xa_destroy(&drm_telemetry_devices);
}
