// SPDX-License-Identifier: GPL-2.0-only

#include <kunit/device.h>
#include <linux/delay.h>

#include "intel.h"
#include "regions.h"

struct drm_device *intel_alloc(struct kunit *test, const struct drm_telemetry_funcs *funcs,
			       size_t size)
{
	struct drm_driver *driver = kunit_kzalloc(test, sizeof(*driver), GFP_KERNEL);
	struct device *parent = kunit_device_register(test, "intel-fixture");
	struct drm_device *drm;

	KUNIT_ASSERT_NOT_NULL(test, driver);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, parent);
	fixture_driver_init(driver, funcs);
	drm = __devm_drm_dev_alloc(parent, driver, size, 0);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, drm);

	return drm;
}

KUNIT_DEFINE_ACTION_WRAPPER(unregister, drm_dev_unregister, struct drm_device *);

void intel_register(struct kunit *test, struct drm_device *drm)
{
	KUNIT_ASSERT_EQ(test, drm_dev_register(drm, 0), 0);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, unregister, drm), 0);
}

/* This avoids a query, which would end an extra window whenever the test had stalled. */
const struct drm_telemetry_sample *intel_window(struct kunit *test, struct drm_device *drm,
						unsigned int us)
{
	struct drm_telemetry_sample *sample = kunit_kzalloc(test, sizeof(*sample), GFP_KERNEL);
	struct fixture f = { .drm = drm };

	KUNIT_ASSERT_NOT_NULL(test, sample);
	fsleep(us);
	drm_telemetry_window_end(drm);
	fixture_last_window(&f, sample);

	return sample;
}

const struct drm_telemetry_busy_time *intel_engine(struct kunit *test,
						   const struct drm_telemetry_sample *sample,
						   const char *name)
{
	unsigned int i = 0;

	while (i < sample->num_engines && strcmp(sample->engines[i].name, name))
		i++;
	KUNIT_ASSERT_LT_MSG(test, i, sample->num_engines, "no engine %s", name);

	return &sample->engines[i];
}

void intel_expect_clock(struct kunit *test, struct drm_device *drm, u64 mhz, u64 limit_mhz)
{
	const struct drm_telemetry_sample *sample = intel_window(test, drm, 1);

	KUNIT_EXPECT_EQ(test, sample->freq_hz, mhz * HZ_PER_MHZ);
	KUNIT_EXPECT_EQ(test, drm->telemetry->freq_limit_hz, limit_mhz * HZ_PER_MHZ);
	KUNIT_EXPECT_EQ(test, sample->busy_cycles, DRM_TELEMETRY_UNKNOWN);
}

void intel_expect_range(struct kunit *test, struct drm_device *drm, u64 min_mhz, u64 max_mhz)
{
	struct drm_telemetry_info info;

	drm_telemetry_get_info(drm->telemetry, &info);
	KUNIT_EXPECT_EQ(test, info.freq_min_hz, min_mhz * HZ_PER_MHZ);
	KUNIT_EXPECT_EQ(test, info.freq_max_hz, max_mhz * HZ_PER_MHZ);
}

void intel_expect_regions(struct kunit *test, struct drm_device *drm,
			  const struct intel_region *expected, unsigned int count)
{
	struct drm_telemetry_regions got;
	unsigned int i;

	drm_telemetry_get_regions(drm->telemetry, &got);
	KUNIT_ASSERT_EQ(test, got.count, count);

	for (i = 0; i < count; i++) {
		expect_region(test, &got, i, expected[i].name, expected[i].used_bytes,
			      expected[i].total_bytes);
		KUNIT_EXPECT_EQ(test, !!(got.privileged & BIT(i)), expected[i].privileged);
	}
}
