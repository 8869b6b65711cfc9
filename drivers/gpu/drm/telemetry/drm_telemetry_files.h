/* SPDX-License-Identifier: GPL-2.0-only OR MIT */

#ifndef __DRM_TELEMETRY_FILES_H__
#define __DRM_TELEMETRY_FILES_H__

struct drm_device;

#ifdef CONFIG_DRM_TELEMETRY_FILES

void drm_telemetry_files_register(struct drm_device *dev);
void drm_telemetry_files_unregister(struct drm_device *dev);

#else

static inline void drm_telemetry_files_register(struct drm_device *dev) {}
static inline void drm_telemetry_files_unregister(struct drm_device *dev) {}

#endif

#endif /* __DRM_TELEMETRY_FILES_H__ */
