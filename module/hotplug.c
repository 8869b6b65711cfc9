// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Finds DRM devices by watching for device nodes in the "drm" and "accel" classes. */

#include <linux/device.h>
#include <linux/pci.h>
#include <linux/platform_device.h>
#include <linux/uaccess.h>

#include <drm/drm_drv.h>
#include <drm/drm_file.h>

#include "compat/interface.h"
#include "gpu.h"

/*
 * Return the DRM device of a primary or accel node, or NULL for any other node.
 *
 * If a driver's probe fails after drm_dev_register(), it may free the DRM
 * device but leave the node registered. We find such stale nodes when this
 * module loads, and their pointers dangle. So read through the pointers with
 * nofault accessors, and accept the device only if the minor points back to
 * @node, the device has the same parent as @node, and its reference count is
 * not zero.
 */
static struct drm_device *node_device(struct device *node)
{
	struct drm_minor minor;
	struct device *parent;

	/* The class also holds connectors, which have no device number. */
	if (!node->devt || copy_from_kernel_nofault(&minor, dev_get_drvdata(node), sizeof(minor)))
		return NULL;

	if (minor.kdev != node || minor.type == DRM_MINOR_RENDER ||
	    get_kernel_nofault(parent, &minor.dev->dev) || parent != node->parent)
		return NULL;

	return kref_read(&minor.dev->ref) ? minor.dev : NULL;
}

/* Called from drm_dev_register(), and for each existing node when this module loads. */
static int node_added(INTERFACE_PARAMS)
{
	struct drm_device *drm = node_device(dev);

	if (drm)
		gpu_attach(drm);

	return 0;
}

/* Called from drm_dev_unregister(), and for each remaining node when this module unloads. */
static void node_removed(INTERFACE_PARAMS)
{
	struct drm_device *drm = node_device(dev);

	if (drm)
		gpu_detach(NULL, drm);
}

static int driver_changed(struct notifier_block *nb, unsigned long action, void *dev)
{
	switch (action) {
	case BUS_NOTIFY_UNBIND_DRIVER:
		gpu_unbinding(dev);
		break;
	case BUS_NOTIFY_DRIVER_NOT_BOUND:
	case BUS_NOTIFY_UNBOUND_DRIVER:
		/*
		 * If the driver never called drm_dev_unregister(), our reference is
		 * all that keeps its DRM device alive. Drop it.
		 */
		gpu_detach(dev, NULL);
		fallthrough;
	case BUS_NOTIFY_BOUND_DRIVER:
		gpus_rescan();
		break;
	}

	return NOTIFY_DONE;
}

static struct class_interface drm_interface, accel_interface;

static struct notifier_block platform_nb = { .notifier_call = driver_changed };

#ifdef CONFIG_PCI
static struct notifier_block pci_nb = { .notifier_call = driver_changed };
#endif

static int buses_watch(void)
{
	int ret = bus_register_notifier(&platform_bus_type, &platform_nb);

#ifdef CONFIG_PCI
	if (!ret) {
		ret = bus_register_notifier(&pci_bus_type, &pci_nb);
		if (ret)
			bus_unregister_notifier(&platform_bus_type, &platform_nb);
	}
#endif
	return ret;
}

static void buses_unwatch(void)
{
#ifdef CONFIG_PCI
	bus_unregister_notifier(&pci_bus_type, &pci_nb);
#endif
	bus_unregister_notifier(&platform_bus_type, &platform_nb);
}

/*
 * DRM exports neither the "drm" nor the "accel" class. Allocate a dummy DRM
 * device and take the class from its minor. The dummy is never registered, so
 * userspace does not see it.
 */
static int __init class_watch(struct class_interface *interface, u32 features)
{
	const struct drm_driver driver = { .driver_features = features, .name = KBUILD_MODNAME };
	struct drm_device *drm = drm_dev_alloc(&driver, &platform_bus);
	struct drm_minor *minor;

	if (IS_ERR(drm))
		return PTR_ERR(drm);

	minor = drm->primary;
#ifdef CONFIG_DRM_ACCEL
	minor = minor ?: drm->accel;
#endif
	interface->class = minor->kdev->class;
	interface->add_dev = node_added;
	interface->remove_dev = node_removed;
	drm_dev_put(drm);

	return class_interface_register(interface);
}

int __init hotplug_init(void)
{
	int ret;

	ret = buses_watch();
	if (ret)
		return ret;

	ret = class_watch(&drm_interface, 0);
#ifdef CONFIG_DRM_ACCEL
	if (!ret) {
		ret = class_watch(&accel_interface, DRIVER_COMPUTE_ACCEL);
		if (ret)
			class_interface_unregister(&drm_interface);
	}
#endif
	if (ret)
		buses_unwatch();

	return ret;
}

void hotplug_exit(void)
{
	if (IS_ENABLED(CONFIG_DRM_ACCEL))
		class_interface_unregister(&accel_interface);
	class_interface_unregister(&drm_interface);
	buses_unwatch();
}
