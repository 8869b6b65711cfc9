/* SPDX-License-Identifier: GPL-2.0-only OR MIT */

#ifndef __DRM_TELEMETRY_QUERY_H__
#define __DRM_TELEMETRY_QUERY_H__

#include <linux/atomic.h>
#include <linux/kref.h>
#include <linux/mutex.h>
#include <linux/rwsem.h>
#include <linux/seqlock.h>
#include <linux/wait.h>
#include <linux/workqueue.h>
#include <linux/xarray.h>

#include "drm_telemetry_gauge.h"
#include "drm_telemetry_tracker.h"
#include "drm_telemetry_window.h"

/* How many suspends and resumes can wait for drm_telemetry_catch_up() */
#define DRM_TELEMETRY_POWER_QUEUE	16

/* The attributes of a device that can change. An unknown frequency is 0. */
struct drm_telemetry_info {
	u64 period_ns;
	u64 freq_min_hz;
	u64 freq_max_hz;
};

/* Bits of &drm_telemetry.flags */
enum {
	DRM_TELEMETRY_QUERY_WAITS,
	DRM_TELEMETRY_HAS_GAUGE,
	/* Each of these is logged once per device: users can trigger callbacks at will. */
	DRM_TELEMETRY_LOGGED_LOAD_ERROR,
	DRM_TELEMETRY_LOGGED_GAUGE_ERROR,
	DRM_TELEMETRY_LOGGED_ENGINE_DROPPED,
	DRM_TELEMETRY_LOGGED_REGIONS_ERROR,
	DRM_TELEMETRY_LOGGED_REGION_DROPPED,
};

/*
 * The core's state for one device. It can outlive its &drm_device, so use @dev and
 * @funcs only while the device is registered: check @registered under @lock, or
 * call drm_telemetry_enter().
 *
 * The lock order is @send_lock, then @callback_lock or @lock, then the driver's
 * locks. devfreq->lock is taken before @lock. No lock is shared between devices.
 */
struct drm_telemetry {
	struct kref ref;
	struct rcu_head rcu;
	struct drm_device *dev;
	const struct drm_telemetry_funcs *funcs;
	unsigned long flags;

	u32 id;
	int primary_minor, render_minor, accel_minor;	/* -1 if there is no such node */
	const char *bus_id;
	char driver[64];

	unsigned long freq_limit_hz;
	atomic64_t gem_bytes;
	struct drm_telemetry_tracker tracker;
	struct drm_telemetry_files *files;

	/* Both run drm_telemetry_flush(): end the window if due, and send what is pending. */
	struct work_struct work;
	struct delayed_work timer;
	/* Reads the gauge if due, then increments @gauge_runs and wakes @gauge_wait. */
	struct delayed_work gauge_work;
	atomic_t gauge_runs;
	wait_queue_head_t gauge_wait;
	/* Keeps the device's notifications in order. */
	struct mutex send_lock;
	/*
	 * Held for reading from a call to get_regions or get_resets until the sample has
	 * been built, and a notification sent, as the regions' names belong to the driver.
	 * Held for writing to wait for that.
	 */
	struct rw_semaphore callback_lock;

	/*
	 * Protects the fields from here to @window. Never allocate memory while
	 * holding it, because job submission can wait for it.
	 */
	struct mutex lock;
	bool registered;
	bool info_unsent;
	unsigned int default_period_ms;
	const unsigned int __rcu *polling_ms;
	u64 freq_hz;
	u32 awake_cores;
	struct drm_telemetry_gauge_state gauge;
	struct drm_telemetry_window window;

	/* A copy of the state for queries, so that they do not have to take @lock */
	struct {
		seqlock_t lock;			/* also taken in interrupt context */
		struct drm_telemetry_info info;
		/* The last window that is final: no later window can be merged into it */
		struct drm_telemetry_sample sample;
		u64 at_ns;			/* when @sample was last known to be current */
		u64 fresh_until_ns;		/* after this, a query must run the worker */

		/* The queue of alternating suspends and resumes not yet applied to @window */
		bool suspended;			/* the state after the last queued change */
		unsigned int num_changes;
		u64 changes_ns[DRM_TELEMETRY_POWER_QUEUE];
	} published;
};

extern struct xarray drm_telemetry_devices;
extern struct workqueue_struct *drm_telemetry_wq;

struct drm_telemetry *drm_telemetry_find(unsigned long *id, unsigned long last);
void drm_telemetry_put(struct drm_telemetry *tel);
bool drm_telemetry_enter(struct drm_telemetry *tel);
void drm_telemetry_leave(struct drm_telemetry *tel);
u64 drm_telemetry_period(struct drm_telemetry *tel);
void drm_telemetry_get_info(struct drm_telemetry *tel, struct drm_telemetry_info *info);
bool drm_telemetry_kick_gauge(struct drm_telemetry *tel);
bool drm_telemetry_get_sample(struct drm_telemetry *tel, struct drm_telemetry_sample *sample);
void drm_telemetry_get_regions(struct drm_telemetry *tel, struct drm_telemetry_regions *regions);

#endif /* __DRM_TELEMETRY_QUERY_H__ */
