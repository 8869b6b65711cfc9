// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Tests of get_gauge, on a device whose frequency, and sometimes load, come from firmware. */

#include <kunit/device.h>
#include <kunit/test.h>
#include <linux/completion.h>
#include <linux/delay.h>
#include <linux/fs.h>
#include <linux/iopoll.h>
#include <linux/module.h>

#include <drm/drm_drv.h>
#include <drm/drm_telemetry.h>

#include "../telemetry/drm_telemetry_core.h"

#define PERIOD_MS	10
#define CLOCK_HZ	2400000000ULL

struct firmware_gpu {
	struct drm_device drm;
	struct drm_telemetry_sample sample;
	struct work_struct suspend;

	int percent;
	int error;
	struct completion *hang;
	atomic_t calls;
	atomic_t returns;
};

/* Poll until @condition is true. Fail the test after 20 seconds. */
#define AWAIT(test, condition) ({							\
	bool __holds;									\
											\
	KUNIT_ASSERT_EQ(test, read_poll_timeout(!!, __holds, __holds, USEC_PER_MSEC,	\
						20 * USEC_PER_SEC, false, condition), 0); \
})

static int firmware_get_gauge(struct drm_device *drm, struct drm_telemetry_gauge *gauge)
{
	struct firmware_gpu *gpu = container_of(drm, struct firmware_gpu, drm);

	lockdep_assert_not_held(&drm->telemetry->lock);
	atomic_inc(&gpu->calls);
	if (gpu->hang)
		wait_for_completion(gpu->hang);

	gauge->busy_percent = READ_ONCE(gpu->percent);
	gauge->freq_hz = CLOCK_HZ;
	atomic_inc(&gpu->returns);

	return READ_ONCE(gpu->error);
}

static const char *const firmware_unseen_engines[] = { "compute", NULL };

static const struct drm_telemetry_funcs firmware_funcs = {
	.get_load = drm_telemetry_busy_load,
	.get_gauge = firmware_get_gauge,
	.unseen_engines = firmware_unseen_engines,
	.period_ms = PERIOD_MS,
	.busy_source = DRM_TELEMETRY_BUSY_SOURCE_JOBS,
};

static const struct file_operations firmware_fops;

static const struct drm_driver firmware_driver = {
	.name = "drm_telemetry_test",
	.fops = &firmware_fops,
	.telemetry = &firmware_funcs,
};

static void firmware_suspend(struct work_struct *work)
{
	drm_telemetry_suspend(&container_of(work, struct firmware_gpu, suspend)->drm);
}

static int gauge_test_init(struct kunit *test)
{
	struct device *dev = kunit_device_register(test, "drm-telemetry-gauge");
	struct firmware_gpu *gpu;

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, dev);
	gpu = devm_drm_dev_alloc(dev, &firmware_driver, struct firmware_gpu, drm);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, gpu);

	INIT_WORK(&gpu->suspend, firmware_suspend);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, drm_telemetry_engine_get(&gpu->drm, "compute", 1));
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, drm_telemetry_engine_get(&gpu->drm, "video", 1));
	KUNIT_ASSERT_EQ(test, drm_dev_register(&gpu->drm, 0), 0);
	test->priv = gpu;

	return 0;
}

static void gauge_test_exit(struct kunit *test)
{
	struct firmware_gpu *gpu = test->priv;

	if (!gpu)
		return;

	if (gpu->hang)
		complete_all(gpu->hang);
	flush_work(&gpu->suspend);
	drm_dev_unregister(&gpu->drm);
}

/* Wait until the open window is overdue, so that the query requests a gauge reading and ends it. */
static const struct drm_telemetry_sample *query_anew(struct firmware_gpu *gpu)
{
	fsleep((2 * PERIOD_MS + 1) * USEC_PER_MSEC);
	drm_telemetry_get_sample(gpu->drm.telemetry, &gpu->sample);

	return &gpu->sample;
}

