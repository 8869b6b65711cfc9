// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Tests of the lifetime rules and the driver helpers, on a real struct drm_device. */

#include <kunit/device.h>
#include <kunit/test.h>
#include <linux/debugfs.h>
#include <linux/delay.h>
#include <linux/module.h>
#include <linux/sizes.h>

#include <drm/drm_drv.h>
#include <drm/drm_file.h>
#include <drm/drm_gem.h>
#include <drm/drm_ioctl.h>
#include <drm/drm_telemetry_gem.h>

#include "../telemetry/drm_telemetry_core.h"

struct fixture {
	struct drm_device drm;
	atomic_t readings;
	struct task_struct *last_reader;
	struct drm_telemetry_sample sample;
	struct drm_telemetry_regions regions;
};

static int fixture_get_load(struct drm_device *drm, struct drm_telemetry_load *load)
{
	struct fixture *f = container_of(drm, struct fixture, drm);

	atomic_inc(&f->readings);
	f->last_reader = current;

	return drm_telemetry_busy_load(drm, load);
}

/* The period is so long that only the test ends windows. */
static const struct drm_telemetry_funcs fixture_funcs = {
	.get_load = fixture_get_load,
	.get_regions = drm_telemetry_gem_regions,
	.period_ms = 3600 * MSEC_PER_SEC,
	.busy_source = DRM_TELEMETRY_BUSY_SOURCE_JOBS,
};

DEFINE_DRM_GEM_FOPS(fixture_fops);

static const struct drm_driver fixture_driver = {
	.driver_features = DRIVER_GEM,
	.name = "drm_telemetry_test",
	.desc = "KUnit fixture",
	.fops = &fixture_fops,
	.telemetry = &fixture_funcs,
};

static const struct drm_telemetry_funcs plain_funcs = { .get_load = drm_telemetry_busy_load };

/* For a device that is not inside a struct fixture */
static const struct drm_driver plain_driver = {
	.name = "drm_telemetry_test",
	.fops = &fixture_fops,
	.telemetry = &plain_funcs,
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

	KUNIT_ASSERT_TRUE(test, drm_telemetry_get_sample(f->drm.telemetry, &f->sample));

	return &f->sample;
}

/* End a window, sleep briefly, end another and return the window that covers the wait. */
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

static void a_device_sleeps_while_none_of_its_cores_is_awake(struct kunit *test)
{
	struct drm_device *drm = registered(test);

	drm_telemetry_core_resume(drm, 0);
	drm_telemetry_core_resume(drm, 31);
	drm_telemetry_core_resume(drm, 31);
	drm_telemetry_core_suspend(drm, 0);
	drm_telemetry_core_suspend(drm, 0);
	KUNIT_EXPECT_FALSE(test, query(test)->suspended);

	drm_telemetry_core_suspend(drm, 31);
	KUNIT_EXPECT_TRUE(test, query(test)->suspended);
	drm_telemetry_core_resume(drm, 0);
	KUNIT_EXPECT_FALSE(test, query(test)->suspended);
}

static int sampled_clock_get_load(struct drm_device *drm, struct drm_telemetry_load *load)
{
	load->freq_hz = 900;
	load->freq_limit_hz = 1100;

	return drm_telemetry_busy_load(drm, load);
}

static void a_sampled_clock_has_a_range_and_a_limit_but_no_cycles(struct kunit *test)
{
	static const struct drm_telemetry_funcs funcs = {
		.get_load = sampled_clock_get_load,
		.freq_sampled = true,
	};
	struct fixture *f = test->priv;
	struct drm_telemetry_info info;

	drm_telemetry_set_funcs(&f->drm, &funcs);
	drm_telemetry_set_freq_range(&f->drm, 300, 1300);
	drm_telemetry_get_info(registered(test)->telemetry, &info);

	KUNIT_EXPECT_EQ(test, info.freq_min_hz, 300);
	KUNIT_EXPECT_EQ(test, info.freq_max_hz, 1300);
	KUNIT_EXPECT_EQ(test, f->drm.telemetry->freq_limit_hz, 1100);
	KUNIT_EXPECT_EQ(test, query(test)->freq_hz, 900);
	KUNIT_EXPECT_EQ(test, f->sample.busy_cycles, DRM_TELEMETRY_UNKNOWN);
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

static struct drm_telemetry_engine *engine(struct kunit *test, const char *name, u32 capacity)
{
	struct fixture *f = test->priv;
	struct drm_telemetry_engine *e = drm_telemetry_engine_get(&f->drm, name, capacity);

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, e);

	return e;
}

