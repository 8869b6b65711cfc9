// SPDX-License-Identifier: GPL-2.0-only
/* Run amdxdna's power modes and NPU1's table of clocks, with a fake SMU that rounds rates down. */

#include <kunit/device.h>

#include "fixture.h"

#include <amdxdna/aie2_pm.c>
#include <amdxdna/npu1_regs.c>

static int smu_error;

/* What those files need from the rest of the driver */
const struct amdxdna_dev_ops aie2_ops;

int aie_smu_set_clocks(struct smu_device *smu, u32 *npuclk, u32 *hclk)
{
	*hclk = rounddown(*hclk, 100);

	return smu_error;
}

int aie2_runtime_cfg(struct amdxdna_dev_hdl *ndev, enum rt_config_category category, u32 *val)
{
	return 0;
}

int amdxdna_pm_resume_get(struct amdxdna_dev *xdna)
{
	return 0;
}

void amdxdna_pm_suspend_put(struct amdxdna_dev *xdna) {}

static u64 clock_in_mode(struct kunit *test, struct amdxdna_dev_hdl *ndev,
			 enum amdxdna_power_mode_type mode)
{
	struct amdxdna_dev *xdna = ndev->aie.xdna;
	struct drm_telemetry_sample s;

	scoped_guard(mutex, &xdna->dev_lock)
		KUNIT_EXPECT_EQ(test, aie2_pm_set_mode(ndev, mode), smu_error);

	/* End a window. Its sample reports the clock at the end of the window. */
	drm_telemetry_window_end(&xdna->ddev);
	drm_telemetry_get_sample(xdna->ddev.telemetry, &s);
	KUNIT_EXPECT_EQ(test, s.busy_source, DRM_TELEMETRY_BUSY_SOURCE_QUEUED);
	KUNIT_EXPECT_EQ(test, s.busy_cycles, DRM_TELEMETRY_UNKNOWN);

	return s.freq_hz;
}

static void the_clock_is_what_the_smu_last_granted(struct kunit *test)
{
	struct amdxdna_dev_hdl *ndev = kunit_kzalloc(test, sizeof(*ndev), GFP_KERNEL);
	struct device *dev = kunit_device_register(test, "amdxdna-fixture");
	static const struct drm_telemetry_funcs no_load;
	static struct drm_driver driver;
	struct drm_telemetry_info info;
	struct amdxdna_dev *xdna;

	KUNIT_ASSERT_NOT_NULL(test, ndev);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, dev);
	fixture_driver_init(&driver, &no_load);
	xdna = devm_drm_dev_alloc(dev, &driver, struct amdxdna_dev, ddev);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, xdna);
	mutex_init(&xdna->dev_lock);
	ndev->aie.xdna = xdna;
	ndev->priv = &npu1_dev_priv;

	smu_error = 0;
	KUNIT_ASSERT_EQ(test, aie2_pm_init(ndev), 0);
	KUNIT_ASSERT_EQ(test, drm_dev_register(&xdna->ddev, 0), 0);

	drm_telemetry_get_info(xdna->ddev.telemetry, &info);
	KUNIT_EXPECT_EQ(test, info.freq_min_hz, 800 * HZ_PER_MHZ);
	KUNIT_EXPECT_EQ(test, info.freq_max_hz, 1600 * HZ_PER_MHZ);

	KUNIT_EXPECT_EQ(test, clock_in_mode(test, ndev, POWER_MODE_DEFAULT), 1600 * HZ_PER_MHZ);
	/* The table says 1024 MHz. */
	KUNIT_EXPECT_EQ(test, clock_in_mode(test, ndev, POWER_MODE_MEDIUM), 1000 * HZ_PER_MHZ);
	smu_error = -EIO;
	KUNIT_EXPECT_EQ(test, clock_in_mode(test, ndev, POWER_MODE_LOW), 1000 * HZ_PER_MHZ);

	drm_dev_unregister(&xdna->ddev);
}

static struct kunit_case amdxdna_cases[] = {
	KUNIT_CASE(the_clock_is_what_the_smu_last_granted),
	{}
};

static struct kunit_suite amdxdna_suite = { .name = "amdxdna", .test_cases = amdxdna_cases };

kunit_test_suite(amdxdna_suite);