/*
 * Returns true if the window's busy source is @source and its load is @percent.
 * Each reading can lose a nanosecond to rounding, so allow a small shortfall.
 */
static bool reads(const struct drm_telemetry_sample *s, u32 source, unsigned int percent)
{
	u64 expected_ns = mul_u64_u32_div(s->window_ns, percent, 100);

	return s->busy_source == source && s->device.window_ns <= expected_ns &&
	       s->device.window_ns + 16 >= expected_ns;
}

static void await_sampled(struct kunit *test, int given, unsigned int expected)
{
	struct firmware_gpu *gpu = test->priv;

	WRITE_ONCE(gpu->percent, given);
	AWAIT(test, reads(query_anew(gpu), DRM_TELEMETRY_BUSY_SOURCE_SAMPLED, expected));
}

static void unseen_work_has_the_load_of_the_gauge(struct kunit *test)
{
	struct firmware_gpu *gpu = test->priv;

	drm_telemetry_unseen_get(&gpu->drm);
	await_sampled(test, 100, 100);
	await_sampled(test, 40, 40);
	await_sampled(test, 255, 100);

	KUNIT_ASSERT_EQ(test, gpu->sample.num_engines, 1);
	KUNIT_EXPECT_STREQ(test, gpu->sample.engines[0].name, "video");

	drm_telemetry_unseen_put(&gpu->drm);
	AWAIT(test, reads(query_anew(gpu), DRM_TELEMETRY_BUSY_SOURCE_JOBS, 0));
	KUNIT_EXPECT_EQ(test, gpu->sample.num_engines, 2);
}

static void counted_work_is_neither_lost_nor_added_to_the_gauge(struct kunit *test)
{
	struct firmware_gpu *gpu = test->priv;

	drm_telemetry_unseen_get(&gpu->drm);
	drm_telemetry_busy_get(&gpu->drm);
	await_sampled(test, 30, 100);

	drm_telemetry_busy_put(&gpu->drm);
	await_sampled(test, 30, 30);
}

static void the_time_before_unseen_work_is_not_sampled(struct kunit *test)
{
	struct firmware_gpu *gpu = test->priv;
	u64 start_ns;

	gpu->percent = 100;
	fsleep(5 * PERIOD_MS * USEC_PER_MSEC);
	start_ns = ktime_get_ns();
	drm_telemetry_unseen_get(&gpu->drm);
	await_sampled(test, 100, 100);

	KUNIT_EXPECT_LE(test, gpu->sample.device.total_ns, gpu->sample.timestamp_ns - start_ns);
}

static void a_gauge_that_fails_leaves_the_load_unknown(struct kunit *test)
{
	struct firmware_gpu *gpu = test->priv;

	drm_telemetry_unseen_get(&gpu->drm);
	await_sampled(test, 70, 70);

	WRITE_ONCE(gpu->error, -EAGAIN);
	AWAIT(test, query_anew(gpu)->device.total_ns == DRM_TELEMETRY_UNKNOWN);
	KUNIT_EXPECT_GT(test, gpu->sample.unseen_ns, 0);
	KUNIT_EXPECT_EQ(test, gpu->sample.freq_hz, 0);

	WRITE_ONCE(gpu->error, 0);
	await_sampled(test, 70, 70);

	/* Some chips give a clock, but no percentage. */
	WRITE_ONCE(gpu->percent, -1);
	AWAIT(test, query_anew(gpu)->device.total_ns == DRM_TELEMETRY_UNKNOWN);
}

/*
 * Wait for one more get_gauge call, which returns @error. Returns the time of the
 * reading that the core uses afterwards, or 0 if it has none.
 */
