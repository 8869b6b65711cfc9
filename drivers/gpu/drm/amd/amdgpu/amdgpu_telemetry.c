// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The load is normally measured by the rings' schedulers. KFD queues and user
 * queues bypass the schedulers, so while any such queue exists the load is read
 * from the SMU instead. The clock frequency is always read from the SMU.
 */

#include <linux/bitops.h>
#include <linux/units.h>

#include <drm/drm_telemetry_ttm.h>
#include <drm/gpu_scheduler.h>

#include "amdgpu.h"
#include "amdgpu_reset.h"
#include "amdgpu_telemetry.h"

#define AMDGPU_SCLK_UNIT_HZ	(10 * HZ_PER_KHZ)

/*
 * The engine names that fdinfo uses. UVD and VCE can share names with VCN,
 * because a chip that has VCN has neither of them.
 */
static const char *const amdgpu_engine_names[AMDGPU_HW_IP_NUM] = {
	[AMDGPU_RING_TYPE_GFX]		= "gfx",
	[AMDGPU_RING_TYPE_COMPUTE]	= "compute",
	[AMDGPU_RING_TYPE_SDMA]		= "dma",
	[AMDGPU_RING_TYPE_UVD]		= "dec",
	[AMDGPU_RING_TYPE_VCE]		= "enc",
	[AMDGPU_RING_TYPE_UVD_ENC]	= "enc_1",
	[AMDGPU_RING_TYPE_VCN_DEC]	= "dec",
	[AMDGPU_RING_TYPE_VCN_ENC]	= "enc",
	[AMDGPU_RING_TYPE_VCN_JPEG]	= "jpeg",
	[AMDGPU_RING_TYPE_VPE]		= "vpe",
};

/* The engines on which KFD queues and user queues can run work that no scheduler sees */
static const char *const amdgpu_unseen_engines[] = { "gfx", "compute", "dma", NULL };

/* Return how many jobs of @type can run at once, each on its own hardware block. */
static u32 amdgpu_engine_capacity(struct amdgpu_device *adev, enum amdgpu_ring_type type)
{
	u32 rings = 0, instances = 0;
	unsigned int i;

	/*
	 * Count the rings and the instances that they belong to. The video
	 * blocks' own instance counts would include harvested and disabled
	 * instances.
	 */
	for (i = 0; i < AMDGPU_MAX_RINGS; i++) {
		struct amdgpu_ring *ring = adev->rings[i];

		if (ring && !ring->no_scheduler && ring->funcs->type == type) {
			rings++;
			instances |= BIT(ring->me);
		}
	}

	switch (type) {
	case AMDGPU_RING_TYPE_SDMA:
		return adev->sdma.num_instances;
	case AMDGPU_RING_TYPE_UVD:
	case AMDGPU_RING_TYPE_UVD_ENC:
	case AMDGPU_RING_TYPE_VCN_DEC:
	case AMDGPU_RING_TYPE_VCN_ENC:
		return hweight32(instances);
	case AMDGPU_RING_TYPE_VCN_JPEG:
		/* A JPEG instance has a separate core for each of its rings. */
		return rings;
	default:
		/* A single ring can keep the whole shader array, VCE or VPE busy. */
		return 1;
	}
}

/**
 * amdgpu_telemetry_add_ring - count a ring's jobs as the load of its engine
 * @ring: a ring whose scheduler has just been set up
 *
 * All of the device's rings must already exist, because the engine's capacity
 * is computed from them.
 */
void amdgpu_telemetry_add_ring(struct amdgpu_ring *ring)
{
	enum amdgpu_ring_type type = ring->funcs->type;
	struct amdgpu_device *adev = ring->adev;

	if (type < ARRAY_SIZE(amdgpu_engine_names))
		drm_sched_set_engine(&ring->sched, adev_to_drm(adev), amdgpu_engine_names[type],
				     amdgpu_engine_capacity(adev, type));
}

/*
 * Do not use the SMU on a virtual function that shares the GPU, because it is
 * not told about the work of the other virtual functions.
 */
static bool amdgpu_telemetry_has_smu(struct amdgpu_device *adev)
{
	return adev->pm.dpm_enabled &&
	       (!amdgpu_sriov_vf(adev) || amdgpu_sriov_is_pp_one_vf(adev));
}

