/* SPDX-License-Identifier: GPL-2.0-only */
/* What the fixtures of i915 and xe share: a DRM device without devfreq, and checks on it. */

#ifndef INTEL_H
#define INTEL_H

#include "fixture.h"

/* Allocate a driver's device structure of @size bytes. Its first member must be the DRM device. */
struct drm_device *intel_alloc(struct kunit *test, const struct drm_telemetry_funcs *funcs,
			       size_t size);
void intel_register(struct kunit *test, struct drm_device *drm);

/* Sleep for @us, end the window unless the device is suspended, and return the last window. */
const struct drm_telemetry_sample *intel_window(struct kunit *test, struct drm_device *drm,
						unsigned int us);
const struct drm_telemetry_busy_time *intel_engine(struct kunit *test,
						   const struct drm_telemetry_sample *sample,
						   const char *name);

void intel_expect_clock(struct kunit *test, struct drm_device *drm, u64 mhz, u64 limit_mhz);
void intel_expect_range(struct kunit *test, struct drm_device *drm, u64 min_mhz, u64 max_mhz);

struct intel_region {
	const char *name;
	u64 used_bytes, total_bytes;
	bool privileged;
};

void intel_expect_regions(struct kunit *test, struct drm_device *drm,
			  const struct intel_region *expected, unsigned int count);

#endif
