// SPDX-License-Identifier: MIT
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "model/provider.h"

#define DRM_ACCESS_FILE		"/sys/module/drm/parameters/telemetry_access"
#define MODULE_ACCESS_FILE	"/sys/module/drm_telemetry/parameters/telemetry_access"

#define NO_FAMILY_REMEDY \
	"install the module drm_telemetry with 'sudo make install'; if it is installed, " \
	"'sudo modprobe drm_telemetry' says why it does not load; on a kernel built with " \
	"CONFIG_DRM_TELEMETRY=y, load a GPU driver"
#define SETCAP_REMEDY \
	"run 'sudo setcap cap_perfmon=ep %s' (drmtelem and each program in libexec/drmtelem " \
	"need their own setcap)"

enum provider provider_find(void)
{
	if (!access(DRM_ACCESS_FILE, F_OK))
		return PROVIDER_DRM;
	return access(MODULE_ACCESS_FILE, F_OK) ? PROVIDER_NONE : PROVIDER_MODULE;
}

/* Every network namespace has somaxconn, but only the initial one has netdev_max_backlog. */
static bool in_other_netns(void)
{
	return !access("/proc/sys/net/core/somaxconn", F_OK) &&
	       access("/proc/sys/net/core/netdev_max_backlog", F_OK);
}

/* The kernel's reason, @why, names the setting. A container may be unable to read its file. */
static int fail_refused(const char *why)
{
	static const char *const files[] = {
		[PROVIDER_NONE] = "the host's /sys/module/drm*/parameters/telemetry_access",
		[PROVIDER_DRM] = DRM_ACCESS_FILE,
		[PROVIDER_MODULE] = MODULE_ACCESS_FILE,
	};
	const char *file = files[provider_find()];
	bool perfmon = strstr(why, "telemetry_access=perfmon");
	char self[PATH_MAX];

	if (!perfmon && !strstr(why, "telemetry_access=host"))
		return fail("access refused: %s", why);
	if (!perfmon || in_other_netns())
		return fail("access refused: %s; run it%s in the host's network namespace, %s %s",
			    why, perfmon ? " as root" : "", "or have root write 'all' to", file);
	return fail("access refused: %s; run it as root on the host, or " SETCAP_REMEDY
		    ", or have root write 'host' to %s", why,
		    realpath("/proc/self/exe", self) ?: "PROGRAM", file);
}

int provider_fail(const struct drmtelem *ctx, int err)
{
	const char *why = drmtelem_error(ctx);

	if (err == -EPROTONOSUPPORT)
		return fail("%s; " NO_FAMILY_REMEDY, why);
	if (err == -EPERM)
		return fail_refused(why);
	return fail("%s", why);
}
