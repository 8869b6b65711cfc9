// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* drm_telemetry.ko: the drm-telemetry family for a kernel that was built without it. */

#include <linux/module.h>
#include <net/genetlink.h>

#include "gpu.h"

LIST_HEAD(gpus);

static void sources_exit(void)
{
	jobs_exit();
	power_exit();
	gpus_exit();
	clock_exit();
}

/*
 * Register the netlink family last. A program whose request made the kernel
 * load this module then finds all existing devices in its first reply.
 */
static int __init drm_telemetry_module_init(void)
{
	int ret;

	ret = param_init() ?: drm_telemetry_core_init();
	if (ret)
		return ret;

	ret = power_init();
	if (ret)
		goto err_core;

	ret = jobs_init(gpus_rescan_soon);
	if (ret) {
		power_exit();
		goto err_core;
	}

	ret = hotplug_init();
	if (ret)
		goto err_sources;

	ret = family_register();
	if (!ret)
		return 0;

	/* modprobe would take -EEXIST to mean that this module is already loaded. */
	if (ret == -EEXIST || ret == -EBUSY) {
		pr_err(KBUILD_MODNAME ": this kernel has the family already\n");
		ret = -EALREADY;
	}
	hotplug_exit();
err_sources:
	sources_exit();
err_core:
	drm_telemetry_core_exit();

	return ret;
}
module_init(drm_telemetry_module_init);

/* Remove the devices before the family, so that listeners are notified of each removal. */
static void __exit drm_telemetry_module_exit(void)
{
	hotplug_exit();
	sources_exit();
	family_unregister();
	drm_telemetry_core_exit();
}
module_exit(drm_telemetry_module_exit);

MODULE_ALIAS_GENL_FAMILY(DRM_TELEMETRY_FAMILY_NAME);
MODULE_DESCRIPTION("Load, clock and memory use of GPUs over generic netlink");
MODULE_LICENSE("Dual MIT/GPL");