static void an_engine_gains_up_to_its_capacity_and_the_device_the_union(struct kunit *test)
{
	struct drm_telemetry_engine *render = engine(test, "render", 1);
	struct drm_telemetry_engine *copy = engine(test, "copy", 2);
	const struct drm_telemetry_sample *s;
	unsigned int units;

	KUNIT_EXPECT_PTR_EQ(test, engine(test, "copy", 9), copy);
	registered(test);

	for (units = 1; units <= 3; units++) {
		drm_telemetry_engine_begin(copy);
		s = next_window(test);
		KUNIT_ASSERT_EQ(test, s->num_engines, 2);
		KUNIT_EXPECT_EQ(test, s->engines[0].window_ns, 0);
		KUNIT_EXPECT_EQ(test, s->engines[1].window_ns, min(units, 2U) * s->window_ns);
		KUNIT_EXPECT_EQ(test, s->device.window_ns, s->window_ns);
	}

	drm_telemetry_engine_begin(render);
	while (--units)
		drm_telemetry_engine_end(copy);
	s = next_window(test);
	KUNIT_EXPECT_EQ(test, s->engines[0].window_ns, s->window_ns);
	KUNIT_EXPECT_EQ(test, s->engines[1].window_ns, 0);
	KUNIT_EXPECT_EQ(test, s->device.window_ns, s->window_ns);

	drm_telemetry_engine_end(render);
	KUNIT_EXPECT_EQ(test, next_window(test)->device.window_ns, 0);
}

static void work_counts_between_the_given_times_in_any_order(struct kunit *test)
{
	struct drm_telemetry_load *load = kunit_kzalloc(test, sizeof(*load), GFP_KERNEL);
	struct drm_telemetry_engine *render = engine(test, "render", 1);
	struct drm_telemetry_engine *copy = engine(test, "copy", 2);
	struct fixture *f = test->priv;
	struct drm_telemetry_engine *unnamed = drm_telemetry_unnamed_engine(&f->drm);

	KUNIT_ASSERT_NOT_NULL(test, load);

	drm_telemetry_engine_begin_at(copy, 100);
	drm_telemetry_engine_begin_at(copy, 110);
	drm_telemetry_engine_end_at(copy, 130);
	drm_telemetry_engine_end_at(copy, 200);
	/* This is told late. The device must not count the time from 150 to 200 twice. */
	drm_telemetry_engine_begin_at(render, 150);
	drm_telemetry_engine_end_at(render, 300);
	/* Work that ends before it begins adds nothing. */
	drm_telemetry_engine_begin_at(render, 500);
	drm_telemetry_engine_end_at(render, 400);
	drm_telemetry_engine_begin_at(unnamed, 993);

	load->now_ns = 1000;
	drm_telemetry_busy_load(&f->drm, load);
	KUNIT_EXPECT_EQ(test, load->engine_busy_ns[0], 150);
	KUNIT_EXPECT_EQ(test, load->engine_busy_ns[1], 120);
	KUNIT_EXPECT_EQ(test, load->busy_ns, 207);
}

