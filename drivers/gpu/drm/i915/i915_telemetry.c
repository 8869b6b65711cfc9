// SPDX-License-Identifier: MIT
/* Reports load, clock and memory use. See Documentation/gpu/drm-telemetry.rst. */

#include <linux/units.h>

#include "gt/intel_engine.h"
#include "gt/intel_gt.h"
#include "gt/intel_gt_pm.h"
#include "gt/intel_rps.h"
#include "gt/uc/intel_guc_submission.h"

#include "i915_drv.h"
#include "i915_telemetry.h"
#include "intel_memory_region.h"

/* The names that fdinfo gives the engine classes */
static const char * const engine_names[I915_LAST_UABI_ENGINE_CLASS + 1] = {
	[I915_ENGINE_CLASS_RENDER] = "render",
	[I915_ENGINE_CLASS_COPY] = "copy",
	[I915_ENGINE_CLASS_VIDEO] = "video",
	[I915_ENGINE_CLASS_VIDEO_ENHANCE] = "video-enhance",
	[I915_ENGINE_CLASS_COMPUTE] = "compute",
};

/*
 * Report busy time for each engine class, but none for the whole device:
 * engines run in parallel, and nothing records by how much their busy times
 * overlap.
 */
static void add_engines(struct drm_i915_private *i915, struct drm_telemetry_load *load)
{
	u64 busy_ns[ARRAY_SIZE(engine_names)] = {};
	u32 capacity[ARRAY_SIZE(engine_names)] = {};
	struct intel_engine_cs *engine;
	struct intel_gt *gt;
	unsigned int i;
	ktime_t unused;

	for_each_gt(gt, i915, i)
		intel_guc_busyness_flush(gt);

	for_each_uabi_engine(engine, i915) {
		if (!intel_engine_supports_stats(engine))
			continue;

		busy_ns[engine->uabi_class] +=
			ktime_to_ns(intel_engine_get_busy_time(engine, &unused));
		capacity[engine->uabi_class]++;

		/* With execlists, the driver measures busy time, not the firmware. */
		if (!intel_engine_uses_guc(engine))
			load->busy_source = DRM_TELEMETRY_BUSY_SOURCE_JOBS;
	}

	for (i = 0; i < ARRAY_SIZE(engine_names); i++)
		if (capacity[i])
			drm_telemetry_add_engine(load, engine_names[i], capacity[i], busy_ns[i]);
}

/* Before gen6 the RPS values are not frequencies. */
static bool has_clock(struct drm_i915_private *i915)
{
	return GRAPHICS_VER(i915) >= 6;
}

/* Return the GT's actual frequency, or 0 while it is parked or in RC6. */
static u32 actual_mhz(struct intel_gt *gt)
{
	struct intel_rps *rps = &gt->rps;
	intel_wakeref_t wakeref;
	u32 mhz;

	wakeref = intel_gt_pm_get_if_awake(gt);
	if (!wakeref)
		return 0;

	if (IS_VALLEYVIEW(gt->i915) || IS_CHERRYVIEW(gt->i915)) {
		/*
		 * The actual frequency has to be read from the Punit, and get_load()
		 * must not wait for firmware. Report the requested frequency
		 * instead.
		 */
		mhz = intel_gpu_freq(rps, READ_ONCE(rps->cur_freq));
	} else {
		/*
		 * Take the uncore lock: gen7 can hang if registers in the same
		 * cacheline are accessed concurrently.
		 */
		spin_lock_irq(&gt->uncore->lock);
		mhz = intel_rps_read_actual_frequency_fw(rps);
		spin_unlock_irq(&gt->uncore->lock);
	}

	intel_gt_pm_put_async(gt, wakeref);

	return mhz;
}

static int i915_telemetry_get_load(struct drm_device *dev, struct drm_telemetry_load *load)
{
	struct drm_i915_private *i915 = to_i915(dev);
	struct intel_gt *gt = to_gt(i915);

	add_engines(i915, load);

	if (has_clock(i915)) {
		load->freq_hz = mul_u32_u32(actual_mhz(gt), HZ_PER_MHZ);
		load->freq_limit_hz = mul_u32_u32(intel_rps_get_max_frequency(&gt->rps),
						  HZ_PER_MHZ);
	}

	return 0;
}

static int i915_telemetry_get_regions(struct drm_device *dev,
				      struct drm_telemetry_regions *regions)
{
	struct drm_i915_private *i915 = to_i915(dev);
	struct intel_memory_region *mr;
	u64 avail, visible_avail;
	int id;

	for_each_memory_region(mr, i915, id) {
		if (mr->type == INTEL_MEMORY_SYSTEM) {
			/*
			 * The shrinker's total is the only running count of system memory
			 * use. It leaves out objects that stay pinned for a long time.
			 */
			drm_telemetry_add_region(regions, mr->uabi_name,
						 READ_ONCE(i915->mm.shrink_memory), mr->total);
		} else if (mr->type == INTEL_MEMORY_LOCAL) {
			/*
			 * Only readers with CAP_PERFMON get this region, because
			 * DRM_I915_QUERY_MEMORY_REGIONS also hides its use from others.
			 */
			intel_memory_region_avail(mr, &avail, &visible_avail);
			drm_telemetry_add_privileged_region(regions, mr->uabi_name,
							    mr->total - avail, mr->total);
		}
	}

	return 0;
}

/* Most hangs are handled by resetting one engine, so count engine resets and full resets. */
static u64 i915_telemetry_get_resets(struct drm_device *dev)
{
	struct i915_gpu_error *error = &to_i915(dev)->gpu_error;
	u64 resets = i915_reset_count(error);
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(error->reset_engine_count); i++)
		resets += (u32)atomic_read(&error->reset_engine_count[i]);

	return resets;
}

const struct drm_telemetry_funcs i915_telemetry_funcs = {
	.get_load = i915_telemetry_get_load,
	.get_regions = i915_telemetry_get_regions,
	.get_resets = i915_telemetry_get_resets,
	.busy_source = DRM_TELEMETRY_BUSY_SOURCE_COUNTER,
	.freq_sampled = true,
};

/* Call this after RPS or SLPC has read the frequency fuses, and before drm_dev_register(). */
void i915_telemetry_init(struct drm_i915_private *i915)
{
	struct intel_rps *rps = &to_gt(i915)->rps;

	if (!has_clock(i915))
		return;

	drm_telemetry_set_freq_range(&i915->drm,
				     mul_u32_u32(intel_rps_get_rpn_frequency(rps), HZ_PER_MHZ),
				     mul_u32_u32(intel_rps_get_rp0_frequency(rps), HZ_PER_MHZ));
}
