/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The types in which a driver reports its data. Drivers include <drm/drm_telemetry.h> instead. */

#ifndef __DRM_TELEMETRY_TYPES_H__
#define __DRM_TELEMETRY_TYPES_H__

#include <linux/limits.h>
#include <linux/types.h>
#include <uapi/drm/drm_telemetry.h>

struct drm_device;

/* The most engines, and the most regions, that the core accepts from one device */
#define DRM_TELEMETRY_MAX_ENTRIES	16
/* The maximum length of an engine's or a region's name */
#define DRM_TELEMETRY_MAX_NAME		31
/* The value of a busy time or a count that is not known */
#define DRM_TELEMETRY_UNKNOWN		U64_MAX

/**
 * struct drm_telemetry_load - one reading of a device's load
 *
 * The driver fills in the fields that it knows, and leaves the others unchanged.
 * Busy times are cumulative. They may start at any value, because the core uses
 * only the differences between readings. The driver may add busy time late, for
 * example by counting a job only once it has ended.
 */
struct drm_telemetry_load {
	/**
	 * @now_ns: The time of this reading, from ktime_get_ns(). Set by the core.
	 * The driver should count a running job up to this time.
	 */
	u64 now_ns;

	/**
	 * @busy_ns: Total time during which any part of the device was busy. Preset
	 * to %DRM_TELEMETRY_UNKNOWN.
	 */
	u64 busy_ns;

	/**
	 * @freq_hz: The frequency of the main clock, or 0 if unknown. Preset to the
	 * value last passed to drm_telemetry_freq_changed().
	 */
	u64 freq_hz;

	/**
	 * @freq_limit_hz: The highest frequency currently allowed. Only for devices
	 * without devfreq. Preset to 0, which keeps the limit that was last
	 * reported.
	 */
	u64 freq_limit_hz;

	/**
	 * @busy_source: How the busy times were measured, or 0 to leave that
	 * unspecified. Preset to &drm_telemetry_funcs.busy_source.
	 */
	enum drm_telemetry_busy_source busy_source;

	/* private: see drm_telemetry_add_engine() */
	bool dropped;
	bool unseen;
	u64 sampled_ns;
	unsigned int num_engines;
	const char *names[DRM_TELEMETRY_MAX_ENTRIES];
	u64 engine_busy_ns[DRM_TELEMETRY_MAX_ENTRIES];
	u32 capacity[DRM_TELEMETRY_MAX_ENTRIES];
};

/**
 * struct drm_telemetry_gauge - one reading of the load and frequency from firmware
 *
 * Filled in by &drm_telemetry_funcs.get_gauge.
 */
struct drm_telemetry_gauge {
	/** @busy_percent: The recent load of the whole device. Preset to -1, meaning unknown. */
	int busy_percent;

	/** @freq_hz: The frequency of the main clock. Preset to 0, meaning unknown. */
	u64 freq_hz;
};

/**
 * struct drm_telemetry_regions - one reading of a device's memory
 *
 * Drivers fill it with drm_telemetry_add_region().
 */
struct drm_telemetry_regions {
	/* private: */
	bool dropped;
	unsigned int count;
	unsigned long privileged;
	const char *names[DRM_TELEMETRY_MAX_ENTRIES];
	u64 used_bytes[DRM_TELEMETRY_MAX_ENTRIES];
	u64 total_bytes[DRM_TELEMETRY_MAX_ENTRIES];
};

/**
 * struct drm_telemetry_funcs - how a driver reports load and memory
 *
 * The core calls these callbacks in process context, from the end of
 * drm_dev_register() until the start of drm_dev_unregister(). Except for
 * @get_gauge, they can be called while the device is suspended. A callback must not
 * reset any counter or wake the device, and only @get_gauge may wait for firmware.
 * If a callback returns a negative error code, the core ignores everything that the
 * callback filled in.
 */
struct drm_telemetry_funcs {
	/**
	 * @get_load:
	 *
	 * Optional. Reports the busy times and the frequency. The core calls it
	 * with its own lock held, and runtime PM and job submission wait for that
	 * lock. So the callback must not allocate memory, take &devfreq.lock, or
	 * take any lock that the driver holds while it calls into the core.
	 *
	 * The core ignores any change in the counters while the device is
	 * suspended.
	 */
	int (*get_load)(struct drm_device *dev, struct drm_telemetry_load *load);

