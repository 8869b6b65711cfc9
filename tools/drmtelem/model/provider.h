/* SPDX-License-Identifier: MIT */
/* What provides the netlink family in the running kernel, according to sysfs. */
#ifndef PROVIDER_H
#define PROVIDER_H

#include <drmtelem.h>

enum provider {
	PROVIDER_NONE,			/* neither is loaded, or sysfs is not there */
	PROVIDER_DRM,			/* a kernel built with CONFIG_DRM_TELEMETRY */
	PROVIDER_MODULE,		/* drm_telemetry.ko */
};

enum provider provider_find(void);

/* fail() for the library's error @err, with advice on what to do about it. */
int provider_fail(const struct drmtelem *ctx, int err);

#endif
