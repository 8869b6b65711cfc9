/* SPDX-License-Identifier: GPL-2.0-only OR MIT */

#ifndef __DRM_TELEMETRY_COUNTER_H__
#define __DRM_TELEMETRY_COUNTER_H__

#include <drm/drm_telemetry_types.h>

/* Filters a driver's raw busy counter into a well-behaved total */
struct drm_telemetry_counter {
	u32 capacity;
	u64 total_ns;		/* never falls, and rises by at most @capacity ns per ns */
	u64 carry_ns;		/* counted by the driver, but not yet added to @total_ns */

	u64 highest_ns;		/* highest raw value since the last reset, or unknown */
	u64 read_ns;		/* time of the last reading */
	u64 moved_ns;		/* earliest time at which the last rise can have happened */
	u64 fell_ns;		/* when the raw value fell below @highest_ns, or unknown */
	u64 fell_to_ns;		/* the raw value at @fell_ns */
};

void drm_telemetry_counter_init(struct drm_telemetry_counter *c, u32 capacity);
void drm_telemetry_counter_wake(struct drm_telemetry_counter *c, u64 raw_ns, u64 now_ns,
				bool stood_still);
u64 drm_telemetry_counter_update(struct drm_telemetry_counter *c, u64 raw_ns, u64 now_ns,
				 u64 period_ns);

#endif /* __DRM_TELEMETRY_COUNTER_H__ */