	/**
	 * @get_regions:
	 *
	 * Optional. Reports the use of each memory region. May run concurrently
	 * with itself and with @get_load.
	 */
	int (*get_regions)(struct drm_device *dev,
			   struct drm_telemetry_regions *regions);

	/**
	 * @get_resets:
	 *
	 * Optional. Returns the number of times that the device has been reset, or
	 * %DRM_TELEMETRY_UNKNOWN. May run concurrently with any callback.
	 */
	u64 (*get_resets)(struct drm_device *dev);

	/**
	 * @get_gauge:
	 *
	 * Optional. Asks firmware for the frequency and for the load in percent.
	 * The core uses that load while there is work that @get_load cannot count,
	 * that is, between drm_telemetry_unseen_get() and
	 * drm_telemetry_unseen_put().
	 *
	 * The core calls it from a worker, with none of the core's locks held, at
	 * most once a period, and only if the device has been busy since the last
	 * call or has unseen work. @get_load must still set
	 * &drm_telemetry_load.busy_ns. Without that, the load stays unknown, and
	 * the core cannot tell that the device is idle and keeps asking firmware.
	 *
	 * The callback never runs while the device is suspended, so it needs no
	 * runtime PM reference. It must not take one, because that would keep the
	 * device awake.
	 *
	 * drm_telemetry_suspend() and drm_dev_unregister() wait for the callback to
	 * return, so it must not block on a lock that their callers hold. Use a
	 * trylock, and return -EAGAIN if firmware cannot be asked right now. The
	 * core does not log -EAGAIN, and keeps using the previous reading for up to
	 * two seconds.
	 */
	int (*get_gauge)(struct drm_device *dev, struct drm_telemetry_gauge *gauge);

	/**
	 * @sole_engine:
	 *
	 * Optional. If the driver's fdinfo has exactly one engine, set this to its
	 * name. The core then also reports the device's busy time as that engine's.
	 */
	const char *sole_engine;

	/**
	 * @unseen_engines:
	 *
	 * Optional. A NULL-terminated list of the engines that unseen work can run
	 * on. In a window whose load comes from @get_gauge, the load of these
	 * engines is unknown. Without a list, the load of every engine is unknown
	 * in such a window.
	 */
	const char *const *unseen_engines;

	/**
	 * @freq_sampled:
	 *
	 * Set this if the clock can change without a call to
	 * drm_telemetry_freq_changed(). The core then reports no busy cycles,
	 * because it cannot convert busy time to cycles. Setting @get_gauge implies
	 * this flag.
	 */
	bool freq_sampled;

	/**
	 * @period_ms:
	 *
	 * The length of a window if the device has no devfreq polling interval. 0
	 * means 50 ms.
	 */
	unsigned int period_ms;

	/**
	 * @busy_source:
	 *
	 * Optional. How @get_load measures busy time.
	 */
	enum drm_telemetry_busy_source busy_source;
};

#ifdef CONFIG_DRM_TELEMETRY

void drm_telemetry_add_engine(struct drm_telemetry_load *load, const char *name,
			      u32 capacity, u64 busy_ns);
void drm_telemetry_add_region(struct drm_telemetry_regions *regions,
			      const char *name, u64 used_bytes, u64 total_bytes);
void drm_telemetry_add_privileged_region(struct drm_telemetry_regions *regions,
					 const char *name, u64 used_bytes, u64 total_bytes);

#else

static inline void drm_telemetry_add_engine(struct drm_telemetry_load *load,
					    const char *name, u32 capacity,
					    u64 busy_ns) {}
static inline void drm_telemetry_add_region(struct drm_telemetry_regions *regions,
					    const char *name, u64 used_bytes,
					    u64 total_bytes) {}
static inline void drm_telemetry_add_privileged_region(struct drm_telemetry_regions *regions,
						       const char *name, u64 used_bytes,
						       u64 total_bytes) {}

#endif

#endif /* __DRM_TELEMETRY_TYPES_H__ */
