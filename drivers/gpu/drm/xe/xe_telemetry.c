// SPDX-License-Identifier: MIT
/* Reports load, clock and memory use. See Documentation/gpu/drm-telemetry.rst. */

#include "xe_telemetry.h"

#include <linux/pm_runtime.h>
#include <linux/units.h>

#include <drm/drm_telemetry_ttm.h>
#include <drm/gpu_scheduler.h>

#include "xe_bo.h"
#include "xe_device.h"
#include "xe_exec_queue.h"
#include "xe_gt_types.h"
#include "xe_guc_pc.h"
#include "xe_hw_engine.h"

/* Count the engines of @class that userspace can submit to, as fdinfo does. */
static u32 class_capacity(struct xe_device *xe, enum xe_engine_class class)
{
	struct xe_gt *gt;
	u32 capacity = 0;
	u8 id;

	for_each_gt(gt, xe, id)
		capacity += gt->user_engines.instances_per_class[class];

	return capacity;
}

/*
 * Return the GuC PC of the first GT, whose clock is reported as the device's.
 * Returns NULL if there is no clock to read, as on a VF.
 */
static struct xe_guc_pc *main_pc(struct xe_device *xe)
{
	struct xe_gt *gt;
	u8 id;

	if (xe->info.skip_guc_pc)
		return NULL;

	for_each_gt(gt, xe, id)
		return &gt->uc.guc.pc;

	return NULL;
}

/* Return the actual frequency, or 0 while the GT is in C6 or the device is not in use. */
static u32 actual_mhz(struct xe_device *xe, struct xe_guc_pc *pc)
{
	u32 mhz;

	if (xe_device_wedged(xe))
		return 0;

	/*
	 * Do not use the xe_pm_runtime_*() helpers here. Their put restarts the
	 * autosuspend delay, so a device that is being monitored would never
	 * suspend.
	 */
	if (IS_ENABLED(CONFIG_PM) && pm_runtime_get_if_in_use(xe->drm.dev) <= 0)
		return 0;

	mhz = xe_guc_pc_get_act_freq(pc);
	pm_runtime_put(xe->drm.dev);

	return mhz;
}

static int xe_telemetry_get_load(struct drm_device *dev, struct drm_telemetry_load *load)
{
	struct xe_device *xe = to_xe_device(dev);
	struct xe_guc_pc *pc = main_pc(xe);

	if (pc) {
		/* Avoid xe_guc_pc_get_max_freq(), which would wait for the GuC. */
		u32 limit_mhz = READ_ONCE(pc->user_requested_max) ?: xe_guc_pc_get_rp0_freq(pc);

		load->freq_hz = mul_u32_u32(actual_mhz(xe, pc), HZ_PER_MHZ);
		load->freq_limit_hz = mul_u32_u32(limit_mhz, HZ_PER_MHZ);
	}

	return drm_telemetry_busy_load(dev, load);
}

static int xe_telemetry_get_regions(struct drm_device *dev, struct drm_telemetry_regions *regions)
{
	static const struct {
		u32 mem_type;
		u32 size_unit;
	} managers[] = {
		{ XE_PL_VRAM0, 1 },
		{ XE_PL_VRAM1, 1 },
		{ XE_PL_TT, PAGE_SIZE },
		{ XE_PL_STOLEN, PAGE_SIZE },
	};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(managers); i++)
		drm_telemetry_add_ttm_region(regions, xe_mem_type_to_name[managers[i].mem_type],
					     &to_xe_device(dev)->ttm, managers[i].mem_type,
					     managers[i].size_unit);

	return 0;
}

const struct drm_telemetry_funcs xe_telemetry_funcs = {
	.get_load = xe_telemetry_get_load,
	.get_regions = xe_telemetry_get_regions,
	.busy_source = DRM_TELEMETRY_BUSY_SOURCE_QUEUED,
	.freq_sampled = true,
};

/**
 * xe_telemetry_add_queue() - Count an exec queue's jobs as load
 * @q: The exec queue. Its scheduler must be set up, and must have no job yet.
 *
 * Kernel queues and VM bind queues count for the whole device only, not for an
 * engine. They may run on a reserved engine, and some of them are created
 * before xe_telemetry_init() declares the engines.
 */
void xe_telemetry_add_queue(struct xe_exec_queue *q)
{
	struct xe_device *xe = gt_to_xe(q->gt);
	const char *name = NULL;

	if (!(q->flags & (EXEC_QUEUE_FLAG_KERNEL | EXEC_QUEUE_FLAG_VM)))
		name = xe_hw_engine_class_to_str(q->class);

	drm_sched_set_engine(q->entity->rq->sched, &xe->drm, name, class_capacity(xe, q->class));
}

/**
 * xe_telemetry_init() - Declare the engines and the range of the clock
 * @xe: The device, with its GTs initialized and not yet registered
 *
 * Return: 0 on success, negative error code on failure.
 */
int xe_telemetry_init(struct xe_device *xe)
{
	struct xe_guc_pc *pc = main_pc(xe);
	enum xe_engine_class class;

	for (class = 0; class < XE_ENGINE_CLASS_MAX; class++) {
		u32 capacity = class_capacity(xe, class);
		struct drm_telemetry_engine *engine;

		if (!capacity)
			continue;

		engine = drm_telemetry_engine_get(&xe->drm, xe_hw_engine_class_to_str(class),
						  capacity);
		if (IS_ERR(engine))
			return PTR_ERR(engine);
	}

	if (pc)
		drm_telemetry_set_freq_range(&xe->drm,
					     mul_u32_u32(xe_guc_pc_get_rpn_freq(pc), HZ_PER_MHZ),
					     mul_u32_u32(xe_guc_pc_get_rp0_freq(pc), HZ_PER_MHZ));

	return 0;
}
