/* SPDX-License-Identifier: GPL-2.0-only OR MIT */

#ifndef __DRM_TELEMETRY_DEVFREQ_H__
#define __DRM_TELEMETRY_DEVFREQ_H__

#include <linux/devfreq.h>
#include <linux/math64.h>
#include <linux/time64.h>

#include <drm/drm_telemetry.h>

/**
 * struct drm_telemetry_ticks - busy time from a hardware counter of clock ticks
 *
 * Zero it to begin with. The driver serialises its use.
 */
struct drm_telemetry_ticks {
	/** @busy_ns: The total so far, for &drm_telemetry_load.busy_ns. */
	u64 busy_ns;

	/** @last: What the counter last read. */
	u64 last;
};

/**
 * drm_telemetry_ticks_update - add what a busy counter has counted
 * @ticks: the total to add to
 * @counter: what the counter reads now
 * @rate_hz: the rate at which it has ticked, while busy, since the last call
 *
 * A counter that steps back was reset, and adds nothing. One that runs on the
 * scaled clock has to be read before each change of that clock.
 */
static inline void drm_telemetry_ticks_update(struct drm_telemetry_ticks *ticks,
					      u64 counter, unsigned long rate_hz)
{
	if (counter > ticks->last && rate_hz)
		ticks->busy_ns += mul_u64_u64_div_u64(counter - ticks->last, NSEC_PER_SEC, rate_hz);
	ticks->last = counter;
}

#ifdef CONFIG_DRM_TELEMETRY_DEVFREQ

struct devfreq *devm_drm_telemetry_add_devfreq(struct drm_device *drm, struct device *dev,
					       struct devfreq_dev_profile *profile,
					       const char *governor, void *data);

#else

static inline struct devfreq *
devm_drm_telemetry_add_devfreq(struct drm_device *drm, struct device *dev,
			       struct devfreq_dev_profile *profile,
			       const char *governor, void *data)
{
	return devm_devfreq_add_device(dev, profile, governor, data);
}

#endif

#endif /* __DRM_TELEMETRY_DEVFREQ_H__ */
