// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Connects the core to drivers that set &drm_driver.telemetry, and to DRM's device lifecycle. */

#include <linux/export.h>
#include <linux/moduleparam.h>

#include <drm/drm_device.h>
#include <drm/drm_drv.h>
#include <drm/drm_managed.h>
#include <drm/drm_print.h>
#include <drm/drm_telemetry.h>

#include "drm_telemetry_core.h"
#include "drm_telemetry_drv.h"
#include "drm_telemetry_nl.h"

/**
 * DOC: overview
 *
 * A driver opts in by pointing &drm_driver.telemetry at its callbacks. It then
 * tells the core when a devfreq window ends, and when the device suspends and
 * resumes. Documentation/gpu/drm-telemetry-drivers.rst has an example.
 *
 * Drivers resume, register and unplug their devices in different orders. The
 * functions that report these events may therefore be called at any time from the
 * allocation of the &drm_device to its last drm_dev_put(), and may be called
 * repeatedly. The core tracks the power state even while the device is not
 * registered. A device starts out awake.
 *
 * These functions may sleep, but they neither allocate memory nor send messages.
 * They only record the completed window, and a work item sends it.
 *
 * The lock order is &devfreq.lock, then the core's lock, then any lock that
 * &drm_telemetry_funcs.get_load takes.
 */

static const struct kernel_param_ops access_ops = {
	.set = drm_telemetry_access_set,
	.get = drm_telemetry_access_get,
};

module_param_cb(telemetry_access, &access_ops, NULL, 0644);
MODULE_PARM_DESC(telemetry_access, DRM_TELEMETRY_ACCESS_HELP);

/**
 * drm_telemetry_set_funcs - override the driver's callbacks and period for one device
 * @dev: DRM device, not yet registered
 * @funcs: replaces &drm_driver.telemetry for @dev
 *
 * Use this if the chips that a driver supports differ in what they can report.
 * &drm_driver.telemetry must still be set. @funcs must stay valid and unchanged
 * until drm_dev_unregister() returns.
 */
void drm_telemetry_set_funcs(struct drm_device *dev, const struct drm_telemetry_funcs *funcs)
{
	if (dev->telemetry && !drm_WARN_ON(dev, dev->registered))
		dev->telemetry->funcs = funcs;
}
EXPORT_SYMBOL(drm_telemetry_set_funcs);

/**
 * drm_telemetry_window_end - tell the core that a devfreq window has ended
 * @dev: DRM device
 *
 * Call this from &devfreq_dev_profile.get_dev_status, which runs before the
 * governor picks the next frequency. The call does nothing while the device is
 * suspended.
 *
 * Context: Process context. Calls &drm_telemetry_funcs.get_load.
 */
void drm_telemetry_window_end(struct drm_device *dev)
{
	if (dev->telemetry)
		drm_telemetry_governor_ran(dev->telemetry);
}
EXPORT_SYMBOL(drm_telemetry_window_end);

/**
 * drm_telemetry_suspend - tell the core that the device is about to suspend
 * @dev: DRM device
 *
 * Ends the open window. Call this while the busy counters can still be read. The
 * time until drm_telemetry_resume() counts as idle.
 *
 * Context: Process context. Calls &drm_telemetry_funcs.get_load, and waits for a
 * running &drm_telemetry_funcs.get_gauge to return.
 */
void drm_telemetry_suspend(struct drm_device *dev)
{
	if (dev->telemetry)
		drm_telemetry_set_suspended(dev->telemetry, true);
}
EXPORT_SYMBOL(drm_telemetry_suspend);

/**
 * drm_telemetry_resume - tell the core that the device has resumed
 * @dev: DRM device
 *
 * Ends the window that covers the time spent suspended. Call this once the busy
 * counters can be read again, and before the first job runs.
 *
 * Context: Process context. Calls &drm_telemetry_funcs.get_load.
 */
void drm_telemetry_resume(struct drm_device *dev)
{
	if (dev->telemetry)
		drm_telemetry_set_suspended(dev->telemetry, false);
}
EXPORT_SYMBOL(drm_telemetry_resume);

