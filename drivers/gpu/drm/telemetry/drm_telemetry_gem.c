// SPDX-License-Identifier: GPL-2.0-only OR MIT

#include <linux/export.h>

#include <drm/drm_device.h>
#include <drm/drm_gem.h>
#include <drm/drm_telemetry_gem.h>

#include "drm_telemetry_core.h"

/*
 * The GEM core calls these two when it creates and releases an object's shmem file.
 * An imported object never has such a file. That excludes imports even before
 * &drm_gem_object.import_attach is set.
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
 * @regions: the reading to add the region to
 *
 * Reports one region, "memory", which has no total size. Its use is the combined
 * size of all objects that were initialised with drm_gem_object_init() and not yet
 * released with drm_gem_object_release(), so the driver must pair those two calls.
 * This is the allocated size, not the size of the resident pages. Imported buffers
 * are not counted, because they belong to their exporter.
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
