// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Tracks each GPU from the creation of its device node until its removal. */

#include <linux/cleanup.h>
#include <linux/platform_device.h>
#include <linux/slab.h>

#include <drm/drm_drv.h>
#include <drm/drm_print.h>

#include "gpu.h"

/* Protects changes to the gpus list, and starting, scanning or stopping a GPU's sources. */
static DEFINE_MUTEX(gpus_lock);

/*
 * Never fails in a callback from the telemetry core: a GPU stays in the list
 * for as long as the core can make such calls for it.
 */
static struct gpu *gpu_of(const struct drm_device *drm)
{
	struct gpu *gpu;

	guard(rcu)();
	for_each_gpu(gpu)
		if (gpu->drm == drm)
			return gpu;

	return NULL;
}

static int gpu_get_load(struct drm_device *drm, struct drm_telemetry_load *load)
{
	struct gpu *gpu = gpu_of(drm);

	if (gpu->row->load == LOAD_PMU)
		pmu_read(gpu, load);
	else
		jobs_read(gpu, load);
	unseen_check(gpu);

	return 0;
}

static int gpu_get_regions(struct drm_device *drm, struct drm_telemetry_regions *regions)
{
	memory_read(gpu_of(drm), regions);

	return 0;
}

static bool is_core_of_another(const struct gpu *gpu, const struct device *dev)
{
	const struct gpu *other;

	list_for_each_entry(other, &gpus, node)
		if (other != gpu && other->cores[0] == dev)
			return true;

	return false;
}

/* Fill @cores with the GPU's cores, taking a reference on each. @cores must start all NULL. */
static void find_cores(struct gpu *gpu, struct device **cores)
{
	struct device_driver *driver;
	struct device *dev = NULL;
	unsigned int i;

	if (!gpu->row->core_driver) {
		cores[0] = get_device(gpu->drm->dev);
		return;
	}

	/*
	 * All devices bound to the core driver belong to a single DRM device.
	 * If another GPU already has them, this one gets none: a second msm DRM
	 * device is only a display controller.
	 */
	driver = driver_find(gpu->row->core_driver, &platform_bus_type);
	for (i = 0; driver && i < MAX_CORES; i++) {
		dev = driver_find_next_device(driver, dev);
		if (!dev)
			break;
		if (is_core_of_another(gpu, dev)) {
			put_device(dev);
			break;
		}
		cores[i] = dev;
	}
}

/*
 * Look for things that can appear after the device node: the GPU's cores, its
 * devfreq device, its runtime PM state and its first job. Make the GPU visible
 * to users once it has something to report.
 */
static void gpu_scan(struct gpu *gpu)
{
	struct device *cores[MAX_CORES] = {};
	const struct driver_row *row = gpu->row;
	bool has_source;
	unsigned int i;

	lockdep_assert_held(&gpus_lock);

	find_cores(gpu, cores);
	for (i = 0; i < MAX_CORES; i++)
		WRITE_ONCE(gpu->cores[i], cores[i]);

	power_scan(gpu, cores);
	has_source = cores[0] && clock_scan(gpu, cores[0]);
	for (i = 0; i < MAX_CORES; i++)
		put_device(cores[i]);

	has_source |= gpu->funcs.get_regions || gpu->pmu || READ_ONCE(gpu->saw_job) ||
		      (row->load == LOAD_SCHED && !row->needs_first_job);
	if (gpu->shown || !has_source)
		return;

	gpu->shown = true;
#ifdef CONFIG_DRM_ACCEL
	drm_telemetry_add(gpu->tel, gpu->drm->accel);
#else
	drm_telemetry_add(gpu->tel, NULL);
#endif
}

void gpus_rescan(void)
{
	struct gpu *gpu;

	guard(mutex)(&gpus_lock);
	list_for_each_entry(gpu, &gpus, node)
		gpu_scan(gpu);
}

static void gpus_rescan_work(struct work_struct *work)
{
	gpus_rescan();
}

static DECLARE_WORK(rescan_work, gpus_rescan_work);

/* Schedule gpus_rescan(). May be called from any context. */
void gpus_rescan_soon(void)
{
	queue_work(drm_telemetry_wq, &rescan_work);
}

