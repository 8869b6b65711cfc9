/* SPDX-License-Identifier: GPL-2.0-only OR MIT */

#ifndef __DRM_TELEMETRY_GAUGE_H__
#define __DRM_TELEMETRY_GAUGE_H__

#include <drm/drm_telemetry_types.h>

/* The last reading of a device's gauge. All zeroes means that it has never been read. */
struct drm_telemetry_gauge_state {
	u64 asked_ns;		/* when the last call of get_gauge began */
	u64 asked_busy_ns;	/* the device's total busy time at @asked_ns */
	u64 answered_ns;	/* when get_gauge returned @last, or 0 if @last is invalid */
	struct drm_telemetry_gauge last;
};

u64 drm_telemetry_gauge_due(const struct drm_telemetry_gauge_state *g, u64 period_ns);
u64 drm_telemetry_gauge_due_unwatched(const struct drm_telemetry_gauge_state *g, u64 period_ns,
				      u64 unseen_since_ns);
void drm_telemetry_gauge_fill(const struct drm_telemetry_gauge_state *g, u64 period_ns,
			      u64 unseen_ns, struct drm_telemetry_load *load);

#endif /* __DRM_TELEMETRY_GAUGE_H__ */
