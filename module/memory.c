// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Reports memory regions, read from TTM's resource managers or by walking the GEM objects. */

#include <linux/cleanup.h>
#include <linux/slab.h>
#include <linux/timekeeping.h>

#include <drm/drm_gem.h>
#include <drm/drm_vma_manager.h>
#include <drm/ttm/ttm_device.h>
#include <drm/ttm/ttm_placement.h>
#include <drm/ttm/ttm_resource.h>

#include "gpu.h"

/*
 * Walking the GEM objects blocks the allocation of new ones. So if a walk finds
 * at least LONG_WALK_OBJECTS, its result is reused for WALK_REST_FACTOR times
 * as long as the walk took, but for no more than a second.
 */
#define LONG_WALK_OBJECTS	256
#define WALK_REST_FACTOR	50

/*
 * A DRM device has no pointer to its TTM device, but every TTM driver embeds a
 * struct ttm_device in its own device structure. Search that structure,
 * @allocation, for an offset at which three pointers have the values that
 * ttm_device_init() gives them.
 *
 * This works even if no buffer object exists. It finds nothing if the driver
 * was built against a TTM whose layout differs from the one in our headers.
 */
static struct ttm_device *find_ttm_device(const struct drm_device *drm, void *allocation)
{
	size_t size = allocation ? ksize(allocation) : 0, offset;

	for (offset = 0; offset + sizeof(struct ttm_device) <= size;
	     offset += __alignof__(struct ttm_device)) {
		struct ttm_device *bdev = allocation + offset;

		/* ksize() includes the allocator's padding, so hide these reads from KASAN. */
		if (READ_ONCE_NOCHECK(bdev->man_drv[TTM_PL_SYSTEM]) == &bdev->sysman &&
		    READ_ONCE_NOCHECK(bdev->vma_manager) == drm->vma_offset_manager &&
		    READ_ONCE_NOCHECK(bdev->dev_mapping) == drm->anon_inode->i_mapping)
			return bdev;
	}

	return NULL;
}

/* Open-codes drm_telemetry_add_ttm_region(), which would make us depend on ttm.ko. */
static void read_ttm_region(struct ttm_device *bdev, const struct ttm_region *region,
			    struct drm_telemetry_regions *regions)
{
	struct ttm_resource_manager *man = READ_ONCE(bdev->man_drv[region->mem_type]);
	u64 used_bytes;

	if (!man || !ttm_resource_manager_used(man))
		return;

	scoped_guard(spinlock, &bdev->lru_lock)
		used_bytes = man->usage;

	drm_telemetry_add_region(regions, region->name, used_bytes,
				 man->size << (region->sized_in_pages ? PAGE_SHIFT : 0));
}

/*
 * Return the total size of the GEM objects that have a shmem file, which leaves
 * out imported buffers. A patched kernel counts the same way.
 */
static u64 count_gem_bytes(struct gpu *gpu)
{
	struct drm_vma_offset_manager *offsets = gpu->drm->vma_offset_manager;
	u64 start_ns = ktime_get_ns(), bytes = 0;
	unsigned int objects = 0;
	struct drm_gem_object *obj;
	struct drm_mm_node *node;

	if (start_ns < atomic64_read_acquire(&gpu->gem_until_ns))
		return atomic64_read(&gpu->gem_bytes);

	drm_vma_offset_lock_lookup(offsets);
	drm_mm_for_each_node(node, &offsets->vm_addr_space_mm) {
		obj = container_of(node, struct drm_gem_object, vma_node.vm_node);
		if (obj->filp)
			bytes += obj->size;
		objects++;
	}
	drm_vma_offset_unlock_lookup(offsets);

	if (objects >= LONG_WALK_OBJECTS) {
		u64 rest_ns = (ktime_get_ns() - start_ns) * WALK_REST_FACTOR;

		atomic64_set(&gpu->gem_bytes, bytes);
		atomic64_set_release(&gpu->gem_until_ns,
				     start_ns + min_t(u64, rest_ns, NSEC_PER_SEC));
	}

	return bytes;
}

void memory_read(struct gpu *gpu, struct drm_telemetry_regions *regions)
{
	const struct driver_row *row = gpu->row;
	unsigned int i;

	if (row->gem_offsets)
		drm_telemetry_add_region(regions, "memory", count_gem_bytes(gpu), 0);

	for (i = 0; i < ARRAY_SIZE(row->regions) && row->regions[i].name; i++)
		read_ttm_region(gpu->bdev, &row->regions[i], regions);
}

/* Returns true if memory_read() has any region to report for this GPU. */
bool memory_start(struct gpu *gpu)
{
	struct drm_device *drm = gpu->drm;

	if (!drm->vma_offset_manager)
		return false;

	if (gpu->row->regions[0].name)
		gpu->bdev = find_ttm_device(drm, gpu->row->ttm_in_private ? drm->dev_private :
						 drm->managed.final_kfree);

	return gpu->bdev || gpu->row->gem_offsets;
}
