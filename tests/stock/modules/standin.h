/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A stand-in is a module that imitates the part of a real driver that drm_telemetry.ko
 * reads. This is their common code: a platform device, and a DRM device on it.
 */

#ifndef STANDIN_H
#define STANDIN_H

#include <linux/module.h>
#include <linux/platform_device.h>

#include <drm/drm_drv.h>
#include <drm/drm_file.h>
#include <drm/drm_gem.h>
#include <drm/drm_ioctl.h>

DEFINE_DRM_GEM_FOPS(standin_fops);

static int standin_probe(struct platform_device *pdev);

static inline void standin_put(void *drm)
{
	drm_dev_put(drm);
}

static inline void standin_unplug(void *drm)
{
	drm_dev_unplug(drm);
}

/* Returns a device that is put when @pdev is unbound, or an ERR_PTR(). */
static inline struct drm_device *standin_alloc(struct platform_device *pdev, char *name)
{
	static struct drm_driver driver = {
		.driver_features = DRIVER_GEM | DRIVER_RENDER,
		.desc = "Stand-in",
		.fops = &standin_fops,
	};
	struct drm_device *drm;

	driver.name = name;
	drm = drm_dev_alloc(&driver, &pdev->dev);
	if (!IS_ERR(drm) && devm_add_action_or_reset(&pdev->dev, standin_put, drm))
		return ERR_PTR(-ENOMEM);

	return drm;
}

static inline int standin_register(struct drm_device *drm)
{
	return drm_dev_register(drm, 0) ?: devm_add_action_or_reset(drm->dev, standin_unplug, drm);
}

static struct platform_driver standin_driver = {
	.probe = standin_probe,
	.driver.name = KBUILD_MODNAME,
};

static struct platform_device *standin_pdev;

static int __init standin_init(void)
{
	int ret = platform_driver_register(&standin_driver);

	if (ret)
		return ret;

	standin_pdev = platform_device_register_simple(KBUILD_MODNAME, PLATFORM_DEVID_NONE,
						       NULL, 0);
	if (IS_ERR(standin_pdev))
		platform_driver_unregister(&standin_driver);

	return PTR_ERR_OR_ZERO(standin_pdev);
}
module_init(standin_init);

static void __exit standin_exit(void)
{
	platform_device_unregister(standin_pdev);
	platform_driver_unregister(&standin_driver);
}
module_exit(standin_exit);

MODULE_LICENSE("GPL");

#endif
