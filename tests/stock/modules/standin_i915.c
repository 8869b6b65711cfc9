// SPDX-License-Identifier: GPL-2.0-only
/*
 * A DRM device named i915, with a PMU that behaves like i915_pmu.c: it uses the uAPI's
 * event numbers, and accepts events on one CPU only. The PMU is registered before the DRM
 * device, and is also unregistered before it.
 */

#include <linux/perf_event.h>
#include <uapi/drm/i915_drm.h>

#include "standin.h"

static bool discrete;
module_param(discrete, bool, 0444);
MODULE_PARM_DESC(discrete, "Name the PMU for the bus id");

/* The fraction of the time for which each engine is busy, in quarters */
static const struct {
	u64 config;
	unsigned int quarters;
} engines[] = {
	{ I915_PMU_ENGINE_BUSY(I915_ENGINE_CLASS_RENDER, 0), 2 },
	{ I915_PMU_ENGINE_BUSY(I915_ENGINE_CLASS_COPY, 0), 0 },
	{ I915_PMU_ENGINE_BUSY(I915_ENGINE_CLASS_VIDEO, 0), 1 },
	{ I915_PMU_ENGINE_BUSY(I915_ENGINE_CLASS_VIDEO, 2), 2 },
	{ I915_PMU_ENGINE_BUSY(I915_ENGINE_CLASS_VIDEO_ENHANCE, 0), 1 },
};

static atomic_t open_events;

static int find_engine(const struct perf_event *event)
{
	int i;

	for (i = 0; i < ARRAY_SIZE(engines); i++)
		if (engines[i].config == event->attr.config)
			return i;

	return -ENODEV;
}

static void event_destroy(struct perf_event *event)
{
	atomic_dec(&open_events);
}

static int event_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (event->attr.sample_period || event->cpu != cpumask_last(cpu_online_mask))
		return -EINVAL;
	if (find_engine(event) < 0)
		return -ENODEV;

	atomic_inc(&open_events);
	event->destroy = event_destroy;

	return 0;
}

static void event_read(struct perf_event *event)
{
	local64_set(&event->count, (ktime_get_ns() >> 2) * engines[find_engine(event)].quarters);
}

static void event_nothing(struct perf_event *event, int flags)
{
}

static int event_add(struct perf_event *event, int flags)
{
	return 0;
}

static void pmu_unregister(void *pmu)
{
	WARN(atomic_read(&open_events), "an event outlives its PMU");
	perf_pmu_unregister(pmu);
}

static int standin_probe(struct platform_device *pdev)
{
	struct pmu *pmu = devm_kzalloc(&pdev->dev, sizeof(*pmu), GFP_KERNEL);
	struct drm_device *drm = standin_alloc(pdev, "i915");
	int ret;

	if (!pmu || IS_ERR(drm))
		return -ENOMEM;

	pmu->module = THIS_MODULE;
	pmu->task_ctx_nr = perf_invalid_context;
	pmu->event_init = event_init;
	pmu->add = event_add;
	pmu->del = event_nothing;
	pmu->start = event_nothing;
	pmu->stop = event_nothing;
	pmu->read = event_read;

	ret = perf_pmu_register(pmu, discrete ? "i915_" KBUILD_MODNAME : "i915", -1);
	if (ret)
		return ret;

	ret = standin_register(drm);

	return devm_add_action_or_reset(&pdev->dev, pmu_unregister, pmu) ?: ret;
}

MODULE_DESCRIPTION("A stand-in for i915 and its PMU");
