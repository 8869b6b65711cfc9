// SPDX-License-Identifier: GPL-2.0-only
/* Run habanalabs's telemetry callbacks on a device structure that the test fills in. */

#include "regions.h"

#include <habanalabs/common/telemetry.c>

#define DRAM_BASE	0x1001000000000000ULL

static int hdev_init(struct kunit *test)
{
	test->priv = kunit_kzalloc(test, sizeof(struct hl_device), GFP_KERNEL);

	return test->priv ? 0 : -ENOMEM;
}

static void expect_dram(struct kunit *test, s64 counted, u64 used)
{
	struct drm_telemetry_regions regions = {};
	struct hl_device *hdev = test->priv;

	atomic64_set(&hdev->dram_used_mem, counted);
	KUNIT_EXPECT_EQ(test, hl_telemetry_funcs.get_regions(&hdev->drm, &regions), 0);
	expect_region(test, &regions, 0, "dram", used, SZ_32G - SZ_512M);
}

static void dram_is_without_the_drivers_share_and_use_stays_within_it(struct kunit *test)
{
	struct hl_device *hdev = test->priv;

	hdev->asic_prop.dram_size = SZ_32G;
	hdev->asic_prop.dram_base_address = DRAM_BASE;
	hdev->asic_prop.dram_user_base_address = DRAM_BASE + SZ_512M;

	expect_dram(test, SZ_8G, SZ_8G);
	expect_dram(test, -SZ_4K, 0);
	expect_dram(test, S64_MAX, SZ_32G - SZ_512M);
}

static void a_device_that_never_learnt_its_size_has_no_dram(struct kunit *test)
{
	struct drm_telemetry_regions regions = {};
	struct hl_device *hdev = test->priv;

	hl_telemetry_funcs.get_regions(&hdev->drm, &regions);
	hdev->asic_prop.dram_user_base_address = SZ_512M;
	hl_telemetry_funcs.get_regions(&hdev->drm, &regions);
	KUNIT_EXPECT_EQ(test, regions.count, 0);
}

static void both_kinds_of_reset_count(struct kunit *test)
{
	struct hl_device *hdev = test->priv;

	hdev->reset_info.hard_reset_cnt = 2;
	hdev->reset_info.compute_reset_cnt = U32_MAX;
	KUNIT_EXPECT_EQ(test, hl_telemetry_funcs.get_resets(&hdev->drm), 2ULL + U32_MAX);
}

static struct kunit_case habanalabs_cases[] = {
	KUNIT_CASE(dram_is_without_the_drivers_share_and_use_stays_within_it),
	KUNIT_CASE(a_device_that_never_learnt_its_size_has_no_dram),
	KUNIT_CASE(both_kinds_of_reset_count),
	{}
};

static struct kunit_suite habanalabs_suite = {
	.name = "habanalabs",
	.init = hdev_init,
	.test_cases = habanalabs_cases,
};

kunit_test_suite(habanalabs_suite);
