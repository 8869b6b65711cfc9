// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * i915's engines, from its perf events. An engine's "busy" event counts nanoseconds,
 * and reading it wakes nothing. The frequency events would start i915's sampling timer,
 * and are left alone; before Broadwell the busy events start it too. While the events
 * are open, i915.ko cannot be unloaded.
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

/* The most that a class has: I915_MAX_BCS. Fuses can leave gaps. */
#define MAX_INSTANCES	9

/* As in fdinfo */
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

/* A PMU's type is dynamic. It is found through the PMU's device, in /sys/devices. */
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

/* A discrete card's PMU is named for its bus id. The integrated GPU's is just "i915". */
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

/* Older kernels take the events on one CPU only, and refuse the others with EINVAL. */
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

/* The engines overlap, so the device gets no figure of its own. */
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
