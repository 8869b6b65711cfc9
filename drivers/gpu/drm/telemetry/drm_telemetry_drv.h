/* SPDX-License-Identifier: GPL-2.0-only OR MIT */

#ifndef __DRM_TELEMETRY_DRV_H__
#define __DRM_TELEMETRY_DRV_H__

struct drm_device;

#ifdef CONFIG_DRM_TELEMETRY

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

#endif /* __DRM_TELEMETRY_DRV_H__ */
