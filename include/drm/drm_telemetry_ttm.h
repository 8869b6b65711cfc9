/* SPDX-License-Identifier: GPL-2.0-only OR MIT */

#ifndef __DRM_TELEMETRY_TTM_H__
#define __DRM_TELEMETRY_TTM_H__

#include <drm/drm_telemetry.h>
#include <drm/ttm/ttm_device.h>
#include <drm/ttm/ttm_resource.h>

/**
 * drm_telemetry_add_ttm_region - report a TTM resource manager as a region
 * @regions: the reading that &drm_telemetry_funcs.get_regions was given
 * @name: as for drm_telemetry_add_region()
 * @bdev: the TTM device
 * @mem_type: the manager's placement, such as %TTM_PL_VRAM
 * @size_unit: bytes per unit of &ttm_resource_manager.size. TTM leaves that
 *	unit to the driver: it is %PAGE_SIZE for a range manager, often 1
 *	otherwise.
 *
 * A manager that the device lacks, or does not use, is left out. This is
 * inline because drm.ko cannot depend on ttm.ko.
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