static int gpu_start(struct gpu *gpu)
{
	int ret;

	gpu->funcs.get_load = gpu->row->load ? gpu_get_load : NULL;
	gpu->funcs.get_regions = memory_start(gpu) ? gpu_get_regions : NULL;
	gpu->funcs.busy_source = gpu->row->busy_source;
	spin_lock_init(&gpu->lock);
	gpu->awake_cores = GENMASK(MAX_CORES - 1, 0);

	gpu->tel = drm_telemetry_create(gpu->drm, &gpu->funcs);
	if (IS_ERR(gpu->tel))
		return PTR_ERR(gpu->tel);
	gpu->tel->window.still_asleep = true;

	ret = engines_start(gpu);
	if (ret) {
		drm_telemetry_put(gpu->tel);
		return ret;
	}

	if (gpu->row->load == LOAD_PMU)
		pmu_start(gpu);
	unseen_start(gpu);

	return 0;
}

/* Start tracking @drm. Takes its own reference, which gpu_detach() drops. */
void gpu_attach(struct drm_device *drm)
{
	const struct driver_row *row = table_find(drm->driver->name);
	struct gpu *gpu;
	int ret = -ENOMEM;

	if (row->alias_prefix && strstarts(dev_name(drm->dev), row->alias_prefix))
		return;

	guard(mutex)(&gpus_lock);

	gpu = kzalloc(sizeof(*gpu), GFP_KERNEL);
	if (gpu) {
		gpu->drm = drm;
		gpu->row = row;
		ret = gpu_start(gpu);
	}
	if (ret) {
		drm_warn(drm, "telemetry: cannot follow this device: %d\n", ret);
		kfree(gpu);
		return;
	}

	drm_dev_get(drm);
	list_add_tail_rcu(&gpu->node, &gpus);
	gpu_scan(gpu);
}

static void gpu_stop(struct gpu *gpu)
{
	drm_telemetry_remove(gpu->tel);

	/* After the grace period no tracepoint probe can find this GPU and add a job. */
	list_del_rcu(&gpu->node);
	synchronize_rcu();

	clock_stop(gpu);
	pmu_stop(gpu);
	unseen_stop(gpu);
	jobs_stop(gpu);
	drm_telemetry_put(gpu->tel);
}

/*
 * Find a GPU whose DRM device is @drm or whose parent device is @parent, stop
 * it and remove it from the list. Returns the GPU, or NULL if none matches.
 */
static struct gpu *gpu_take(struct device *parent, struct drm_device *drm)
{
	struct gpu *gpu;

	guard(mutex)(&gpus_lock);
	list_for_each_entry(gpu, &gpus, node) {
		if (gpu->drm == drm || gpu->drm->dev == parent) {
			gpu_stop(gpu);
			return gpu;
		}
	}

	return NULL;
}

/* Stop tracking @drm, or all DRM devices of @parent. Pass NULL for the other argument. */
void gpu_detach(struct device *parent, struct drm_device *drm)
{
	struct gpu *gpu;

	/* Drop the reference outside gpus_lock: the last put runs the driver's release code. */
	while ((gpu = gpu_take(parent, drm))) {
		drm_dev_put(gpu->drm);
		kfree(gpu);
	}
}

/*
 * Called before the driver of @parent is unbound. i915 unregisters its PMU
 * before its device node, and our perf events must be released while the PMU
 * still exists. So detach such a GPU now, without waiting for the node to go.
 */
void gpu_unbinding(struct device *parent)
{
	struct drm_device *drm = NULL;
	struct gpu *gpu;

	scoped_guard(mutex, &gpus_lock)
		list_for_each_entry(gpu, &gpus, node)
			if (gpu->pmu && gpu->drm->dev == parent)
				drm = gpu->drm;

	if (drm)
		gpu_detach(NULL, drm);
}

/* Call this after the tracepoint probes are removed and all GPUs are detached. */
void gpus_exit(void)
{
	cancel_work_sync(&rescan_work);
	WARN_ON(!list_empty(&gpus));
}
