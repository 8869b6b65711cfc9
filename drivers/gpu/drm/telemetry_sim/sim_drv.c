// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* A GPU without hardware. See Documentation/gpu/drm-telemetry-sim.rst. */

#include <linux/delay.h>
#include <linux/dma-mapping.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/pm_runtime.h>

#include <drm/drm_gem_shmem_helper.h>
#include <drm/drm_managed.h>

#include "sim_drv.h"

#define DRIVER_NAME	"drm_telemetry_sim"
/* Several periods, so that a listener has started the core's timer before the probe fails */
#define LATE_FAILURE_MS	300

void sim_reconfigure(struct platform_device *pdev, const struct sim_config *config)
{
	struct sim_device *sim = platform_get_drvdata(pdev);
	unsigned int i;

	spin_lock(&sim->lock);
	sim_hwmon_count_energy(sim);

	sim->config.fault = config->fault;
	sim->config.busy_source = config->busy_source;
	sim->config.fdinfo = config->fdinfo;
	sim->config.job_us = config->job_us;
	sim->config.job_cycles = config->job_cycles;
	sim->config.period_us = config->period_us;
	sim->config.autosuspend_ms = config->autosuspend_ms;
	sim->config.skew_ns = config->skew_ns;
	sim->config.jitter_ns = config->jitter_ns;
	sim->config.lumpy = config->lumpy;
	sim->config.unseen = config->unseen;
	sim->config.gauge = config->gauge;
	sim->config.resets = config->resets;
	sim->config.temperature_mc = config->temperature_mc;
	sim->config.power_uw = config->power_uw;

	/*
	 * configfs cannot refuse an rmdir, so an engine or region can vanish from
	 * @config while the device is enabled. The device keeps its last values.
	 */
	for (i = 0; i < SIM_MAX_ENTRIES; i++) {
		if (config->engines[i].name[0])
			sim->config.engines[i] = config->engines[i];
		if (config->regions[i].name[0])
			sim->config.regions[i] = config->regions[i];
	}

	sim_work_reconfigure(sim);
	spin_unlock(&sim->lock);

	pm_runtime_set_autosuspend_delay(&pdev->dev, config->autosuspend_ms);
}

/*
 * Clean up after sim_fail_late() when the device is released. Without
 * drm_dev_unregister(), DRM would leave the minors' files behind, which makes the
 * next device fail to register, and would leave the freed device on its SysRq list.
 */
static void sim_release_late(struct drm_device *drm, void *unused)
{
	sim_hide_from_core(drm);
	drm_dev_unregister(drm);
}

/* Fail the probe after drm_dev_register() without unregistering, as amdgpu's probe can. */
static int sim_fail_late(struct sim_device *sim)
{
	msleep(LATE_FAILURE_MS);

	return drmm_add_action_or_reset(&sim->drm, sim_release_late, NULL) ?: -ENODEV;
}

static void sim_unplug(void *drm)
{
	drm_dev_unplug(drm);
}

static struct sim_device *sim_alloc(struct device *dev, const struct sim_config *config)
{
	struct drm_driver driver = {
		.driver_features = DRIVER_GEM |
				   (config->accel ? DRIVER_COMPUTE_ACCEL : DRIVER_RENDER),
		.name = (char *)config->driver_name,
		.desc = "Simulated GPU",
		.major = 1,
		.fops = &sim_fops,
		.postclose = sim_client_close,
		DRM_GEM_SHMEM_DRIVER_OPS,
	};
	struct sim_device *sim;

	sim_driver_complete(&driver, config);
	sim = devm_drm_dev_alloc(dev, &driver, struct sim_device, drm);
	if (IS_ERR(sim))
		return sim;

	spin_lock_init(&sim->lock);
	sim->config = *config;
	sim->profiling = true;

	/* Each device can have a different driver name, so each needs its own drm_driver. */
	sim->driver = driver;
	sim->driver.name = sim->config.driver_name;
	sim->drm.driver = &sim->driver;

	return sim;
}

static int sim_probe(struct platform_device *pdev)
{
	const struct sim_config *config = dev_get_platdata(&pdev->dev);
	struct sim_device *sim = sim_alloc(&pdev->dev, config);
	int ret;

	if (IS_ERR(sim))
		return PTR_ERR(sim);

	platform_set_drvdata(pdev, sim);

	ret = sim_work_init(sim) ?: sim_clock_init(sim) ?: sim_power_init(sim) ?:
	      sim_work_start(sim) ?: sim_hwmon_init(sim);
	if (ret)
		return ret;

	if (config->fault == SIM_FAULT_PROBE)
		return -ENODEV;

	ret = drm_dev_register(&sim->drm, 0);
	if (ret)
		return ret;

	/* Apply the configuration again, to start any work that had to wait for registration. */
	sim_reconfigure(pdev, config);
	if (config->fault == SIM_FAULT_LATE)
		return sim_fail_late(sim);

	return devm_add_action_or_reset(&pdev->dev, sim_unplug, &sim->drm);
}

static struct platform_driver sim_platform_driver = {
	.probe = sim_probe,
	.driver = {
		.name = DRIVER_NAME,
		.pm = &sim_pm_ops,
		.dev_groups = sim_groups,
		/* A device is bound for as long as configfs has it enabled. */
		.probe_type = PROBE_FORCE_SYNCHRONOUS,
		.suppress_bind_attrs = true,
	},
};

struct platform_device *sim_plug(int index, const struct sim_config *config)
{
	const struct platform_device_info info = {
		.name = DRIVER_NAME,
		.id = index,
		.data = config,
		.size_data = sizeof(*config),
		.dma_mask = DMA_BIT_MASK(64),
	};
	struct platform_device *pdev = platform_device_register_full(&info);

	if (!IS_ERR(pdev) && !platform_get_drvdata(pdev)) {
		platform_device_unregister(pdev);
		return ERR_PTR(-ENODEV);
	}

	return pdev;
}

static int __init sim_init(void)
{
	int ret;

	ret = platform_driver_register(&sim_platform_driver);
	if (ret)
		return ret;

	ret = sim_configfs_register();
	if (ret)
		platform_driver_unregister(&sim_platform_driver);

	return ret;
}
module_init(sim_init);

static void __exit sim_exit(void)
{
	sim_configfs_unregister();
	platform_driver_unregister(&sim_platform_driver);
}
module_exit(sim_exit);

MODULE_DESCRIPTION("Simulated GPU for DRM telemetry");
MODULE_LICENSE("Dual MIT/GPL");