static void an_engine_can_be_given_more_units(struct kunit *test)
{
	struct drm_telemetry_engine *compute = engine(test, "compute", 1);
	const struct drm_telemetry_sample *s;

	registered(test);
	drm_telemetry_engine_begin(compute);
	drm_telemetry_engine_begin(compute);
	drm_telemetry_engine_set_capacity(compute, 4);

	s = next_window(test);
	KUNIT_EXPECT_EQ(test, s->engines[0].capacity, 4);
	KUNIT_EXPECT_EQ(test, s->engines[0].window_ns, 2 * s->window_ns);
}

static void an_engine_with_a_bad_name_is_refused(struct kunit *test)
{
	struct drm_device *drm = registered(test);
	struct drm_telemetry_engine *bad = drm_telemetry_engine_get(drm, "gfx_0.0.0", 1);

	KUNIT_EXPECT_EQ(test, PTR_ERR(bad), -EINVAL);

	/* A driver may pass the error pointer on without checking it. */
	drm_telemetry_engine_set_capacity(bad, 2);
	drm_telemetry_engine_set_on_cpu(bad);
	drm_telemetry_engine_begin(bad);
	drm_telemetry_engine_begin_at(bad, ktime_get());
	KUNIT_EXPECT_EQ(test, next_window(test)->num_engines, 0);
	drm_telemetry_engine_end_at(bad, ktime_get());
	drm_telemetry_engine_end(bad);
}

static void an_engine_on_the_cpu_is_no_load_for_the_device(struct kunit *test)
{
	struct drm_telemetry_engine *cpu = engine(test, "cpu", 1);
	const struct drm_telemetry_sample *s;

	drm_telemetry_engine_set_on_cpu(cpu);
	registered(test);

	drm_telemetry_engine_begin(cpu);
	s = next_window(test);
	KUNIT_EXPECT_EQ(test, s->engines[0].window_ns, s->window_ns);
	KUNIT_EXPECT_EQ(test, s->device.window_ns, 0);

	drm_telemetry_engine_end(cpu);
	KUNIT_EXPECT_EQ(test, next_window(test)->engines[0].window_ns, 0);
}

static void a_sole_engine_has_the_load_of_the_device(struct kunit *test)
{
	static const struct drm_telemetry_funcs funcs = {
		.get_load = drm_telemetry_busy_load,
		.sole_engine = "gpu",
		.period_ms = 3600 * MSEC_PER_SEC,
	};
	struct fixture *f = test->priv;
	const struct drm_telemetry_sample *s;

	drm_telemetry_set_funcs(&f->drm, &funcs);
	drm_telemetry_busy_set(registered(test), true);

	s = next_window(test);
	KUNIT_ASSERT_EQ(test, s->num_engines, 1);
	KUNIT_EXPECT_STREQ(test, s->engines[0].name, "gpu");
	KUNIT_EXPECT_EQ(test, s->engines[0].window_ns, s->window_ns);
}

static void expect_no_load(struct kunit *test, const struct drm_telemetry_sample *s)
{
	KUNIT_EXPECT_EQ(test, s->device.window_ns, DRM_TELEMETRY_UNKNOWN);
	KUNIT_EXPECT_EQ(test, s->device.total_ns, DRM_TELEMETRY_UNKNOWN);
	KUNIT_EXPECT_EQ(test, s->num_engines, 0);
}

static void a_window_with_any_unseen_work_has_no_load(struct kunit *test)
{
	const struct drm_telemetry_sample *s;
	struct drm_device *drm;

	engine(test, "render", 1);
	drm = registered(test);

	drm_telemetry_unseen_get(drm);
	s = next_window(test);
	expect_no_load(test, s);
	KUNIT_EXPECT_EQ(test, s->busy_source, DRM_TELEMETRY_BUSY_SOURCE_JOBS);
	drm_telemetry_unseen_put(drm);

	s = next_window(test);
	KUNIT_EXPECT_EQ(test, s->device.window_ns, DRM_TELEMETRY_UNKNOWN);
	s = next_window(test);
	KUNIT_EXPECT_EQ(test, s->device.window_ns, 0);
	KUNIT_EXPECT_EQ(test, s->busy_source, DRM_TELEMETRY_BUSY_SOURCE_JOBS);

	/* Brief unseen work must be remembered across a reading that does not end the window. */
	drm_telemetry_unseen_get(drm);
	drm_telemetry_unseen_put(drm);
	drm_telemetry_freq_changed(drm, 1000);
	drm_telemetry_window_end(drm);
	expect_no_load(test, query(test));
}