/**
 * drm_telemetry_core_suspend - note that one of a GPU's cores is about to suspend
 * @dev: DRM device
 * @core: the number of the GPU core, below 32
 *
 * If each GPU core has its own runtime PM, use this function and
 * drm_telemetry_core_resume() instead of drm_telemetry_suspend() and
 * drm_telemetry_resume(). After the first call of either, the device counts as
 * awake only while at least one GPU core is awake. A GPU core counts as suspended
 * until its first drm_telemetry_core_resume().
 *
 * Context: As for drm_telemetry_suspend(), but a call waits for
 * &drm_telemetry_funcs.get_gauge only if it leaves the whole device suspended.
 */
void drm_telemetry_core_suspend(struct drm_device *dev, unsigned int core)
{
	if (dev->telemetry)
		drm_telemetry_set_core_awake(dev->telemetry, core, false);
}
EXPORT_SYMBOL(drm_telemetry_core_suspend);

/**
 * drm_telemetry_core_resume - note that one of a GPU's cores has resumed
 * @dev: DRM device
 * @core: the number of the GPU core, as for drm_telemetry_core_suspend()
 *
 * Context: As for drm_telemetry_resume().
 */
void drm_telemetry_core_resume(struct drm_device *dev, unsigned int core)
{
	if (dev->telemetry)
		drm_telemetry_set_core_awake(dev->telemetry, core, true);
}
EXPORT_SYMBOL(drm_telemetry_core_resume);

/**
 * drm_telemetry_freq_changed - tell the core that the main clock has changed
 * @dev: DRM device
 * @freq_hz: the new frequency, or 0 if unknown
 *
 * The busy time up to now is converted to cycles at the old frequency. The open
 * window does not end. A driver that uses devm_drm_telemetry_add_devfreq() needs to
 * call this only for frequency changes that do not go through devfreq.
 *
 * Context: Process context. Calls &drm_telemetry_funcs.get_load.
 */
void drm_telemetry_freq_changed(struct drm_device *dev, u64 freq_hz)
{
	if (dev->telemetry)
		drm_telemetry_set_freq(dev->telemetry, freq_hz);
}
EXPORT_SYMBOL(drm_telemetry_freq_changed);

/**
 * drm_telemetry_set_freq_range - report the range of a clock that devfreq does not scale
 * @dev: DRM device that does not use devm_drm_telemetry_add_devfreq()
 * @min_hz: the lowest frequency that the hardware runs at, or 0 if unknown
 * @max_hz: the highest frequency that the hardware runs at, or 0 if unknown
 *
 * Context: Process context.
 */
void drm_telemetry_set_freq_range(struct drm_device *dev, u64 min_hz, u64 max_hz)
{
	if (dev->telemetry)
		drm_telemetry_set_scaling(dev->telemetry, NULL, min_hz, max_hz);
}
EXPORT_SYMBOL(drm_telemetry_set_freq_range);

void drm_telemetry_register(struct drm_device *dev)
{
	if (dev->telemetry)
		drm_telemetry_add(dev->telemetry, dev->accel);
}

/*
 * Some drivers never call drm_dev_unregister(), so DRM also calls this when the
 * driver is unbound and when the device is released.
 */
void drm_telemetry_unregister(struct drm_device *dev)
{
	if (dev->telemetry)
		drm_telemetry_remove(dev->telemetry);
}

static void drm_telemetry_release(struct drm_device *dev, void *tel)
{
	dev->telemetry = NULL;
	drm_telemetry_put(tel);
}

int drm_telemetry_dev_init(struct drm_device *dev)
{
	struct drm_telemetry *tel;

	if (!dev->driver->telemetry)
		return 0;

	tel = drm_telemetry_create(dev, dev->driver->telemetry);
	if (IS_ERR(tel))
		return PTR_ERR(tel);

	dev->telemetry = tel;

	return drmm_add_action_or_reset(dev, drm_telemetry_release, tel);
}

int __init drm_telemetry_init(void)
{
	int ret;

	ret = drm_telemetry_core_init();
	if (ret)
		return ret;

	/* The YAML spec cannot express these callbacks, so the generated family lacks them. */
	drm_telemetry_nl_family.bind = drm_telemetry_group_bind;
	drm_telemetry_nl_family.unbind = drm_telemetry_group_unbind;

	ret = drm_telemetry_family_register();
	if (ret)
		drm_telemetry_core_exit();

	return ret;
}

/* DRM also calls this if its init failed before or in drm_telemetry_init(). */
void drm_telemetry_exit(void)
{
	if (!drm_telemetry_wq)
		return;

	drm_telemetry_family_unregister();
	drm_telemetry_core_exit();
}
