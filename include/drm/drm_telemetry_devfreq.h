/* SPDX-License-Identifier: GPL-2.0-only OR MIT */

#ifndef __DRM_TELEMETRY_DEVFREQ_H__
#define __DRM_TELEMETRY_DEVFREQ_H__

#include <linux/devfreq.h>

#include <drm/drm_telemetry.h>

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
