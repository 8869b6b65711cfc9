// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Follows each GPU's runtime PM state through the runtime PM tracepoints. We
 * take no runtime PM reference and are not part of any device's resume path, so
 * we never wake a device or keep it awake.
 */

#include <linux/cleanup.h>
#include <linux/device.h>
#include <linux/pm_runtime.h>

#include "gpu.h"

/* The GPU counts as suspended only while all of its cores are suspended. */
static void set_core_awake(struct gpu *gpu, unsigned int core, bool awake)
{
	guard(spinlock_irqsave)(&gpu->lock);
	assign_bit(core, &gpu->awake_cores, awake);
	drm_telemetry_set_suspended_async(gpu->tel, !gpu->awake_cores);
}

/* Called on each status change of any device in the system, under its power.lock. */
static void probe_status(void *unused, struct device *dev, enum rpm_status status)
{
	struct gpu *gpu;
	unsigned int i;

	/*
	 * Ignore the transitional states. In particular, a device that is
	 * resuming still counts as suspended, because a job that waits for the
	 * resume is not running yet.
	 */
	if (status != RPM_ACTIVE && status != RPM_SUSPENDED)
		return;

	guard(rcu)();
	for_each_gpu(gpu)
		for (i = 0; i < MAX_CORES; i++)
			if (READ_ONCE(gpu->cores[i]) == dev)
				set_core_awake(gpu, i, status == RPM_ACTIVE);
}

/*
 * A device that never enables runtime PM keeps its initial status,
 * RPM_SUSPENDED, even though it is powered. Treat it as active.
 */
static enum rpm_status status_of(const struct device *dev)
{
	return dev->power.disable_depth ? RPM_ACTIVE : dev->power.runtime_status;
}

/*
 * The fallback for kernels without the rpm_status tracepoint. Called at the end
 * of each attempt to suspend or resume a device.
 */
static void probe_return(void *unused, struct device *dev, unsigned long ip, int ret)
{
	if (!dev->power.disable_depth)
		probe_status(NULL, dev, dev->power.runtime_status);
}

static struct hook status_hook = { "rpm_status", probe_status };
static struct hook return_hook = { "rpm_return_int", probe_return };

/* Read the current state of each core. @cores is gpu->cores, with references held. */
void power_scan(struct gpu *gpu, struct device *const *cores)
{
	unsigned int i;

	for (i = 0; i < MAX_CORES; i++) {
		enum rpm_status status;

		if (!cores[i]) {
			/*
			 * An empty slot counts as suspended, except for slot 0: a GPU with
			 * no known core must count as awake.
			 */
			set_core_awake(gpu, i, i == 0);
			continue;
		}

		guard(spinlock_irq)(&cores[i]->power.lock);
		status = status_of(cores[i]);
		set_core_awake(gpu, i, status == RPM_ACTIVE || status == RPM_SUSPENDING);
	}
}

int __init power_init(void)
{
	if (hook_kernel(&status_hook) || hook_kernel(&return_hook))
		return 0;

	pr_err(KBUILD_MODNAME ": cannot attach to runtime PM's tracepoints\n");

	return -EOPNOTSUPP;
}

void power_exit(void)
{
	hook_remove(&status_hook);
	hook_remove(&return_hook);
}
