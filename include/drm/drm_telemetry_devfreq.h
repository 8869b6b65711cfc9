/* SPDX-License-Identifier: GPL-2.0-only OR MIT */

#ifndef __DRM_TELEMETRY_DEVFREQ_H__
#define __DRM_TELEMETRY_DEVFREQ_H__

#include <linux/bits.h>
#include <linux/devfreq.h>
#include <linux/math64.h>
#include <linux/time64.h>

#include <drm/drm_telemetry.h>

struct clk;

/**
 * struct drm_telemetry_ticks - converts a hardware counter of busy clock ticks to time
 *
 * Zero the structure before first use, and set @bits if the counter wraps. The
 * driver must serialise access to it.
 */
struct drm_telemetry_ticks {
	/** @busy_ns: The total busy time so far, to report in &drm_telemetry_load.busy_ns. */
	u64 busy_ns;

	/** @last: The counter's value at the last update. */
	u64 last;

	/** @bits: The counter's width in bits. 0 means a 64-bit counter that never wraps. */
	unsigned int bits;
};

/**
 * drm_telemetry_ticks_update - add the ticks since the last update to the busy time
 * @ticks: the state to update
 * @counter: the counter's current value
 * @rate_hz: the counter's tick rate, while busy, since the last call
 *
 * If &drm_telemetry_ticks.bits is set and the counter has fallen by more than half
 * of its range, it is taken to have wrapped. So read the counter at least twice in
 * the time that it takes to wrap. Any other fall is taken as a reset, and adds no
 * busy time. A value of all ones is ignored, because that is what a dead device's
 * registers return.
 *
 * If the counter runs on the scaled clock, call this before each frequency change.
 */
static inline void drm_telemetry_ticks_update(struct drm_telemetry_ticks *ticks,
					      u64 counter, unsigned long rate_hz)
{
	u64 ones = GENMASK_ULL((ticks->bits ?: 64) - 1, 0);
	u64 step = (counter - ticks->last) & ones;
	bool reset = counter < ticks->last && (!ticks->bits || step > ones / 2);

	if (counter == ones)
		return;

	/* Ignore a step of 2^32 s or more: it is garbage, and could overflow the division. */
	if (!reset && step >> 32 < rate_hz)
		ticks->busy_ns += mul_u64_u64_div_u64(step, NSEC_PER_SEC, rate_hz);
	ticks->last = counter;
}

#ifdef CONFIG_DRM_TELEMETRY_DEVFREQ

struct devfreq *devm_drm_telemetry_add_devfreq_clk(struct drm_device *drm, struct device *dev,
						   struct clk *clk,
						   struct devfreq_dev_profile *profile,
						   const char *governor, void *data);

#else

static inline struct devfreq *
devm_drm_telemetry_add_devfreq_clk(struct drm_device *drm, struct device *dev, struct clk *clk,
				   struct devfreq_dev_profile *profile,
				   const char *governor, void *data)
{
	return devm_devfreq_add_device(dev, profile, governor, data);
}

#endif

/**
 * devm_drm_telemetry_add_devfreq - add a devfreq device that has no &struct clk to scale
 * @drm: DRM device
 * @dev: passed to devm_devfreq_add_device()
 * @profile: passed to devm_devfreq_add_device()
 * @governor: passed to devm_devfreq_add_device()
 * @data: passed to devm_devfreq_add_device()
 *
 * Equivalent to devm_drm_telemetry_add_devfreq_clk() with a NULL clock.
 *
 * Return: The devfreq device, or an ERR_PTR().
 */
static inline struct devfreq *
devm_drm_telemetry_add_devfreq(struct drm_device *drm, struct device *dev,
			       struct devfreq_dev_profile *profile,
			       const char *governor, void *data)
{
	return devm_drm_telemetry_add_devfreq_clk(drm, dev, NULL, profile, governor, data);
}

#endif /* __DRM_TELEMETRY_DEVFREQ_H__ */
