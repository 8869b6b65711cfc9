// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The value of drm.telemetry_access, and the checks of readers against it. */

#include <linux/atomic.h>
#include <linux/capability.h>
#include <linux/nsproxy.h>
#include <linux/string.h>
#include <linux/user_namespace.h>
#include <net/sock.h>

#include "drm_telemetry_access.h"

static const char *const access_names[] = {
	[DRM_TELEMETRY_ACCESS_PERFMON] = "perfmon",
	[DRM_TELEMETRY_ACCESS_HOST] = "host",
	[DRM_TELEMETRY_ACCESS_ALL] = "all",
};

static enum drm_telemetry_access access_setting =
	IS_ENABLED(CONFIG_DRM_TELEMETRY_ACCESS_ALL) ? DRM_TELEMETRY_ACCESS_ALL :
	IS_ENABLED(CONFIG_DRM_TELEMETRY_ACCESS_HOST) ? DRM_TELEMETRY_ACCESS_HOST :
	DRM_TELEMETRY_ACCESS_PERFMON;

enum drm_telemetry_access drm_telemetry_access(void)
{
	return READ_ONCE(access_setting);
}

const char *drm_telemetry_access_name(void)
{
	return access_names[drm_telemetry_access()];
}

/* Returns the enum drm_telemetry_access value called @name, or -EINVAL. */
int drm_telemetry_access_parse(const char *name)
{
	return sysfs_match_string(access_names, name);
}

/* Change the setting to @access, and return the old value. */
enum drm_telemetry_access drm_telemetry_access_swap(enum drm_telemetry_access access)
{
	return xchg(&access_setting, access);
}

static bool admits_net(enum drm_telemetry_access access, const struct net *net)
{
	return access == DRM_TELEMETRY_ACCESS_ALL || net_eq(net, &init_net);
}

/*
 * Check the credentials of the process that opened the socket, because the
 * receiving task is not known when a notification is delivered. This also lets a
 * monitor drop its privileges after it has opened its sockets.
 */
bool drm_telemetry_admits_sock(enum drm_telemetry_access access, const struct sock *sk)
{
	const struct file *file;

	if (!admits_net(access, sock_net(sk)))
		return false;
	if (access != DRM_TELEMETRY_ACCESS_PERFMON)
		return true;

	file = sk->sk_socket->file;

	return file && (file_ns_capable(file, &init_user_ns, CAP_PERFMON) ||
			file_ns_capable(file, &init_user_ns, CAP_SYS_ADMIN));
}

bool drm_telemetry_admits_current(enum drm_telemetry_access access)
{
	return admits_net(access, current->nsproxy->net_ns) &&
	       (access != DRM_TELEMETRY_ACCESS_PERFMON || perfmon_capable());
}
