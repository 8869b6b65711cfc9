/* SPDX-License-Identifier: GPL-2.0-only OR MIT */

#ifndef __DRM_TELEMETRY_TTM_H__
#define __DRM_TELEMETRY_TTM_H__

#include <drm/drm_telemetry.h>
#include <drm/ttm/ttm_device.h>
#include <drm/ttm/ttm_resource.h>

/**
 * drm_telemetry_add_ttm_region - report a TTM resource manager as a region
 * @regions: the reading that was passed to &drm_telemetry_funcs.get_regions
 * @name: the region's name, as for drm_telemetry_add_region()
 * @bdev: the TTM device
 * @mem_type: the manager's placement, such as %TTM_PL_VRAM
 * @size_unit: bytes per unit of &ttm_resource_manager.size. TTM lets the driver
 *	choose that unit. It is %PAGE_SIZE for a range manager, and often 1 for
 *	other managers.
 *
 * Adds nothing if the device has no manager for @mem_type, or does not use it. This
 * function is inline because drm.ko cannot depend on ttm.ko.
 */
static inline void drm_telemetry_add_ttm_region(struct drm_telemetry_regions *regions,
						const char *name, struct ttm_device *bdev,
						int mem_type, u64 size_unit)
{
	struct ttm_resource_manager *man = ttm_manager_type(bdev, mem_type);

	if (man && ttm_resource_manager_used(man))
		drm_telemetry_add_region(regions, name, ttm_resource_manager_usage(man),
					 man->size * size_unit);
}

#endif /* __DRM_TELEMETRY_TTM_H__ */
