// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The lifetime rules and the helpers, on a real DRM device. */

#include <kunit/device.h>
#include <kunit/test.h>
#include <linux/delay.h>
#include <linux/module.h>
#include <linux/sizes.h>

#include <drm/drm_drv.h>
#include <drm/drm_file.h>
#include <drm/drm_gem.h>
#include <drm/drm_ioctl.h>
#include <drm/drm_telemetry_gem.h>

#include "../drm_telemetry_internal.h"

struct fixture {
	struct drm_device drm;
	atomic_t readings;
	struct drm_telemetry_sample sample;
	struct drm_telemetry_regions regions;
};

static int fixture_get_load(struct drm_device *drm, struct drm_telemetry_load *load)
{
	atomic_inc(&container_of(drm, struct fixture, drm)->readings);

	return drm_telemetry_busy_load(drm, load);
}

/* The period is so long that only the test ends windows. */
static const struct drm_telemetry_funcs fixture_funcs = {
	.get_load = fixture_get_load,
	.get_regions = drm_telemetry_gem_regions,
	.period_ms = 3600 * MSEC_PER_SEC,
};

DEFINE_DRM_GEM_FOPS(fixture_fops);

static const struct drm_driver fixture_driver = {
	.driver_features = DRIVER_GEM,
	.name = "drm_telemetry_test",
	.desc = "KUnit fixture",
	.fops = &fixture_fops,
	.telemetry = &fixture_funcs,
};

static int fixture_init(struct kunit *test)
{
	struct device *dev = kunit_device_register(test, "drm-telemetry-test");

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, dev);
	test->priv = devm_drm_dev_alloc(dev, &fixture_driver, struct fixture, drm);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, test->priv);

	return 0;
}

KUNIT_DEFINE_ACTION_WRAPPER(unregister_action, drm_dev_unregister, struct drm_device *);

static struct drm_device *registered(struct kunit *test)
{
	struct fixture *f = test->priv;

	KUNIT_ASSERT_EQ(test, drm_dev_register(&f->drm, 0), 0);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, unregister_action, &f->drm), 0);

	return &f->drm;
}

static const struct drm_telemetry_sample *query(struct kunit *test)
{
	struct fixture *f = test->priv;

	drm_telemetry_get_sample(f->drm.telemetry, &f->sample);

	return &f->sample;
}

/* End a window, let time pass, and return the one that spans that time. */
static const struct drm_telemetry_sample *next_window(struct kunit *test)
{
	struct fixture *f = test->priv;

	drm_telemetry_window_end(&f->drm);
	query(test);
	fsleep(1000);
	drm_telemetry_window_end(&f->drm);
	KUNIT_EXPECT_GT(test, query(test)->window_ns, 0);

	return &f->sample;
}

static void call_all_hooks(struct drm_device *drm)
{
	drm_telemetry_resume(drm);
	drm_telemetry_window_end(drm);
	drm_telemetry_freq_changed(drm, 1000);
	drm_telemetry_suspend(drm);
}

static void no_callback_runs_unless_the_device_is_registered(struct kunit *test)
{
	struct fixture *f = test->priv;
	int readings;

	call_all_hooks(&f->drm);
	KUNIT_EXPECT_EQ(test, atomic_read(&f->readings), 0);

	call_all_hooks(registered(test));
	kunit_release_action(test, unregister_action, &f->drm);
	readings = atomic_read(&f->readings);
	KUNIT_EXPECT_GT(test, readings, 0);

	call_all_hooks(&f->drm);
	KUNIT_EXPECT_EQ(test, atomic_read(&f->readings), readings);
}

static void a_device_can_be_registered_asleep(struct kunit *test)
{
	struct fixture *f = test->priv;

	drm_telemetry_suspend(&f->drm);
	registered(test);

	KUNIT_EXPECT_TRUE(test, query(test)->suspended);
	KUNIT_EXPECT_EQ(test, f->sample.seq, 0);
	KUNIT_EXPECT_EQ(test, f->sample.device.window_ns, 0);
}

static void a_resume_before_registering_is_remembered(struct kunit *test)
{
	struct fixture *f = test->priv;

	drm_telemetry_suspend(&f->drm);
	drm_telemetry_resume(&f->drm);
	registered(test);

	KUNIT_EXPECT_FALSE(test, query(test)->suspended);
}

static void suspend_and_resume_are_idempotent(struct kunit *test)
{
	struct drm_device *drm = registered(test);

	drm_telemetry_suspend(drm);
	KUNIT_EXPECT_EQ(test, query(test)->seq, 1);
	drm_telemetry_suspend(drm);
	KUNIT_EXPECT_EQ(test, query(test)->seq, 1);
	drm_telemetry_resume(drm);
	KUNIT_EXPECT_EQ(test, query(test)->seq, 2);
	drm_telemetry_resume(drm);
	KUNIT_EXPECT_EQ(test, query(test)->seq, 2);
}