/*
 * If the SMU can be queried now, take the reset semaphore for reading and
 * return true. The caller must then release the semaphore.
 *
 * We take no runtime PM reference: dropping it would restart the autosuspend
 * delay at each reading, and so keep the GPU awake. None is needed, because
 * amdgpu_device_suspend() calls drm_telemetry_suspend(), which waits for a
 * reading in progress.
 */
static bool amdgpu_telemetry_smu_trylock(struct amdgpu_device *adev)
{
	if (!down_read_trylock(&adev->reset_domain->sem))
		return false;

	/* Check in_suspend too, because a failed suspend can leave the SMU stopped. */
	if (!adev->in_suspend && !adev->no_hw_access && amdgpu_telemetry_has_smu(adev))
		return true;

	up_read(&adev->reset_domain->sem);

	return false;
}

static int amdgpu_telemetry_read_sensor(struct amdgpu_device *adev, enum amd_pp_sensors sensor,
					u32 *value)
{
	u32 size = sizeof(*value);

	return amdgpu_dpm_read_sensor(adev, sensor, value, &size);
}

static int amdgpu_telemetry_get_gauge(struct drm_device *dev, struct drm_telemetry_gauge *gauge)
{
	struct amdgpu_device *adev = drm_to_adev(dev);
	int load_ret, sclk_ret;
	u32 load, sclk;

	if (!amdgpu_telemetry_smu_trylock(adev))
		return -EAGAIN;

	load_ret = amdgpu_telemetry_read_sensor(adev, AMDGPU_PP_SENSOR_GPU_LOAD, &load);
	sclk_ret = amdgpu_telemetry_read_sensor(adev, AMDGPU_PP_SENSOR_GFX_SCLK, &sclk);
	up_read(&adev->reset_domain->sem);

	if (!load_ret && load <= 100)
		gauge->busy_percent = load;
	if (!sclk_ret)
		gauge->freq_hz = (u64)sclk * AMDGPU_SCLK_UNIT_HZ;

	/* Some chips have only one of the two sensors, so fail only if both reads fail. */
	return load_ret ? sclk_ret : 0;
}

static int amdgpu_telemetry_get_regions(struct drm_device *dev,
					struct drm_telemetry_regions *regions)
{
	struct amdgpu_device *adev = drm_to_adev(dev);

	/*
	 * Use real_vram_size as the total. The VRAM manager's size shrinks to
	 * the size of the BAR while the device is suspended.
	 */
	if (!adev->gmc.is_app_apu)
		drm_telemetry_add_region(regions, "vram",
					 ttm_resource_manager_usage(&adev->mman.vram_mgr.manager),
					 adev->gmc.real_vram_size);
	drm_telemetry_add_ttm_region(regions, "gtt", &adev->mman.bdev, TTM_PL_TT, 1);

	return 0;
}

static u64 amdgpu_telemetry_get_resets(struct drm_device *dev)
{
	return (u32)atomic_read(&drm_to_adev(dev)->gpu_reset_counter);
}

const struct drm_telemetry_funcs amdgpu_telemetry_funcs = {
	.get_load = drm_telemetry_busy_load,
	.get_gauge = amdgpu_telemetry_get_gauge,
	.get_regions = amdgpu_telemetry_get_regions,
	.get_resets = amdgpu_telemetry_get_resets,
	.busy_source = DRM_TELEMETRY_BUSY_SOURCE_JOBS,
	.unseen_engines = amdgpu_unseen_engines,
};

/**
 * amdgpu_telemetry_init - report the range of the shader clock
 * @adev: a device that is initialized and awake, and not yet registered
 */
void amdgpu_telemetry_init(struct amdgpu_device *adev)
{
	int low, high;

	if (!amdgpu_telemetry_smu_trylock(adev))
		return;

	low = amdgpu_dpm_get_sclk(adev, true);
	high = amdgpu_dpm_get_sclk(adev, false);
	up_read(&adev->reset_domain->sem);

	/* On failure amdgpu_dpm_get_sclk() returns 0 on some chips and an error on others. */
	if (low > 0 && high >= low)
		drm_telemetry_set_freq_range(adev_to_drm(adev), (u64)low * AMDGPU_SCLK_UNIT_HZ,
					     (u64)high * AMDGPU_SCLK_UNIT_HZ);
}
