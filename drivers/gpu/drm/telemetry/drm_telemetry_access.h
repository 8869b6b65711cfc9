/* SPDX-License-Identifier: GPL-2.0-only OR MIT */

#ifndef __DRM_TELEMETRY_ACCESS_H__
#define __DRM_TELEMETRY_ACCESS_H__

#include <linux/types.h>

struct sock;

enum drm_telemetry_access {
	/* From strictest to loosest: each value also admits the previous value's readers. */
	DRM_TELEMETRY_ACCESS_PERFMON,
	DRM_TELEMETRY_ACCESS_HOST,
	DRM_TELEMETRY_ACCESS_ALL,
};

enum drm_telemetry_access drm_telemetry_access(void);
const char *drm_telemetry_access_name(void);
int drm_telemetry_access_parse(const char *name);
enum drm_telemetry_access drm_telemetry_access_swap(enum drm_telemetry_access access);
bool drm_telemetry_admits_sock(enum drm_telemetry_access access, const struct sock *sk);
bool drm_telemetry_admits_current(enum drm_telemetry_access access);

#endif /* __DRM_TELEMETRY_ACCESS_H__ */
