// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* A GPU without hardware. See Documentation/gpu/drm-telemetry-sim.rst. */

#include <linux/delay.h>
#include <linux/dma-mapping.h>
#include <linux/module.h>
#include <linux/platform_device.h>

#include <drm/drm_gem_shmem_helper.h>
#include <drm/drm_telemetry_gem.h>

#include "sim_drv.h"

#define DRIVER_NAME	"drm_telemetry_sim"
#define SLOW_CALLBACK_MS 200

static int sim_inject_fault(struct sim_device *sim, enum sim_fault failure)
{
	/* configfs may be changing it, and either value will do. */
	enum sim_fault fault = data_race(sim->config.fault);

	if (fault == SIM_FAULT_SLOW)
		msleep(SLOW_CALLBACK_MS);

	return fault == failure ? -EIO : 0;
}

static u64 sim_counter(const struct sim_device *sim, unsigned int queue, u64 now_ns)
{
	/* Far enough from 0 that no skew takes it below. */
	return BIT_ULL(62) + sim_queue_busy(&sim->queues[queue], now_ns) + sim->config.skew_ns;
}

static int sim_get_load(struct drm_device *drm, struct drm_telemetry_load *load)
{
	struct sim_device *sim = to_sim(drm);
	int ret = sim_inject_fault(sim, SIM_FAULT_LOAD);
	unsigned int i, n;

	spin_lock(&sim->lock);

	if (sim->config.source != SIM_SOURCE_NONE)
		load->busy_ns = sim_counter(sim, SIM_DEVICE_QUEUE, load->now_ns);

	for (i = 0; i < SIM_MAX_ENTRIES; i++) {
		const struct sim_entry *e = &sim->config.engines[i];

		for (n = 0; e->name[0] && n <= (sim->config.fault == SIM_FAULT_DUPLICATE); n++)
			drm_telemetry_add_engine(load, e->name, e->capacity,
						 sim_counter(sim, i, load->now_ns));
	}
	spin_unlock(&sim->lock);

	return ret;
}

static int sim_get_regions(struct drm_device *drm, struct drm_telemetry_regions *regions)
{
	struct sim_device *sim = to_sim(drm);
	int ret = sim_inject_fault(sim, SIM_FAULT_REGIONS);
	bool any = false;
	unsigned int i, n;

	spin_lock(&sim->lock);

	for (i = 0; i < SIM_MAX_ENTRIES; i++) {
		const struct sim_entry *r = &sim->config.regions[i];

		for (n = 0; r->name[0] && n <= (sim->config.fault == SIM_FAULT_DUPLICATE); n++) {
			drm_telemetry_add_region(regions, r->name, r->used_bytes, r->total_bytes);
			any = true;
		}
	}

	if (!any)
		drm_telemetry_gem_regions(drm, regions);
	spin_unlock(&sim->lock);

	return ret;
}

static const struct drm_telemetry_funcs sim_telemetry = {
	.get_load = sim_get_load,
	.get_regions = sim_get_regions,
};

#define SIM_DRIVER(features) {				\
	.driver_features = DRIVER_GEM | (features),	\
	.name = DRIVER_NAME,				\
	.desc = "Simulated GPU",			\
	.major = 1,					\
	.fops = &sim_fops,				\
	.postclose = sim_client_close,			\
	.show_fdinfo = sim_client_show,			\
	.telemetry = &sim_telemetry,			\
	DRM_GEM_SHMEM_DRIVER_OPS,			\
}

static const struct drm_driver sim_gpu_driver = SIM_DRIVER(DRIVER_RENDER);
static const struct drm_driver sim_accel_driver = SIM_DRIVER(DRIVER_COMPUTE_ACCEL);

/* Restart the queues whose jobs have changed, and leave the others running. */
static void sim_update_queues(struct sim_device *sim)
{
	u64 period_ns = sim->config.period_us * NSEC_PER_USEC;
	u64 now_ns = ktime_get_ns();
	unsigned int i;

	lockdep_assert_held(&sim->lock);

	for (i = 0; i < SIM_QUEUES; i++) {
		struct sim_queue *q = &sim->queues[i];
		u64 job_ns = sim_job_ns(sim);
		u32 capacity = 1;

		if (i != SIM_DEVICE_QUEUE) {
			job_ns = sim->config.engines[i].job_us * NSEC_PER_USEC;
			capacity = sim->config.engines[i].capacity;
		}

		if (q->period_ns != period_ns || q->job_ns != job_ns)
			sim_queue_restart(q, now_ns, period_ns, job_ns, capacity);
	}
}

static void sim_update_entries(struct sim_entry *entries, const struct sim_entry *from)
{
	unsigned int i;

	/* configfs cannot refuse an rmdir, and the core still uses the name. */
	for (i = 0; i < SIM_MAX_ENTRIES; i++) {
		if (from[i].name[0]) {
			entries[i].used_bytes = from[i].used_bytes;
			entries[i].total_bytes = from[i].total_bytes;
		}
	}
}

void sim_reconfigure(struct platform_device *pdev, const struct sim_config *config)
{
	struct sim_device *sim = platform_get_drvdata(pdev);

	spin_lock(&sim->lock);
	sim->config.fault = config->fault;
	sim->config.fdinfo = config->fdinfo;
	sim->config.job_us = config->job_us;
	sim->config.job_cycles = config->job_cycles;
	sim->config.period_us = config->period_us;
	sim->config.autosuspend_ms = config->autosuspend_ms;
	sim->config.skew_ns = config->skew_ns;
	sim_update_entries(sim->config.engines, config->engines);
	sim_update_entries(sim->config.regions, config->regions);
	sim_update_queues(sim);
	spin_unlock(&sim->lock);

	sim_power_update(sim);
}

static int sim_probe(struct platform_device *pdev)
{
	const struct sim_config *config = dev_get_platdata(&pdev->dev);
	struct sim_device *sim;
	int ret;

	sim = devm_drm_dev_alloc(&pdev->dev, config->accel ? &sim_accel_driver : &sim_gpu_driver,
				 struct sim_device, drm);
	if (IS_ERR(sim))
		return PTR_ERR(sim);

	spin_lock_init(&sim->lock);
	sim->config = *config;
	sim->profiling = true;
	platform_set_drvdata(pdev, sim);

	/* Each device can pose as a different driver. */
	sim->driver = *sim->drm.driver;
	sim->driver.name = sim->config.driver_name;
	sim->drm.driver = &sim->driver;

	ret = sim_clock_init(sim);
	if (ret)
		return ret;

	spin_lock(&sim->lock);
	sim_update_queues(sim);
	spin_unlock(&sim->lock);

	ret = sim_power_init(sim);
	if (ret)
		return ret;

	if (config->fault == SIM_FAULT_PROBE)
		return -ENODEV;

	return drm_dev_register(&sim->drm, 0);
}

static void sim_remove(struct platform_device *pdev)
{
	struct sim_device *sim = platform_get_drvdata(pdev);

	drm_dev_unplug(&sim->drm);
}

static struct platform_driver sim_platform_driver = {
	.probe = sim_probe,
	.remove = sim_remove,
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
