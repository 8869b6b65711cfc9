/* SPDX-License-Identifier: GPL-2.0-only OR MIT */

#ifndef __DRM_TELEMETRY_UPDATE_H__
#define __DRM_TELEMETRY_UPDATE_H__

#include "drm_telemetry_query.h"

/* Call these under &drm_telemetry.lock. */
u64 drm_telemetry_catch_up(struct drm_telemetry *tel);
void drm_telemetry_apply(struct drm_telemetry *tel, enum drm_telemetry_event event, u64 now_ns);
void drm_telemetry_commit(struct drm_telemetry *tel, u64 now_ns);

void drm_telemetry_read_load(struct drm_telemetry *tel, u64 now_ns,
			     struct drm_telemetry_load *load);
void drm_telemetry_publish(struct drm_telemetry *tel, u64 now_ns);
void drm_telemetry_info_changed(struct drm_telemetry *tel);
bool drm_telemetry_worked_since_gauge(struct drm_telemetry *tel);

#endif /* __DRM_TELEMETRY_UPDATE_H__ */
