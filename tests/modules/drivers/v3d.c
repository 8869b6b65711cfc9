// SPDX-License-Identifier: GPL-2.0-only
/* v3d's own callback and v3d_get_stats(), over queues that the test fills in. */

#include <kunit/device.h>
#include <linux/delay.h>
#include <linux/module.h>

#include "fixture.h"

/* With nothing to register it, the compiler drops the rest of the driver. */
#undef module_platform_driver
#define module_platform_driver(driver) \
	static struct platform_driver *const unregistered __maybe_unused = &(driver)
#undef MODULE_DEVICE_TABLE
#define MODULE_DEVICE_TABLE(...)

#include <v3d/v3d_drv.c>

static struct v3d_stats *queue_stats(struct kunit *test, struct v3d_queue_state *queue)
{
#if V3D_ALLOCATES_STATS
	queue->stats = kunit_kzalloc(test, sizeof(*queue->stats), GFP_KERNEL);
	KUNIT_ASSERT_NOT_NULL(test, queue->stats);

	return queue->stats;
#else
	return &queue->stats;
#endif
}

static void each_queue_is_an_engine_with_its_own_busy_time(struct kunit *test)
{
	static const char *const names[] = { "bin", "render", "tfu", "csd", "cache_clean", "cpu" };
	struct device *dev = kunit_device_register(test, "v3d-fixture");
	struct v3d_stats *stats[V3D_MAX_QUEUES];
	static struct drm_driver driver;
	struct drm_telemetry_sample s;
	struct v3d_dev *v3d;
	unsigned int i;

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, dev);
	fixture_driver_init(&driver, &v3d_telemetry);
	v3d = devm_drm_dev_alloc(dev, &driver, struct v3d_dev, drm);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, v3d);
	for (i = 0; i < V3D_MAX_QUEUES; i++) {
		stats[i] = queue_stats(test, &v3d->queue[i]);
		seqcount_init(&stats[i]->lock);
		stats[i]->enabled_ns = NSEC_PER_SEC;
	}
	KUNIT_ASSERT_EQ(test, drm_dev_register(&v3d->drm, 0), 0);

	/* One job has come and gone, and another is still running. */
	stats[V3D_BIN]->enabled_ns += NSEC_PER_MSEC;
	stats[V3D_RENDER]->start_ns = local_clock();
	fsleep(10000);
	drm_telemetry_get_sample(v3d->drm.telemetry, &s);
	drm_dev_unregister(&v3d->drm);

	KUNIT_EXPECT_EQ(test, s.device.total_ns, DRM_TELEMETRY_UNKNOWN);
	KUNIT_ASSERT_EQ(test, s.num_engines, ARRAY_SIZE(names));
	for (i = 0; i < ARRAY_SIZE(names); i++) {
		KUNIT_EXPECT_STREQ(test, s.engines[i].name, names[i]);
		if (i != V3D_RENDER)
			KUNIT_EXPECT_EQ(test, s.engines[i].window_ns,
					i == V3D_BIN ? NSEC_PER_MSEC : 0);
	}
	/* The two clocks need not run at quite the same rate. */
	KUNIT_EXPECT_GE(test, s.engines[V3D_RENDER].window_ns, 9 * NSEC_PER_MSEC);
	KUNIT_EXPECT_LE(test, s.engines[V3D_RENDER].window_ns, s.window_ns);
}

static struct kunit_case v3d_cases[] = {
	KUNIT_CASE(each_queue_is_an_engine_with_its_own_busy_time),
	{}
};

static struct kunit_suite v3d_suite = { .name = "v3d", .test_cases = v3d_cases };

kunit_test_suite(v3d_suite);
