// SPDX-License-Identifier: GPL-2.0-only
/* Test drm_telemetry_add_ttm_region() with TTM's real managers and accounting. */

#include <drm/drm_telemetry_ttm.h>
#include <drm/ttm/ttm_bo.h>
#include <drm/ttm/ttm_placement.h>
#include <drm/ttm/ttm_range_manager.h>

#include "regions.h"

#define GTT_BYTES	(120ULL * SZ_1G)

struct card {
	struct ttm_device bdev;
	struct ttm_resource_manager vram, gtt;
	struct ttm_buffer_object bo;
	struct ttm_resource resource;
	struct drm_telemetry_regions regions;
};

static int card_init(struct kunit *test)
{
	struct card *card = kunit_kzalloc(test, sizeof(*card), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, card);
	spin_lock_init(&card->bdev.lru_lock);
	card->bo.bdev = &card->bdev;
	test->priv = card;

	return 0;
}

/* Set up a manager as amdgpu does. */
static void add_manager(struct card *card, struct ttm_resource_manager *man, int type, u64 bytes)
{
	ttm_resource_manager_init(man, &card->bdev, bytes);
	ttm_set_driver_manager(&card->bdev, type, man);
	ttm_resource_manager_set_used(man, true);
}

static struct drm_telemetry_regions *read_regions(struct card *card, u64 unit)
{
	memset(&card->regions, 0, sizeof(card->regions));
	drm_telemetry_add_ttm_region(&card->regions, "vram", &card->bdev, TTM_PL_VRAM, unit);
	drm_telemetry_add_ttm_region(&card->regions, "gtt", &card->bdev, TTM_PL_TT, unit);

	return &card->regions;
}

static void an_apu_shows_small_vram_and_large_gtt_in_exact_bytes(struct kunit *test)
{
	const struct ttm_place place = { .mem_type = TTM_PL_TT };
	struct card *card = test->priv;

	add_manager(card, &card->vram, TTM_PL_VRAM, SZ_512M);
	add_manager(card, &card->gtt, TTM_PL_TT, GTT_BYTES);

	card->bo.base.size = SZ_8G + SZ_4K;
	ttm_resource_init(&card->bo, &place, &card->resource);
	read_regions(card, 1);
	expect_region(test, &card->regions, 0, "vram", 0, SZ_512M);
	expect_region(test, &card->regions, 1, "gtt", SZ_8G + SZ_4K, GTT_BYTES);

	ttm_resource_fini(&card->gtt, &card->resource);
	read_regions(card, 1);
	expect_region(test, &card->regions, 1, "gtt", 0, GTT_BYTES);
}

static void a_range_manager_is_sized_in_pages_and_reported_in_bytes(struct kunit *test)
{
	const struct ttm_place place = { .mem_type = TTM_PL_VRAM };
	struct ttm_resource_manager *man;
	struct card *card = test->priv;
	struct ttm_resource *resource;

	KUNIT_ASSERT_EQ(test, ttm_range_man_init(&card->bdev, TTM_PL_VRAM, false,
						 SZ_16G / PAGE_SIZE), 0);
	man = ttm_manager_type(&card->bdev, TTM_PL_VRAM);
	card->bo.base.size = SZ_1M;
	KUNIT_ASSERT_EQ(test, man->func->alloc(man, &card->bo, &place, &resource), 0);
	read_regions(card, PAGE_SIZE);
	expect_region(test, &card->regions, 0, "vram", SZ_1M, SZ_16G);

	man->func->free(man, resource);
	KUNIT_EXPECT_EQ(test, ttm_range_man_fini(&card->bdev, TTM_PL_VRAM), 0);
	KUNIT_EXPECT_EQ(test, read_regions(card, PAGE_SIZE)->count, 0);
}

static void a_missing_or_unused_manager_is_left_out(struct kunit *test)
{
	struct card *card = test->priv;

	add_manager(card, &card->gtt, TTM_PL_TT, GTT_BYTES);
	KUNIT_EXPECT_EQ(test, read_regions(card, 1)->count, 1);
	expect_region(test, &card->regions, 0, "gtt", 0, GTT_BYTES);

	ttm_resource_manager_set_used(&card->gtt, false);
	KUNIT_EXPECT_EQ(test, read_regions(card, 1)->count, 0);
}

static struct kunit_case ttm_cases[] = {
	KUNIT_CASE(an_apu_shows_small_vram_and_large_gtt_in_exact_bytes),
	KUNIT_CASE(a_range_manager_is_sized_in_pages_and_reported_in_bytes),
	KUNIT_CASE(a_missing_or_unused_manager_is_left_out),
	{}
};

static struct kunit_suite ttm_suite = {
	.name = "drm_telemetry_ttm",
	.init = card_init,
	.test_cases = ttm_cases,
};

kunit_test_suite(ttm_suite);
