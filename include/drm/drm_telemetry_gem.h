/* SPDX-License-Identifier: GPL-2.0-only OR MIT */

#ifndef __DRM_TELEMETRY_GEM_H__
#define __DRM_TELEMETRY_GEM_H__

#include <drm/drm_telemetry.h>

struct drm_gem_object;

#ifdef CONFIG_DRM_TELEMETRY

int drm_telemetry_gem_regions(struct drm_device *dev,
			      struct drm_telemetry_regions *regions);

/* For the GEM core only */
void drm_telemetry_gem_charge(struct drm_gem_object *obj);
void drm_telemetry_gem_uncharge(struct drm_gem_object *obj);

#else

static inline int drm_telemetry_gem_regions(struct drm_device *dev,
					    struct drm_telemetry_regions *regions)
{
	return 0;
}

static inline void drm_telemetry_gem_charge(struct drm_gem_object *obj) {}
static inline void drm_telemetry_gem_uncharge(struct drm_gem_object *obj) {}

#endif

#endif /* __DRM_TELEMETRY_GEM_H__ */