static u64 answered_after(struct kunit *test, int error)
{
	struct firmware_gpu *gpu = test->priv;
	struct drm_telemetry *tel = gpu->drm.telemetry;
	int calls;

	WRITE_ONCE(gpu->error, error);
	flush_delayed_work(&tel->gauge_work);
	calls = atomic_read(&gpu->calls);
	AWAIT(test, query_anew(gpu) && atomic_read(&gpu->calls) != calls);
	flush_delayed_work(&tel->gauge_work);

	guard(mutex)(&tel->lock);
	return tel->gauge.answered_ns;
}

static void a_gauge_that_is_busy_keeps_its_last_answer(struct kunit *test)
{
	struct firmware_gpu *gpu = test->priv;
	u64 answered_ns;

	drm_telemetry_unseen_get(&gpu->drm);
	await_sampled(test, 70, 70);

	answered_ns = answered_after(test, -EAGAIN);
	KUNIT_EXPECT_NE(test, answered_ns, 0);
	KUNIT_EXPECT_EQ(test, answered_after(test, -EAGAIN), answered_ns);
	KUNIT_EXPECT_EQ(test, answered_after(test, -EIO), 0);
}

static void only_a_busy_device_is_asked_for_its_clock(struct kunit *test)
{
	struct firmware_gpu *gpu = test->priv;

	KUNIT_EXPECT_EQ(test, query_anew(gpu)->freq_hz, 0);
	flush_delayed_work(&gpu->drm.telemetry->gauge_work);
	KUNIT_EXPECT_EQ(test, atomic_read(&gpu->calls), 0);

	drm_telemetry_busy_get(&gpu->drm);
	AWAIT(test, query_anew(gpu)->freq_hz == CLOCK_HZ);
	KUNIT_EXPECT_EQ(test, gpu->sample.busy_source, DRM_TELEMETRY_BUSY_SOURCE_JOBS);
	KUNIT_EXPECT_EQ(test, gpu->sample.busy_cycles, DRM_TELEMETRY_UNKNOWN);

	drm_telemetry_busy_put(&gpu->drm);
	AWAIT(test, query_anew(gpu)->freq_hz == 0);
}

static void the_gauge_is_read_at_most_once_a_period(struct kunit *test)
{
	struct firmware_gpu *gpu = test->priv;
	ktime_t start = ktime_get();

	while (atomic_read(&gpu->calls) < 4) {
		drm_telemetry_unseen_get(&gpu->drm);
		flush_delayed_work(&gpu->drm.telemetry->gauge_work);
	}

	KUNIT_EXPECT_GE(test, ktime_ms_delta(ktime_get(), start), 3 * PERIOD_MS);
}

static void unseen_work_is_sampled_though_nobody_looks(struct kunit *test)
{
	struct firmware_gpu *gpu = test->priv;
	struct delayed_work *work = &gpu->drm.telemetry->gauge_work;

	drm_telemetry_unseen_get(&gpu->drm);
	AWAIT(test, atomic_read(&gpu->calls) >= 2);

	drm_telemetry_unseen_put(&gpu->drm);
	AWAIT(test, !flush_delayed_work(work));
	KUNIT_EXPECT_FALSE(test, delayed_work_pending(work));
}

/* Otherwise a process that runs for under a second would be sampled only at its idle start. */
static void new_unseen_work_is_read_each_period_and_later_each_second(struct kunit *test)
{
	u64 period_ns = 50 * NSEC_PER_MSEC, since_ns = 7ULL * NSEC_PER_SEC;
	struct drm_telemetry_gauge_state g = { .asked_ns = since_ns };
	unsigned int i;

	for (i = 0; i < 22; i++) {
		u64 due_ns = drm_telemetry_gauge_due_unwatched(&g, period_ns, since_ns);

		KUNIT_EXPECT_EQ(test, due_ns - g.asked_ns, i < 20 ? period_ns : NSEC_PER_SEC);
		g.asked_ns = due_ns;
	}
}

