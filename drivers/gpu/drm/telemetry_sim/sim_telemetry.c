// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The telemetry callbacks, with fault injection. */

#include <linux/delay.h>
#include <linux/pm_runtime.h>

#include <drm/drm_print.h>
#include <drm/drm_telemetry_gem.h>

#include "sim_drv.h"

#define SLOW_CALLBACK_MS 200

static int sim_inject_fault(struct sim_device *sim, enum sim_fault failure)
{
	/* This can race with a write in configfs. Either the old or the new value is fine. */
	enum sim_fault fault = data_race(sim->config.fault);

	if (fault == SIM_FAULT_SLOW)
		msleep(SLOW_CALLBACK_MS);

	return fault == failure ? -EIO : 0;
}

static u64 sim_counter(struct sim_device *sim, unsigned int queue, u64 now_ns)
{
	u64 busy_ns = sim->config.lumpy ? sim_work_finished(sim, queue, now_ns) :
					  sim_work_busy(sim, queue, now_ns);

	if (sim->readings % 2)
		busy_ns -= sim->config.jitter_ns;

	/* Start at 2^62, so that a negative skew_ns cannot make the counter underflow. */
	return BIT_ULL(62) + busy_ns + sim->config.skew_ns;
}

static int sim_get_load(struct drm_device *drm, struct drm_telemetry_load *load)
{
	struct sim_device *sim = to_sim(drm);
	int ret = sim_inject_fault(sim, SIM_FAULT_LOAD);
	unsigned int i, n;

	spin_lock(&sim->lock);

	load->busy_source = sim->config.busy_source;
	if (sim->config.source != SIM_SOURCE_NONE)
		load->busy_ns = sim_counter(sim, SIM_DEVICE_QUEUE, load->now_ns);

	for (i = 0; i < SIM_MAX_ENTRIES; i++) {
		const struct sim_engine *e = &sim->config.engines[i];

		if (!e->name[0] || e->hidden)
			continue;

		for (n = 0; n <= (sim->config.fault == SIM_FAULT_DUPLICATE); n++)
			drm_telemetry_add_engine(load, e->name, e->capacity,
						 sim_counter(sim, i, load->now_ns));
	}

	sim->readings++;
	spin_unlock(&sim->lock);

	return ret;
}

static void sim_add_region(struct drm_telemetry_regions *regions, const struct sim_region *r)
{
	if (r->privileged)
		drm_telemetry_add_privileged_region(regions, r->name, r->used_bytes,
						    r->total_bytes);
	else
		drm_telemetry_add_region(regions, r->name, r->used_bytes, r->total_bytes);
}

static int sim_get_regions(struct drm_device *drm, struct drm_telemetry_regions *regions)
{
	struct sim_device *sim = to_sim(drm);
	int ret = sim_inject_fault(sim, SIM_FAULT_REGIONS);
	bool any = false;
	unsigned int i, n;

	spin_lock(&sim->lock);

	for (i = 0; i < SIM_MAX_ENTRIES; i++) {
		const struct sim_region *r = &sim->config.regions[i];

		for (n = 0; r->name[0] && n <= (sim->config.fault == SIM_FAULT_DUPLICATE); n++) {
			sim_add_region(regions, r);
			any = true;
		}
	}

	if (!any)
		drm_telemetry_gem_regions(drm, regions);
	spin_unlock(&sim->lock);

	return ret;
}

static u64 sim_get_resets(struct drm_device *drm)
{
	struct sim_device *sim = to_sim(drm);
	s64 resets;

	spin_lock(&sim->lock);
	resets = sim->config.resets;
	spin_unlock(&sim->lock);

	return resets < 0 ? DRM_TELEMETRY_UNKNOWN : resets;
}

static int sim_get_gauge(struct drm_device *drm, struct drm_telemetry_gauge *gauge)
{
	struct sim_device *sim = to_sim(drm);

	/* The core must not call this while suspended: real firmware would not answer. */
	drm_WARN_ON(drm, pm_runtime_status_suspended(drm->dev));

	spin_lock(&sim->lock);
	gauge->busy_percent = sim->config.gauge;
	gauge->freq_hz = sim->freq_hz;
	spin_unlock(&sim->lock);

	return 0;
}

static const struct drm_telemetry_funcs sim_telemetry = {
	.get_load = sim_get_load,
	.get_regions = sim_get_regions,
	.get_resets = sim_get_resets,
};

static const struct drm_telemetry_funcs sim_telemetry_with_gauge = {
	.get_load = sim_get_load,
	.get_regions = sim_get_regions,
	.get_resets = sim_get_resets,
	.get_gauge = sim_get_gauge,
};

void sim_driver_complete(struct drm_driver *driver, const struct sim_config *config)
{
	driver->telemetry = config->gauge < 0 ? &sim_telemetry : &sim_telemetry_with_gauge;
}

/*
 * Keep the simulator's late drm_dev_unregister() from reaching the telemetry core.
 * The core must detect by itself that a registered device has been released.
 */
void sim_hide_from_core(struct drm_device *drm)
{
	drm->telemetry = NULL;
}