/* Without unseen_ns, the totals before and after the unseen work would suggest an idle GPU. */
static void unseen_work_between_two_samples_shows_in_their_totals(struct kunit *test)
{
	struct drm_device *drm = registered(test);
	u64 unseen_ns;

	KUNIT_EXPECT_EQ(test, next_window(test)->unseen_ns, 0);

	drm_telemetry_unseen_get(drm);
	unseen_ns = next_window(test)->window_ns;
	drm_telemetry_unseen_put(drm);
	KUNIT_EXPECT_GE(test, next_window(test)->unseen_ns, unseen_ns);

	unseen_ns = query(test)->unseen_ns;
	KUNIT_EXPECT_EQ(test, next_window(test)->unseen_ns, unseen_ns);
}

static void a_sleep_after_unseen_work_is_idle(struct kunit *test)
{
	struct drm_device *drm = registered(test);

	drm_telemetry_unseen_get(drm);
	drm_telemetry_unseen_put(drm);
	drm_telemetry_suspend(drm);

	KUNIT_EXPECT_EQ(test, query(test)->device.window_ns, 0);
	KUNIT_EXPECT_EQ(test, query(test)->device.total_ns, DRM_TELEMETRY_UNKNOWN);
}

static void a_sleep_with_a_user_queue_open_ends_with_a_total(struct kunit *test)
{
	struct drm_device *drm = registered(test);
	u64 unseen_ns;

	drm_telemetry_unseen_get(drm);
	drm_telemetry_suspend(drm);
	unseen_ns = query(test)->unseen_ns;
	drm_telemetry_resume(drm);

	KUNIT_EXPECT_EQ(test, query(test)->device.total_ns, 0);
	KUNIT_EXPECT_EQ(test, query(test)->unseen_ns, unseen_ns);
	expect_no_load(test, next_window(test));
}

static void a_device_can_have_callbacks_and_a_period_of_its_own(struct kunit *test)
{
	static const struct drm_telemetry_funcs funcs = { .period_ms = 7 };
	struct fixture *f = test->priv;
	struct drm_telemetry_info info;

	drm_telemetry_set_funcs(&f->drm, &funcs);
	drm_telemetry_get_info(registered(test)->telemetry, &info);

	KUNIT_EXPECT_EQ(test, info.period_ns, 7 * NSEC_PER_MSEC);
	expect_no_load(test, query(test));
	KUNIT_EXPECT_EQ(test, f->sample.busy_source, 0);
	KUNIT_EXPECT_EQ(test, atomic_read(&f->readings), 0);
}

/* The test holds both mutexes, so it would deadlock if the query took either. */
static void a_query_of_a_fresh_window_takes_no_lock(struct kunit *test)
{
	struct drm_telemetry *tel = registered(test)->telemetry;
	u64 seq = next_window(test)->seq;
	struct fixture *f = test->priv;
	struct drm_telemetry_info info;

	guard(mutex)(&tel->send_lock);
	guard(mutex)(&tel->lock);
	drm_telemetry_get_info(tel, &info);
	KUNIT_EXPECT_TRUE(test, drm_telemetry_get_sample(tel, &f->sample));
	KUNIT_EXPECT_EQ(test, f->sample.seq, seq);
}

static void a_query_leaves_an_overdue_window_to_the_worker(struct kunit *test)
{
	struct fixture *f = test->priv;

	registered(test);
	KUNIT_EXPECT_PTR_EQ(test, f->last_reader, current);

	KUNIT_EXPECT_EQ(test, query(test)->seq, 1);
	KUNIT_EXPECT_PTR_NE(test, f->last_reader, current);
}