static u64 half_load_sampled(u64 age_ms, u64 unseen_ms)
{
	struct drm_telemetry_gauge_state g = { .answered_ns = 1, .last.busy_percent = 50 };
	struct drm_telemetry_load load;

	drm_telemetry_load_init(&load, g.answered_ns + age_ms * NSEC_PER_MSEC, 0);
	load.unseen = true;
	drm_telemetry_gauge_fill(&g, 50 * NSEC_PER_MSEC, unseen_ms * NSEC_PER_MSEC, &load);

	return load.sampled_ns;
}

static void a_reading_reaches_two_seconds_back_and_forth(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, half_load_sampled(0, 2000), NSEC_PER_SEC);
	KUNIT_EXPECT_EQ(test, half_load_sampled(0, 2001), DRM_TELEMETRY_UNKNOWN);
	KUNIT_EXPECT_EQ(test, half_load_sampled(2000, 10), 5 * NSEC_PER_MSEC);
	KUNIT_EXPECT_EQ(test, half_load_sampled(2001, 10), DRM_TELEMETRY_UNKNOWN);
}

static void slow_firmware_holds_up_only_a_suspend(struct kunit *test)
{
	struct firmware_gpu *gpu = test->priv;
	int calls;

	gpu->hang = kunit_kzalloc(test, sizeof(*gpu->hang), GFP_KERNEL);
	KUNIT_ASSERT_NOT_NULL(test, gpu->hang);
	init_completion(gpu->hang);

	drm_telemetry_unseen_get(&gpu->drm);
	AWAIT(test, atomic_read(&gpu->calls));
	KUNIT_EXPECT_EQ(test, query_anew(gpu)->seq, 1);
	KUNIT_EXPECT_EQ(test, gpu->sample.device.window_ns, DRM_TELEMETRY_UNKNOWN);

	schedule_work(&gpu->suspend);
	AWAIT(test, query_anew(gpu)->suspended);
	query_anew(gpu);
	KUNIT_EXPECT_TRUE(test, work_busy(&gpu->suspend));

	complete_all(gpu->hang);
	flush_work(&gpu->suspend);
	calls = atomic_read(&gpu->calls);
	KUNIT_EXPECT_EQ(test, atomic_read(&gpu->returns), calls);

	/* The gauge is not read while the device is suspended, and is read again after resume. */
	drm_telemetry_unseen_get(&gpu->drm);
	flush_delayed_work(&gpu->drm.telemetry->gauge_work);
	KUNIT_EXPECT_EQ(test, atomic_read(&gpu->calls), calls);
	drm_telemetry_resume(&gpu->drm);
	AWAIT(test, atomic_read(&gpu->calls) > calls);
}

static struct kunit_case gauge_tests[] = {
	KUNIT_CASE(unseen_work_has_the_load_of_the_gauge),
	KUNIT_CASE(counted_work_is_neither_lost_nor_added_to_the_gauge),
	KUNIT_CASE(the_time_before_unseen_work_is_not_sampled),
	KUNIT_CASE(a_gauge_that_fails_leaves_the_load_unknown),
	KUNIT_CASE(a_gauge_that_is_busy_keeps_its_last_answer),
	KUNIT_CASE(only_a_busy_device_is_asked_for_its_clock),
	KUNIT_CASE(the_gauge_is_read_at_most_once_a_period),
	KUNIT_CASE(unseen_work_is_sampled_though_nobody_looks),
	KUNIT_CASE(new_unseen_work_is_read_each_period_and_later_each_second),
	KUNIT_CASE(a_reading_reaches_two_seconds_back_and_forth),
	KUNIT_CASE_SLOW(slow_firmware_holds_up_only_a_suspend),
	{}
};

static struct kunit_suite gauge_suite = {
	.name = "drm_telemetry_gauge",
	.init = gauge_test_init,
	.exit = gauge_test_exit,
	.test_cases = gauge_tests,
};

kunit_test_suite(gauge_suite);

MODULE_DESCRIPTION("KUnit tests of DRM telemetry's gauge");
MODULE_LICENSE("Dual MIT/GPL");
