/* SPDX-License-Identifier: GPL-2.0-only OR MIT */

#ifndef __DRM_TELEMETRY_SCALING_H__
#define __DRM_TELEMETRY_SCALING_H__

#include <linux/notifier.h>

struct clk;
struct devfreq;
struct drm_telemetry;

struct drm_telemetry_scaling {
	struct drm_telemetry *tel;
	struct devfreq *devfreq;
	struct clk *clk;		/* or NULL */
	struct notifier_block nb;
	unsigned long top_opp_hz;
	unsigned long max_hz;		/* @top_opp_hz as rounded by @clk */
};

int drm_telemetry_scaling_attach(struct drm_telemetry_scaling *link, struct drm_telemetry *tel,
				 struct devfreq *devfreq, struct clk *clk);
void drm_telemetry_scaling_detach(struct drm_telemetry_scaling *link);

#endif /* __DRM_TELEMETRY_SCALING_H__ */
