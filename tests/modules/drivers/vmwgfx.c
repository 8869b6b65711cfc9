// SPDX-License-Identifier: GPL-2.0-only
/* Test vmwgfx's manager of GMR and MOB memory, whose size limit is not known to TTM. */

#include "regions.h"

#include <vmwgfx/vmwgfx_gmrid_manager.c>

int vmw_host_printf(const char *fmt, ...)
{
	return 0;
}

static void expect_mobs(struct kunit *test, struct vmw_private *vmw, u64 used, u64 total)
{
	struct drm_telemetry_regions regions = {};

	vmw_gmrid_man_add_region(vmw, VMW_PL_GMR, "gmr", &regions);
	vmw_gmrid_man_add_region(vmw, VMW_PL_MOB, "mob", &regions);
	KUNIT_EXPECT_EQ(test, regions.count, 1);
	expect_region(test, &regions, 0, "mob", used, total);
}

static void the_total_follows_a_limit_that_grows(struct kunit *test)
{
	struct ttm_buffer_object *bo = kunit_kzalloc(test, sizeof(*bo), GFP_KERNEL);
	struct vmw_private *vmw = kunit_kzalloc(test, sizeof(*vmw), GFP_KERNEL);
	const struct ttm_place place = { .mem_type = VMW_PL_MOB };
	struct ttm_resource_manager *man;
	struct ttm_resource *resource;

	KUNIT_ASSERT_TRUE(test, bo && vmw);
	spin_lock_init(&vmw->bdev.lru_lock);
	vmw->max_mob_pages = SZ_4M / PAGE_SIZE;
	KUNIT_ASSERT_EQ(test, vmw_gmrid_man_init(vmw, VMW_PL_MOB), 0);
	man = ttm_manager_type(&vmw->bdev, VMW_PL_MOB);
	expect_mobs(test, vmw, 0, SZ_4M);

	bo->bdev = &vmw->bdev;
	bo->base.size = 5 * SZ_1M;
	KUNIT_ASSERT_EQ(test, man->func->alloc(man, bo, &place, &resource), 0);
	expect_mobs(test, vmw, 5 * SZ_1M, SZ_8M);
	man->func->free(man, resource);

	/* The limit is a 32-bit count of pages. */
	to_gmrid_manager(man)->max_gmr_pages = SZ_8G / PAGE_SIZE;
	expect_mobs(test, vmw, 0, SZ_8G);
	vmw_gmrid_man_fini(vmw, VMW_PL_MOB);
}

static struct kunit_case vmwgfx_cases[] = {
	KUNIT_CASE(the_total_follows_a_limit_that_grows),
	{}
};

static struct kunit_suite vmwgfx_suite = { .name = "vmwgfx", .test_cases = vmwgfx_cases };

kunit_test_suite(vmwgfx_suite);
