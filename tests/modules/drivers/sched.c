// SPDX-License-Identifier: GPL-2.0-only
/*
 * Check how drm_sched_set_engine() affects an engine's capacity. The tests that run jobs
 * are in tests/guest/sched.bats.
 */

#include <kunit/device.h>
#include <kunit/test.h>

#include <drm/drm_drv.h>
#include <drm/drm_telemetry.h>
#include <drm/gpu_scheduler.h>

#include "fixture.h"

struct sched_gpu {
	struct drm_device drm;
	struct drm_gpu_scheduler scheds[2];
	struct drm_telemetry_load load;
};

static const struct drm_telemetry_funcs sched_funcs = { .get_load = drm_telemetry_busy_load };

static u32 capacity_after(struct sched_gpu *gpu, unsigned int sched, u32 capacity)
{
	drm_sched_set_engine(&gpu->scheds[sched], &gpu->drm, "npu", capacity);
	drm_telemetry_load_init(&gpu->load, ktime_get_ns(), 0);
	drm_telemetry_busy_load(&gpu->drm, &gpu->load);

	return gpu->load.capacity[0];
}

/*
 * A capacity of 0 keeps the engine's, as for rocket, which declares its cores once. Any
 * other replaces it, as for xe, whose ccs_mode can change the number between queues.
 */
static void a_scheduler_keeps_or_changes_the_declared_capacity(struct kunit *test)
{
	struct device *dev = kunit_device_register(test, "sched-capacity");
	static struct drm_driver driver;
	struct sched_gpu *gpu;

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, dev);
	fixture_driver_init(&driver, &sched_funcs);
	gpu = devm_drm_dev_alloc(dev, &driver, struct sched_gpu, drm);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, gpu);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, drm_telemetry_engine_get(&gpu->drm, "npu", 3));

	KUNIT_EXPECT_EQ(test, capacity_after(gpu, 0, 0), 3);
	KUNIT_EXPECT_EQ(test, capacity_after(gpu, 1, 4), 4);
}

static struct kunit_case sched_cases[] = {
	KUNIT_CASE(a_scheduler_keeps_or_changes_the_declared_capacity),
	{}
};

static struct kunit_suite sched_suite = { .name = "sched", .test_cases = sched_cases };

kunit_test_suite(sched_suite);
