// SPDX-License-Identifier: GPL-2.0-only
/* Run ivpu's clock and reset callbacks, with plain memory in place of the registers. */

#include <kunit/device.h>
#include <linux/fault-inject.h>
#include <linux/pci.h>
#include <linux/sizes.h>

#include "fixture.h"

/* The driver tells its chips apart by PCI id. */
static struct pci_dev chip;
#undef to_pci_dev
#define to_pci_dev(...) (&chip)

#include <ivpu/ivpu_hw_btrs.c>

/* What that file needs from the rest of the driver */
int ivpu_dbg_mask;
u8 ivpu_pll_min_ratio;
u8 ivpu_pll_max_ratio = U8_MAX;
#ifdef CONFIG_FAULT_INJECTION
DECLARE_FAULT_ATTR(ivpu_hw_failure);
#endif

void ivpu_pm_trigger_recovery(struct ivpu_device *vdev, const char *reason) {}

#if IVPU_HAS_FREQ_LIMIT
int ivpu_rpm_get(struct ivpu_device *vdev)
{
	return 0;
}

void ivpu_rpm_put(struct ivpu_device *vdev) {}

int ivpu_jsm_msg_freq_config(struct ivpu_device *vdev, u16 min_ratio, u16 pn_ratio, u16 max_ratio)
{
	return 0;
}
#endif

static struct ivpu_device *npu_new(struct kunit *test, u16 pci_id)
{
	struct device *dev = kunit_device_register(test, "ivpu-fixture");
	static struct drm_driver driver;
	struct ivpu_device *vdev;

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, dev);
	fixture_driver_init(&driver, &ivpu_telemetry);
	vdev = devm_drm_dev_alloc(dev, &driver, struct ivpu_device, drm);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, vdev);

	chip.device = pci_id;
	vdev->hw = kunit_kzalloc(test, sizeof(*vdev->hw), GFP_KERNEL);
	vdev->pm = kunit_kzalloc(test, sizeof(*vdev->pm), GFP_KERNEL);
	vdev->regb = (__force void __iomem *)kunit_kzalloc(test, SZ_4K, GFP_KERNEL);
	KUNIT_ASSERT_TRUE(test, vdev->hw && vdev->pm && vdev->regb);

	return vdev;
}

static void expect_mhz(struct kunit *test, struct ivpu_device *vdev, u64 min, u64 now, u64 max)
{
	struct drm_telemetry_gauge gauge = { .busy_percent = -1 };
	struct drm_telemetry_info info;

	ivpu_hw_btrs_freq_ratios_init(vdev);
	drm_telemetry_get_info(vdev->drm.telemetry, &info);
	KUNIT_EXPECT_EQ(test, info.freq_min_hz, min * HZ_PER_MHZ);
	KUNIT_EXPECT_EQ(test, info.freq_max_hz, max * HZ_PER_MHZ);

	KUNIT_EXPECT_EQ(test, ivpu_telemetry.get_gauge(&vdev->drm, &gauge), 0);
	KUNIT_EXPECT_EQ(test, gauge.freq_hz, now * HZ_PER_MHZ);
	KUNIT_EXPECT_EQ(test, gauge.busy_percent, -1);
}

static void meteor_lake_runs_at_two_thirds_of_its_pll(struct kunit *test)
{
	struct ivpu_device *vdev = npu_new(test, PCI_DEVICE_ID_MTL);

	REGB_WR32(VPU_HW_BTRS_MTL_FMIN_FUSE, 9);
	REGB_WR32(VPU_HW_BTRS_MTL_CURRENT_PLL, 30);
	REGB_WR32(VPU_HW_BTRS_MTL_FMAX_FUSE, 42);
	expect_mhz(test, vdev, 300, 1000, 1400);
}

static void lunar_lake_runs_at_half_of_its_pll(struct kunit *test)
{
	struct ivpu_device *vdev = npu_new(test, PCI_DEVICE_ID_LNL);

	/* The PLL's own rate at the maximum does not fit in 32 bits. */
	REGB_WR32(VPU_HW_BTRS_LNL_FMIN_FUSE, 26);
	REGB_WR32(VPU_HW_BTRS_LNL_PLL_FREQ, 38);
	REGB_WR32(VPU_HW_BTRS_LNL_FMAX_FUSE, 90);
	expect_mhz(test, vdev, 650, 950, 2250);
}

#if IVPU_HAS_FREQ_LIMIT
static void the_limit_follows_what_sysfs_sets(struct kunit *test)
{
	struct ivpu_device *vdev = npu_new(test, PCI_DEVICE_ID_PTL_P);
	struct drm_telemetry_load load = {};

	REGB_WR32(VPU_HW_BTRS_LNL_FMAX_FUSE, 80);
	ivpu_hw_btrs_freq_ratios_init(vdev);
	KUNIT_EXPECT_EQ(test, ivpu_telemetry.get_load(&vdev->drm, &load), 0);
	KUNIT_EXPECT_EQ(test, load.freq_limit_hz, 2000 * HZ_PER_MHZ);

	/* The limit is rounded down to a step of the PLL. */
	KUNIT_ASSERT_EQ(test, ivpu_hw_btrs_cfg_max_freq_set(vdev, 1210), 0);
	KUNIT_EXPECT_EQ(test, ivpu_telemetry.get_load(&vdev->drm, &load), 0);
	KUNIT_EXPECT_EQ(test, load.freq_limit_hz, 1200 * HZ_PER_MHZ);
}
#endif

static void every_kind_of_reset_is_counted(struct kunit *test)
{
	struct ivpu_device *vdev = npu_new(test, PCI_DEVICE_ID_LNL);

	atomic_set(&vdev->pm->reset_counter, 2);
	KUNIT_EXPECT_EQ(test, ivpu_telemetry.get_resets(&vdev->drm), 2);
#if IVPU_COUNTS_ENGINE_RESETS
	atomic_set(&vdev->pm->engine_reset_counter, 3);
	KUNIT_EXPECT_EQ(test, ivpu_telemetry.get_resets(&vdev->drm), 5);
#endif
}

static struct kunit_case ivpu_cases[] = {
	KUNIT_CASE(meteor_lake_runs_at_two_thirds_of_its_pll),
	KUNIT_CASE(lunar_lake_runs_at_half_of_its_pll),
#if IVPU_HAS_FREQ_LIMIT
	KUNIT_CASE(the_limit_follows_what_sysfs_sets),
#endif
	KUNIT_CASE(every_kind_of_reset_is_counted),
	{}
};

static struct kunit_suite ivpu_suite = { .name = "ivpu", .test_cases = ivpu_cases };

kunit_test_suite(ivpu_suite);
