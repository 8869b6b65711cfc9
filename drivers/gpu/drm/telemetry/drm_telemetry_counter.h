/* SPDX-License-Identifier: GPL-2.0-only OR MIT */

#ifndef __DRM_TELEMETRY_COUNTER_H__
#define __DRM_TELEMETRY_COUNTER_H__

#include <drm/drm_telemetry_types.h>

/* A driver's count of busy time, made into a total that can be trusted */
struct drm_telemetry_counter {
	u32 capacity;
	u64 total_ns;		/* never falls, nor rises faster than the clock */
	u64 carry_ns;		/* counted by the driver, and not yet in the total */

	u64 highest_ns;		/* the driver's highest figure, or unknown */
	u64 read_ns;		/* when it last gave a figure */
	u64 moved_ns;		/* the earliest that its last rise can have been */
	u64 fell_ns;		/* when it fell below the highest, or unknown */
	u64 fell_to_ns;
};

void drm_telemetry_counter_init(struct drm_telemetry_counter *c, u32 capacity);
void drm_telemetry_counter_wake(struct drm_telemetry_counter *c, u64 raw_ns, u64 now_ns,
				bool stood_still);
u64 drm_telemetry_counter_update(struct drm_telemetry_counter *c, u64 raw_ns, u64 now_ns,
				 u64 period_ns);

#endif /* __DRM_TELEMETRY_COUNTER_H__ */
