/* SPDX-License-Identifier: MIT */
/* Where the running kernel's netlink family comes from, going by sysfs. */
#ifndef PROVIDER_H
#define PROVIDER_H

enum provider {
	PROVIDER_NONE,			/* neither is loaded, or sysfs is not there */
	PROVIDER_DRM,			/* a kernel built with CONFIG_DRM_TELEMETRY */
	PROVIDER_MODULE,		/* drm_telemetry.ko */
};

enum provider provider_find(void);

/* The path of the parameter telemetry_access. */
const char *provider_access_file(void);

#endif
