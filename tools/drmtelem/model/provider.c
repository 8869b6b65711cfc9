// SPDX-License-Identifier: MIT
#include <unistd.h>

#include "model/provider.h"

#define DRM_ACCESS_FILE		"/sys/module/drm/parameters/telemetry_access"
#define MODULE_ACCESS_FILE	"/sys/module/drm_telemetry/parameters/telemetry_access"

enum provider provider_find(void)
{
	if (!access(DRM_ACCESS_FILE, F_OK))
		return PROVIDER_DRM;
	return access(MODULE_ACCESS_FILE, F_OK) ? PROVIDER_NONE : PROVIDER_MODULE;
}

const char *provider_access_file(void)
{
	return provider_find() == PROVIDER_MODULE ? MODULE_ACCESS_FILE : DRM_ACCESS_FILE;
}
