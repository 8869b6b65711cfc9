// SPDX-License-Identifier: GPL-2.0-only OR MIT

#include <linux/export.h>

#include <drm/drm_device.h>
#include <drm/drm_gem.h>
#include <drm/drm_telemetry_gem.h>

#include "drm_telemetry_core.h"

/*
 * Called as an object gains and loses its shmem file. Imports never have one,
 * which tells them apart before &drm_gem_object.import_attach is set.
 */
void drm_telemetry_gem_charge(struct drm_gem_object *obj)
{
	if (obj->dev->telemetry)
		atomic64_add(obj->size, &obj->dev->telemetry->gem_bytes);
}

void drm_telemetry_gem_uncharge(struct drm_gem_object *obj)
{
	if (obj->filp && obj->dev->telemetry)
		atomic64_sub(obj->size, &obj->dev->telemetry->gem_bytes);
}

/**
 * drm_telemetry_gem_regions - &drm_telemetry_funcs.get_regions for GEM objects
 * @dev: DRM device
 * @regions: the reading to add to
 *
 * Reports the region "memory": the size of all objects that have been through
 * drm_gem_object_init() and not yet through drm_gem_object_release(), so it
 * suits only drivers that pair the two. That is allocated size, not resident
 * pages. Imported buffers are left to their exporter. The region has no total.
 *
 * Return: 0.
 */
int drm_telemetry_gem_regions(struct drm_device *dev,
			      struct drm_telemetry_regions *regions)
{
	drm_telemetry_add_region(regions, "memory",
				 atomic64_read(&dev->telemetry->gem_bytes), 0);

	return 0;
}
EXPORT_SYMBOL(drm_telemetry_gem_regions);