static void a_device_that_is_freed_while_registered_leaves_the_family(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct drm_device *drm = drm_dev_alloc(&plain_driver, f->drm.dev);
	struct drm_telemetry *tel;
	struct device *kdev;
	unsigned long id;

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, drm);
	KUNIT_ASSERT_EQ(test, drm_dev_register(drm, 0), 0);
	id = drm->telemetry->id;
	tel = drm_telemetry_find(&id, id);
	KUNIT_ASSERT_NOT_NULL(test, tel);
	/* Arm the timer, as it would be if there were a listener. */
	schedule_delayed_work(&tel->timer, 3600 * HZ);

	/* Without drm_dev_unregister(), DRM does not remove the node, so remove it here. */
	debugfs_remove(drm->primary->debugfs_symlink);
	kdev = get_device(drm->primary->kdev);
	drm_dev_put(drm);
	device_unregister(kdev);

	KUNIT_EXPECT_FALSE(test, delayed_work_pending(&tel->timer));
	KUNIT_EXPECT_NULL(test, drm_telemetry_find(&id, id));
	KUNIT_EXPECT_FALSE(test, drm_telemetry_get_sample(tel, &f->sample));
	drm_telemetry_put(tel);
}

static void a_device_leaves_the_family_with_its_driver_though_it_is_open(struct kunit *test)
{
	struct device *dev = kunit_device_register(test, "drm-telemetry-unbound");
	struct fixture *f;

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, dev);
	KUNIT_ASSERT_NOT_NULL(test, devres_open_group(dev, test, GFP_KERNEL));
	f = devm_drm_dev_alloc(dev, &fixture_driver, struct fixture, drm);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, f);
	KUNIT_ASSERT_EQ(test, drm_dev_register(&f->drm, 0), 0);

	/* Hold a reference, as an open file would, and then simulate an unbind. */
	drm_dev_get(&f->drm);
	devres_release_group(dev, test);
	KUNIT_EXPECT_FALSE(test, drm_telemetry_get_sample(f->drm.telemetry, &f->sample));

	drm_dev_unregister(&f->drm);
	drm_dev_put(&f->drm);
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
	KUNIT_CASE(a_device_sleeps_while_none_of_its_cores_is_awake),
	KUNIT_CASE(a_sampled_clock_has_a_range_and_a_limit_but_no_cycles),
	KUNIT_CASE(the_tracker_is_busy_while_any_job_runs),
	KUNIT_CASE(the_tracker_follows_a_level),
	KUNIT_CASE(load_is_not_stuck_after_a_suspend_while_busy),
	KUNIT_CASE(a_job_that_spans_a_sleep_is_not_busy_during_it),
	KUNIT_CASE(an_engine_gains_up_to_its_capacity_and_the_device_the_union),
	KUNIT_CASE(work_counts_between_the_given_times_in_any_order),
	KUNIT_CASE(an_engine_can_be_given_more_units),
	KUNIT_CASE(an_engine_with_a_bad_name_is_refused),
	KUNIT_CASE(an_engine_on_the_cpu_is_no_load_for_the_device),
	KUNIT_CASE(a_sole_engine_has_the_load_of_the_device),
	KUNIT_CASE(a_window_with_any_unseen_work_has_no_load),
	KUNIT_CASE(unseen_work_between_two_samples_shows_in_their_totals),
	KUNIT_CASE(a_sleep_after_unseen_work_is_idle),
	KUNIT_CASE(a_sleep_with_a_user_queue_open_ends_with_a_total),
	KUNIT_CASE(a_device_can_have_callbacks_and_a_period_of_its_own),
	KUNIT_CASE(a_query_of_a_fresh_window_takes_no_lock),
	KUNIT_CASE(a_query_leaves_an_overdue_window_to_the_worker),
	KUNIT_CASE(a_device_that_is_freed_while_registered_leaves_the_family),
	KUNIT_CASE(a_device_leaves_the_family_with_its_driver_though_it_is_open),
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
