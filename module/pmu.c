// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Reads the busy time of i915's engines from its perf PMU. Each engine has a
 * "busy" event that counts nanoseconds, and reading it does not wake the GPU.
 *
 * We do not open the frequency events, because they would start i915's sampling
 * timer. Before Broadwell, the busy events start that timer too. i915.ko cannot
 * be unloaded while our events are open.
 */

#include <linux/cleanup.h>
#include <linux/pci.h>
#include <linux/perf_event.h>
#include <linux/platform_device.h>
#include <linux/slab.h>
#include <linux/string_helpers.h>
#include <uapi/drm/i915_drm.h>

#include <drm/drm_print.h>

#include "gpu.h"

/*
 * The most engines that one class can have (I915_MAX_BCS). Engines can be fused
 * off, so the instance numbers in use may have gaps.
 */
#define MAX_INSTANCES	9

/* The names that fdinfo gives the engine classes */
static const char *const class_names[] = {
	[I915_ENGINE_CLASS_RENDER] = "render",
	[I915_ENGINE_CLASS_COPY] = "copy",
	[I915_ENGINE_CLASS_VIDEO] = "video",
	[I915_ENGINE_CLASS_VIDEO_ENHANCE] = "video-enhance",
	[I915_ENGINE_CLASS_COMPUTE] = "compute",
};

struct pmu_engines {
	unsigned int counts[ARRAY_SIZE(class_names)];
	struct perf_event *events[ARRAY_SIZE(class_names)][MAX_INSTANCES];
};

/*
 * Return the perf type number of the PMU called @name. The number is assigned
 * when the PMU registers, so look it up through the PMU's device in
 * /sys/devices.
 */
static int find_type(const char *name)
{
	struct kobject *kobj = kset_find_obj(platform_bus.kobj.kset, name);
	struct device *dev;
	int type = -ENOENT;

	if (!kobj)
		return type;

	dev = kobj_to_dev(kobj);
	if (dev->bus && !strcmp(dev->bus->name, "event_source"))
		type = ((const struct pmu *)dev_get_drvdata(dev))->type;
	kobject_put(kobj);

	return type;
}

/* A discrete card's PMU is called "i915_<bus id>", and the integrated GPU's just "i915". */
static int find_own_type(struct device *parent)
{
	char name[64];
	int type;

	snprintf(name, sizeof(name), "i915_%s", dev_name(parent));
	strreplace(name, ':', '_');
	type = find_type(name);

	if (type < 0 && (!dev_is_pci(parent) || pci_is_root_bus(to_pci_dev(parent)->bus)))
		type = find_type("i915");

	return type;
}

/*
 * Older kernels accept i915's events on one CPU only, and return -EINVAL for
 * the others. So try each CPU in turn.
 */
static struct perf_event *open_event(int type, u64 config)
{
	struct perf_event_attr attr = { .type = type, .size = sizeof(attr), .config = config };
	struct perf_event *event = ERR_PTR(-EINVAL);
	int cpu;

	for_each_online_cpu(cpu) {
		event = perf_event_create_kernel_counter(&attr, cpu, NULL, NULL, NULL);
		if (event != ERR_PTR(-EINVAL))
			break;
	}

	return event;
}

void pmu_start(struct gpu *gpu)
{
	struct pmu_engines *pmu __free(kfree) = kzalloc(sizeof(*pmu), GFP_KERNEL);
	int type = find_own_type(gpu->drm->dev);
	unsigned int class, instance;
	bool any = false;

	for (class = 0; pmu && type >= 0 && class < ARRAY_SIZE(class_names); class++) {
		for (instance = 0; instance < MAX_INSTANCES; instance++) {
			struct perf_event *event;

			event = open_event(type, I915_PMU_ENGINE_BUSY(class, instance));
			if (!IS_ERR(event)) {
				pmu->events[class][pmu->counts[class]++] = event;
				any = true;
			}
		}
	}

	if (any)
		gpu->pmu = no_free_ptr(pmu);
	else
		drm_info(gpu->drm, "telemetry: no load, as the PMU gives no engines\n");
}

void pmu_stop(struct gpu *gpu)
{
	unsigned int class, i;

	for (class = 0; gpu->pmu && class < ARRAY_SIZE(class_names); class++)
		for (i = 0; i < gpu->pmu->counts[class]; i++)
			perf_event_release_kernel(gpu->pmu->events[class][i]);

	kfree(gpu->pmu);
	gpu->pmu = NULL;
}

/*
 * Report busy time for each engine class, but none for the whole device:
 * engines run in parallel, and the PMU does not say by how much their busy
 * times overlap.
 */
void pmu_read(struct gpu *gpu, struct drm_telemetry_load *load)
{
	unsigned int class, i;

	for (class = 0; gpu->pmu && class < ARRAY_SIZE(class_names); class++) {
		u64 busy_ns = 0, enabled, running;

		for (i = 0; i < gpu->pmu->counts[class]; i++)
			busy_ns += perf_event_read_value(gpu->pmu->events[class][i], &enabled,
							 &running);
		if (i)
			drm_telemetry_add_engine(load, class_names[class], i, busy_ns);
	}
}
