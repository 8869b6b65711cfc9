// SPDX-License-Identifier: GPL-2.0-only
/*
 * A driver that uses every function and field of the first release's driver API. Never
 * update it to a newer API: the test is that it still builds and runs unchanged. Its module
 * parameters let a test suspend it, and block a reader inside its get_regions callback.
 */

#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/pm_opp.h>
#include <linux/units.h>
#include <linux/wait.h>

#include <drm/drm_drv.h>
#include <drm/drm_file.h>
#include <drm/drm_gem.h>
#include <drm/drm_ioctl.h>
#include <drm/drm_telemetry_devfreq.h>
#include <drm/drm_telemetry_gem.h>
#include <drm/drm_telemetry_ttm.h>

#define CLOCK_HZ	(500 * HZ_PER_MHZ)

static_assert(DRM_TELEMETRY_MAX_ENTRIES >= 16 && DRM_TELEMETRY_MAX_NAME >= 31);
static_assert(__same_type(&drm_telemetry_add_ttm_region,
			  (void (*)(struct drm_telemetry_regions *, const char *,
				    struct ttm_device *, int, u64))NULL));

static struct drm_device *released_drm;
static struct drm_telemetry_ticks ticks;

static DECLARE_WAIT_QUEUE_HEAD(hold_wait);
static bool hold, held;
module_param(held, bool, 0444);
MODULE_PARM_DESC(held, "Whether a reader has been stopped in get_regions");

static int hold_set(const char *val, const struct kernel_param *kp)
{
	int ret = param_set_bool(val, kp);

	wake_up_all(&hold_wait);

	return ret;
}

module_param_call(hold, hold_set, param_get_bool, &hold, 0644);
MODULE_PARM_DESC(hold, "Stop readers in get_regions");

static int asleep_set(const char *val, const struct kernel_param *kp)
{
	bool asleep;

	if (!released_drm || kstrtobool(val, &asleep))
		return -EINVAL;

	if (asleep) {
		drm_telemetry_suspend(released_drm);
	} else {
		drm_telemetry_resume(released_drm);
		drm_telemetry_freq_changed(released_drm, CLOCK_HZ);
		drm_telemetry_window_end(released_drm);
	}

	return 0;
}

module_param_call(asleep, asleep_set, NULL, NULL, 0200);
MODULE_PARM_DESC(asleep, "Suspend or resume the device");

/* The device is always busy, and its engine's counter ticks for half of the time. */
static int released_get_load(struct drm_device *drm, struct drm_telemetry_load *load)
{
	if (load->busy_ns != DRM_TELEMETRY_UNKNOWN)
		return -EINVAL;

	drm_telemetry_ticks_update(&ticks, load->now_ns >> 2, load->freq_hz);
	drm_telemetry_add_engine(load, "render", 1, ticks.busy_ns);

	return drm_telemetry_busy_load(drm, load);
}

static int released_get_regions(struct drm_device *drm, struct drm_telemetry_regions *regions)
{
	if (READ_ONCE(hold)) {
		WRITE_ONCE(held, true);
		wait_event_idle(hold_wait, !READ_ONCE(hold));
	}

	drm_telemetry_add_region(regions, "sram", 3, 4);

	return drm_telemetry_gem_regions(drm, regions);
}

static const struct drm_telemetry_funcs released_telemetry = {
	.get_load = released_get_load,
	.get_regions = released_get_regions,
	.period_ms = 20,
};

DEFINE_DRM_GEM_FOPS(released_fops);

static const struct drm_driver released_driver = {
	.driver_features = DRIVER_GEM,
	.name = "released",
	.desc = "Uses the first release's API",
	.fops = &released_fops,
	.telemetry = &released_telemetry,
};

static int released_target(struct device *dev, unsigned long *freq, u32 flags)
{
	return 0;
}

static struct devfreq_dev_profile released_profile = {
	.initial_freq = CLOCK_HZ,
	.target = released_target,
};

static void remove_opps(void *dev)
{
	dev_pm_opp_remove_all_dynamic(dev);
}

static void put_drm(void *drm)
{
	released_drm = NULL;
	drm_dev_put(drm);
}

static int released_probe(struct platform_device *pdev)
{
	struct drm_device *drm = drm_dev_alloc(&released_driver, &pdev->dev);
	struct device *dev = &pdev->dev;
	struct devfreq *devfreq;
	int ret;

	if (IS_ERR(drm))
		return PTR_ERR(drm);

	ret = devm_add_action_or_reset(dev, put_drm, drm) ?:
	      devm_add_action(dev, remove_opps, dev) ?: dev_pm_opp_add(dev, CLOCK_HZ, 0);
	if (ret)
		return ret;

	devfreq = devm_drm_telemetry_add_devfreq(drm, dev, &released_profile,
						 DEVFREQ_GOV_PERFORMANCE, NULL);
	if (IS_ERR(devfreq))
		return PTR_ERR(devfreq);

	/* Exercise each call. One busy_get() is never put, so the device stays busy. */
	drm_telemetry_busy_set(drm, true);
	drm_telemetry_busy_get(drm);
	drm_telemetry_busy_get(drm);
	drm_telemetry_busy_put(drm);
	drm_telemetry_busy_set(drm, false);
	released_drm = drm;

	return drm_dev_register(drm, 0);
}

static void released_remove(struct platform_device *pdev)
{
	drm_dev_unregister(released_drm);
}

static struct platform_driver released_platform_driver = {
	.remove = released_remove,
	.driver.name = "released",
};

static struct platform_device *released_pdev;

static int __init released_init(void)
{
	released_pdev = platform_create_bundle(&released_platform_driver, released_probe, NULL, 0,
					       NULL, 0);

	return PTR_ERR_OR_ZERO(released_pdev);
}
module_init(released_init);

static void __exit released_exit(void)
{
	/* Unregister the driver first: its devfreq must stop before device_del() frees PM QoS. */
	platform_driver_unregister(&released_platform_driver);
	platform_device_unregister(released_pdev);
}
module_exit(released_exit);

MODULE_DESCRIPTION("A driver written against the first release of DRM telemetry");
MODULE_LICENSE("GPL");