static void the_tracker_is_busy_while_any_job_runs(struct kunit *test)
{
	struct drm_device *drm = registered(test);
	const struct drm_telemetry_sample *s;

	drm_telemetry_busy_get(drm);
	drm_telemetry_busy_get(drm);
	drm_telemetry_busy_put(drm);
	s = next_window(test);
	KUNIT_EXPECT_EQ(test, s->device.window_ns, s->window_ns);

	drm_telemetry_busy_put(drm);
	KUNIT_EXPECT_EQ(test, next_window(test)->device.window_ns, 0);
}

static void the_tracker_follows_a_level(struct kunit *test)
{
	struct drm_device *drm = registered(test);
	const struct drm_telemetry_sample *s;

	drm_telemetry_busy_set(drm, true);
	drm_telemetry_busy_set(drm, true);
	s = next_window(test);
	KUNIT_EXPECT_EQ(test, s->device.window_ns, s->window_ns);

	drm_telemetry_busy_set(drm, false);
	KUNIT_EXPECT_EQ(test, next_window(test)->device.window_ns, 0);
}

static void load_is_not_stuck_after_a_suspend_while_busy(struct kunit *test)
{
	struct drm_device *drm = registered(test);
	u64 busy_ns;

	drm_telemetry_busy_set(drm, true);
	fsleep(1000);
	drm_telemetry_suspend(drm);
	busy_ns = query(test)->device.total_ns;
	KUNIT_EXPECT_GT(test, busy_ns, 0);

	fsleep(1000);
	drm_telemetry_resume(drm);
	KUNIT_EXPECT_EQ(test, next_window(test)->device.total_ns, busy_ns);
}

static void a_job_that_spans_a_sleep_is_not_busy_during_it(struct kunit *test)
{
	struct drm_device *drm = registered(test);
	const struct drm_telemetry_sample *s;

	drm_telemetry_busy_get(drm);
	drm_telemetry_suspend(drm);
	query(test);
	fsleep(1000);
	drm_telemetry_resume(drm);
	KUNIT_EXPECT_EQ(test, query(test)->device.window_ns, 0);

	s = next_window(test);
	KUNIT_EXPECT_EQ(test, s->device.window_ns, s->window_ns);
}

static u64 gem_bytes(struct kunit *test)
{
	struct fixture *f = test->priv;

	drm_telemetry_get_regions(f->drm.telemetry, &f->regions);
	KUNIT_ASSERT_EQ(test, f->regions.count, 1);

	return f->regions.used_bytes[0];
}

static void only_objects_with_their_own_pages_are_counted(struct kunit *test)
{
	struct drm_gem_object *objs = kunit_kcalloc(test, 2, sizeof(*objs), GFP_KERNEL);
	struct drm_device *drm = registered(test);

	KUNIT_ASSERT_NOT_NULL(test, objs);
	KUNIT_ASSERT_EQ(test, drm_gem_object_init(drm, &objs[0], SZ_1M), 0);
	drm_gem_private_object_init(drm, &objs[1], SZ_2M);
	KUNIT_EXPECT_EQ(test, gem_bytes(test), SZ_1M);

	drm_gem_object_release(&objs[1]);
	KUNIT_EXPECT_EQ(test, gem_bytes(test), SZ_1M);
	drm_gem_object_release(&objs[0]);
	KUNIT_EXPECT_EQ(test, gem_bytes(test), 0);
}

static void bad_and_repeated_names_are_left_out(struct kunit *test)
{
	static const char *const names[] = {
		"vram", "", NULL, "a b", "a/b", "..", "caf\xe9", "vram",
		"thirty-two-characters-in-a-name_", "thirty-one-characters-in-a-name",
	};
	struct fixture *f = test->priv;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(names); i++)
		drm_telemetry_add_region(&f->regions, names[i], i, 0);

	KUNIT_EXPECT_TRUE(test, f->regions.dropped);
	KUNIT_ASSERT_EQ(test, f->regions.count, 2);
	KUNIT_EXPECT_EQ(test, f->regions.used_bytes[0], 0);
	KUNIT_EXPECT_EQ(test, f->regions.used_bytes[1], ARRAY_SIZE(names) - 1);
}

static struct kunit_case device_tests[] = {
	KUNIT_CASE(no_callback_runs_unless_the_device_is_registered),
	KUNIT_CASE(a_device_can_be_registered_asleep),
	KUNIT_CASE(a_resume_before_registering_is_remembered),
	KUNIT_CASE(suspend_and_resume_are_idempotent),
	KUNIT_CASE(the_tracker_is_busy_while_any_job_runs),
	KUNIT_CASE(the_tracker_follows_a_level),
	KUNIT_CASE(load_is_not_stuck_after_a_suspend_while_busy),
	KUNIT_CASE(a_job_that_spans_a_sleep_is_not_busy_during_it),
	KUNIT_CASE(only_objects_with_their_own_pages_are_counted),
	KUNIT_CASE(bad_and_repeated_names_are_left_out),
	{}
};

static struct kunit_suite device_suite = {
	.name = "drm_telemetry_device",
	.init = fixture_init,
	.test_cases = device_tests,
};

kunit_test_suite(device_suite);

MODULE_DESCRIPTION("KUnit tests of DRM telemetry on a device");
MODULE_LICENSE("Dual MIT/GPL");
