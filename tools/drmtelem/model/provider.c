// SPDX-License-Identifier: MIT
#include <errno.h>
#include <unistd.h>

#include "base/error.h"
#include "model/provider.h"

#define DRM_ACCESS_FILE		"/sys/module/drm/parameters/telemetry_access"
#define MODULE_ACCESS_FILE	"/sys/module/drm_telemetry/parameters/telemetry_access"

#define NO_FAMILY_REMEDY \
	"install the module drm_telemetry with 'sudo make install'; if it is installed, " \
	"'sudo modprobe drm_telemetry' says why it does not load; on a kernel built with " \
	"CONFIG_DRM_TELEMETRY=y, load a GPU driver"

enum provider provider_find(void)
{
	if (!access(DRM_ACCESS_FILE, F_OK))
		return PROVIDER_DRM;
	return access(MODULE_ACCESS_FILE, F_OK) ? PROVIDER_NONE : PROVIDER_MODULE;
}

static const char *access_file(void)
{
	return provider_find() == PROVIDER_MODULE ? MODULE_ACCESS_FILE : DRM_ACCESS_FILE;
}

int provider_fail(const struct drmtelem *ctx, int err)
{
	const char *why = drmtelem_error(ctx);

	if (err == -EPROTONOSUPPORT)
		return fail("%s; " NO_FAMILY_REMEDY, why);
	if (err == -EPERM)
		return fail("access refused: %s; run on the host as root, or have root write %s %s",
			    why, "'host' (any user) or 'all' (containers too) to",
			    access_file());
	return fail("%s", why);
}
