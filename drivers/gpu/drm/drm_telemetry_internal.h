/* SPDX-License-Identifier: GPL-2.0-only OR MIT */

#ifndef __DRM_TELEMETRY_INTERNAL_H__
#define __DRM_TELEMETRY_INTERNAL_H__

#include <linux/atomic.h>
#include <linux/mutex.h>
#include <linux/rwsem.h>
#include <linux/spinlock.h>
#include <linux/workqueue.h>
#include <linux/xarray.h>

#include "drm_telemetry_window.h"

struct sock;

struct drm_telemetry_tracker {
	spinlock_t lock;	/* for the rest; taken from interrupts */
	unsigned int jobs;
	bool level;
	u64 since_ns;
	u64 total_ns;
};

/* The attributes of a device that can change. An unknown frequency is 0. */
struct drm_telemetry_info {
	u64 period_ns;
	u64 freq_min_hz;
	u64 freq_max_hz;
};

/*
 * Lock order: drm_telemetry_devices_lock, @send_lock, @lock, the driver's.
 * devfreq->lock comes before @lock.
 */
struct drm_telemetry {
	struct drm_device *dev;
	const struct drm_telemetry_funcs *funcs;
	u32 id;
	unsigned long logged;
	unsigned long freq_limit_hz;
	atomic64_t gem_bytes;
	struct drm_telemetry_tracker tracker;
	struct drm_telemetry_files *files;

	/* Sends what is latched, and is the timer. */
	struct delayed_work work;
	/* Keeps the device's notifications in order. */
	struct mutex send_lock;

	/* For all below. Never held across an allocation: jobs wait for it. */
	struct mutex lock;
	bool registered;
	bool info_unsent;
	struct drm_telemetry_info info;
	const unsigned int *polling_ms;
	u64 freq_hz;
	struct drm_telemetry_window window;
};

#ifdef CONFIG_DRM_TELEMETRY

/* drm_telemetry.c, for drm_drv.c */
int drm_telemetry_init(void);
void drm_telemetry_exit(void);
int drm_telemetry_dev_init(struct drm_device *dev);
void drm_telemetry_register(struct drm_device *dev);
void drm_telemetry_unregister(struct drm_device *dev);

#else

static inline int drm_telemetry_init(void) { return 0; }
static inline void drm_telemetry_exit(void) {}
static inline int drm_telemetry_dev_init(struct drm_device *dev) { return 0; }
static inline void drm_telemetry_register(struct drm_device *dev) {}
static inline void drm_telemetry_unregister(struct drm_device *dev) {}

#endif

/*
 * drm_telemetry.c. Readers hold the lock, not a reference: the last
 * drm_dev_put() calls into the driver, whose module may be gone by then.
 */
extern struct xarray drm_telemetry_devices;
extern struct rw_semaphore drm_telemetry_devices_lock;

void drm_telemetry_get_info(struct drm_telemetry *tel, struct drm_telemetry_info *info);
void drm_telemetry_get_sample(struct drm_telemetry *tel, struct drm_telemetry_sample *sample);
void drm_telemetry_get_regions(struct drm_telemetry *tel, struct drm_telemetry_regions *regions);
void drm_telemetry_set_scaling(struct drm_telemetry *tel, const unsigned int *polling_ms,
			       u64 freq_min_hz, u64 freq_max_hz);
void drm_telemetry_listeners_changed(bool joining);

/* drm_telemetry_access.c */
enum drm_telemetry_access {
	/* Each admits all that the one before does. */
	DRM_TELEMETRY_ACCESS_PERFMON,
	DRM_TELEMETRY_ACCESS_HOST,
	DRM_TELEMETRY_ACCESS_ALL,
};

enum drm_telemetry_access drm_telemetry_access(void);
bool drm_telemetry_admits_sock(enum drm_telemetry_access access, const struct sock *sk);
bool drm_telemetry_admits_current(void);

/* drm_telemetry_netlink.c */
int drm_telemetry_netlink_init(void);
void drm_telemetry_netlink_exit(void);
bool drm_telemetry_has_listeners(unsigned int group);
void drm_telemetry_notify_dev(struct drm_telemetry *tel, u8 cmd);
void drm_telemetry_notify_sample(struct drm_telemetry *tel,
				 const struct drm_telemetry_sample *sample);
void drm_telemetry_notify_access(enum drm_telemetry_access audience);

#endif /* __DRM_TELEMETRY_INTERNAL_H__ */
