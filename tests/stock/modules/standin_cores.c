// SPDX-License-Identifier: GPL-2.0-only
/*
 * Two NPU cores, rocket.0 and rocket.1, bound to a platform driver named "rocket". Each is
 * runtime suspended unless its power/control in sysfs is "on".
 */

#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/pm_runtime.h>

static struct platform_device *cores[2];

static int core_probe(struct platform_device *pdev)
{
	return devm_pm_runtime_enable(&pdev->dev);
}

static struct platform_driver core_driver = {
	.probe = core_probe,
	.driver.name = "rocket",
};

static void cores_exit(void)
{
	platform_device_unregister(cores[1]);
	platform_device_unregister(cores[0]);
	platform_driver_unregister(&core_driver);
}
module_exit(cores_exit);

static int __init cores_init(void)
{
	int ret = platform_driver_register(&core_driver);

	if (ret)
		return ret;

	cores[0] = platform_device_register_simple("rocket", 0, NULL, 0);
	cores[1] = platform_device_register_simple("rocket", 1, NULL, 0);
	ret = PTR_ERR_OR_ZERO(cores[0]) ?: PTR_ERR_OR_ZERO(cores[1]);
	if (ret)
		cores_exit();

	return ret;
}
module_init(cores_init);

MODULE_DESCRIPTION("A stand-in for the cores of an NPU");
MODULE_LICENSE("GPL");
