// SPDX-License-Identifier: GPL-2.0-only
/* The test cases that the devfreq drivers share. FIXTURE_SUITE() puts them in a suite. */

#include <linux/delay.h>
#include <linux/sizes.h>

#include <drm/drm_gem.h>

#include "fixture.h"

/* The tolerance for rounding to counter ticks and to microseconds */
#define ROUNDING_NS	(2 * NSEC_PER_USEC)

static struct fixture *plug_awake(struct kunit *test, unsigned int flags)
{
	struct fixture *f = fixture_plug(test, flags);

	if (f->driver->probes_asleep)
		fixture_resume(f);

	return f;
}

static void compare_window(struct fixture *f, const struct devfreq_dev_status *status)
{
	u64 unit_ns = f->driver->unit_ns, slack_ns = f->slack_ns + ROUNDING_NS;
	struct drm_telemetry_sample s;

	fixture_last_window(f, &s);

	/* The first window may have begun when the device was not yet registered. */
	if (f->windows) {
		KUNIT_EXPECT_EQ(f->test, s.seq, f->seq + 1);
		KUNIT_EXPECT_LE(f->test, abs_diff(s.window_ns, status->total_time * unit_ns),
				slack_ns);
		KUNIT_EXPECT_LE(f->test, abs_diff(s.device.window_ns, status->busy_time * unit_ns),
				slack_ns);
		KUNIT_EXPECT_EQ(f->test, s.freq_hz, f->hz);
	}
	f->seq = s.seq;
	WRITE_ONCE(f->windows, f->windows + 1);
}

static void wait_for_clock(struct fixture *f, unsigned long hz)
{
	unsigned long deadline = jiffies + 30 * HZ;

	while (READ_ONCE(f->hz) != hz && time_before(jiffies, deadline))
		fsleep(10000);
	KUNIT_ASSERT_EQ(f->test, READ_ONCE(f->hz), hz);
}

void samples_agree_with_what_the_governor_is_given(struct kunit *test)
{
	struct fixture *f = plug_awake(test, POLLING);
	unsigned int last;

	scoped_guard(mutex, &f->lock)
		f->on_window = compare_window;

	wait_for_clock(f, MIN_HZ);
	fixture_set_busy(f, true);
	wait_for_clock(f, MAX_HZ);
	fixture_set_busy(f, false);

	for (last = READ_ONCE(f->windows) + 4; READ_ONCE(f->windows) < last;) {
		fsleep(13000);
		fixture_set_busy(f, true);
		fsleep(4000);
		fixture_set_busy(f, false);
	}
	wait_for_clock(f, MIN_HZ);
}

/* The load in percent of each window, on both sides of the drivers' thresholds */
static const u8 script[] = { 0, 100, 43, 28, 35, 15, 48, 10, 60, 22, 5, 0 };

struct decisions {
	unsigned long busy_time[ARRAY_SIZE(script)];
	unsigned long total_time[ARRAY_SIZE(script)];
	unsigned long hz[ARRAY_SIZE(script)];
};

static void run_script(struct kunit *test, unsigned int flags, struct decisions *d)
{
	struct fixture *f = plug_awake(test, SCRIPTED_TIME | flags);
	const u64 percent_ns = 500 * NSEC_PER_USEC;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(script); i++) {
		fixture_set_busy(f, true);
		f->script_ns += script[i] * percent_ns;
		fixture_set_busy(f, false);
		f->script_ns += (100 - script[i]) * percent_ns;
		fixture_poll(f);

		d->busy_time[i] = f->devfreq->last_status.busy_time;
		d->total_time[i] = f->devfreq->last_status.total_time;
		d->hz[i] = f->hz;
	}

	fixture_unplug(f);
}

void the_governor_decides_the_same_without_telemetry(struct kunit *test)
{
	struct decisions with, without;
	unsigned int i, between = 0;

	run_script(test, 0, &with);
	run_script(test, NO_TELEMETRY, &without);
	KUNIT_EXPECT_MEMEQ(test, &with, &without, sizeof(with));

	for (i = 0; i < ARRAY_SIZE(script); i++)
		between += with.hz[i] > MIN_HZ && with.hz[i] < MAX_HZ;
	KUNIT_EXPECT_GE(test, between, 2);
}

void a_suspend_while_busy_adds_no_busy_time(struct kunit *test)
{
	struct fixture *f = plug_awake(test, 0);
	struct drm_telemetry_sample s;
	u64 busy_ns;

	fixture_set_busy(f, true);
	fsleep(5000);
	fixture_suspend(f);
	fixture_last_window(f, &s);
	KUNIT_EXPECT_TRUE(test, s.suspended);
	KUNIT_EXPECT_GE(test, s.device.window_ns, 5 * NSEC_PER_MSEC - ROUNDING_NS);
	KUNIT_EXPECT_LE(test, s.device.window_ns, s.window_ns);
	busy_ns = s.device.total_ns;

	/* A change of a frequency limit runs the governor even while the device is suspended. */
	fsleep(5000);
	fixture_poll(f);
	/*
	 * A driver that counts jobs always ends each one. A driver that sets busy or idle
	 * stays marked busy across the suspend.
	 */
	if (!f->driver->marks_a_level)
		fixture_set_busy(f, false);

	fixture_resume(f);
	fixture_last_window(f, &s);
	KUNIT_EXPECT_FALSE(test, s.suspended);
	KUNIT_EXPECT_GE(test, s.window_ns, 5 * NSEC_PER_MSEC);
	KUNIT_EXPECT_EQ(test, s.device.window_ns, 0);

	fsleep(5000);
	fixture_poll(f);
	fixture_last_window(f, &s);
	KUNIT_EXPECT_EQ(test, s.device.total_ns, busy_ns);
}

void the_device_outlives_its_devfreq(struct kunit *test)
{
	struct fixture *f = fixture_plug(test, POLLING);
	struct drm_telemetry_sample s;

	KUNIT_EXPECT_TRUE(test, f->drm->telemetry->registered);
	drm_telemetry_get_sample(f->drm->telemetry, &s);
	KUNIT_EXPECT_EQ(test, s.suspended, f->driver->probes_asleep);
	KUNIT_EXPECT_EQ(test, s.device.total_ns, 0);

	fixture_remove(f);
	KUNIT_ASSERT_FALSE(test, f->drm_released);
	KUNIT_EXPECT_FALSE(test, f->drm->telemetry->registered);
	if (!f->driver->removes_devfreq)
		fixture_poll(f);

	fixture_unplug(f);
	KUNIT_EXPECT_TRUE(test, f->drm_released);
}

void gem_objects_are_reported_as_memory(struct kunit *test)
{
	struct drm_gem_object *obj = kunit_kzalloc(test, sizeof(*obj), GFP_KERNEL);
	struct fixture *f = fixture_plug(test, 0);
	struct drm_telemetry_regions regions;

	KUNIT_ASSERT_NOT_NULL(test, obj);
	KUNIT_ASSERT_EQ(test, drm_gem_object_init(f->drm, obj, SZ_1M), 0);
	drm_telemetry_get_regions(f->drm->telemetry, &regions);
	drm_gem_object_release(obj);

	KUNIT_ASSERT_EQ(test, regions.count, 1);
	KUNIT_EXPECT_STREQ(test, regions.names[0], "memory");
	KUNIT_EXPECT_EQ(test, regions.used_bytes[0], SZ_1M);
}

void load_is_reported_without_opps(struct kunit *test)
{
	struct fixture *f = fixture_plug(test, NO_OPPS);
	struct drm_telemetry_sample s;
	u64 most_ns = ktime_get_ns();

	KUNIT_ASSERT_NULL(test, f->devfreq);

	/* Of two jobs that overlap, the first ends at once. */
	fixture_set_busy(f, true);
	fixture_set_busy(f, true);
	fixture_set_busy(f, false);
	fsleep(5000);
	fixture_set_busy(f, false);
	most_ns = ktime_get_ns() - most_ns;
	fsleep(5000);

	drm_telemetry_get_sample(f->drm->telemetry, &s);
	KUNIT_EXPECT_GE(test, s.device.window_ns, 5 * NSEC_PER_MSEC);
	KUNIT_EXPECT_LE(test, s.device.window_ns, most_ns);
	KUNIT_EXPECT_EQ(test, s.freq_hz, 0);

	fixture_suspend(f);
	fixture_last_window(f, &s);
	KUNIT_EXPECT_TRUE(test, s.suspended);
	fixture_resume(f);
	fixture_last_window(f, &s);
	KUNIT_EXPECT_FALSE(test, s.suspended);
}

/* Write to one of devfreq's files in sysfs. */
static void devfreq_write(struct fixture *f, const char *name, const char *value)
{
	struct device *dev = &f->devfreq->dev;
	struct attribute **attr = dev->class->dev_groups[0]->attrs;
	struct device_attribute *file;

	while (*attr && strcmp((*attr)->name, name))
		attr++;
	KUNIT_ASSERT_NOT_NULL(f->test, *attr);

	file = container_of(*attr, struct device_attribute, attr);
	KUNIT_ASSERT_GT(f->test, file->store(dev, file, value, strlen(value)), 0);
}

static void expect_work_at(struct fixture *f, unsigned long hz)
{
	struct drm_telemetry_sample s;
	u64 cycles;

	fixture_end_window(f->drm, &s);
	cycles = s.busy_cycles;
	fixture_set_busy(f, true);
	fsleep(1000);
	fixture_set_busy(f, false);
	fixture_end_window(f->drm, &s);

	KUNIT_ASSERT_EQ(f->test, f->hz, hz);
	KUNIT_EXPECT_EQ(f->test, s.freq_hz, hz);
	KUNIT_EXPECT_GE(f->test, s.device.window_ns, NSEC_PER_MSEC - ROUNDING_NS);
	cycles += mul_u64_u64_div_u64(s.device.window_ns, hz, NSEC_PER_SEC);
	KUNIT_EXPECT_EQ(f->test, s.busy_cycles, cycles);
}

void the_clock_is_the_real_one_under_every_governor(struct kunit *test)
{
	static const char *const governors[] = {
		DEVFREQ_GOV_PERFORMANCE, DEVFREQ_GOV_POWERSAVE, DEVFREQ_GOV_USERSPACE,
		DEVFREQ_GOV_SIMPLE_ONDEMAND,
	};
	struct fixture *f = plug_awake(test, 0);
	unsigned int i;

	/* Before any governor has run */
	expect_work_at(f, MAX_HZ);

	/* Set the limits so that every governor has to choose the same rate. */
	devfreq_write(f, "min_freq", "1000000000");
	for (i = 0; i < ARRAY_SIZE(governors); i++) {
		devfreq_write(f, "governor", governors[i]);
		devfreq_write(f, "max_freq", "300000000");
		expect_work_at(f, 297 * HZ_PER_MHZ);
		devfreq_write(f, "max_freq", "1000000000");
		expect_work_at(f, MAX_HZ);
		KUNIT_EXPECT_EQ(test, f->devfreq->previous_freq, MAX_OPP_HZ);
	}
}

void only_a_limit_that_slows_the_clock_is_throttling(struct kunit *test)
{
	struct fixture *f = plug_awake(test, 0);
	struct drm_telemetry *tel = f->drm->telemetry;
	struct drm_telemetry_info info;

	drm_telemetry_get_info(tel, &info);
	KUNIT_EXPECT_EQ(test, info.freq_min_hz, MIN_HZ);
	KUNIT_EXPECT_EQ(test, info.freq_max_hz, MAX_HZ);
	KUNIT_EXPECT_EQ(test, tel->freq_limit_hz, MAX_HZ);

	devfreq_write(f, "max_freq", "800000000");
	KUNIT_EXPECT_EQ(test, tel->freq_limit_hz, 792 * HZ_PER_MHZ);
	devfreq_write(f, "max_freq", "900000000");
	KUNIT_EXPECT_EQ(test, tel->freq_limit_hz, MAX_HZ);
}

/* clk_get_rate() takes a global lock, which is held while any clock in the system changes. */
void a_reading_does_not_ask_the_clock_framework(struct kunit *test)
{
	struct fixture *f = plug_awake(test, 0);
	unsigned int reads = f->clock_reads;
	struct drm_telemetry_sample s;

	fixture_end_window(f->drm, &s);
	KUNIT_EXPECT_EQ(test, s.freq_hz, MAX_HZ);
	KUNIT_EXPECT_EQ(test, f->clock_reads, reads);
}

void the_source_is_given_and_engines_match_the_module(struct kunit *test)
{
	struct fixture *f = fixture_plug(test, 0);
	struct drm_telemetry_sample s;

	drm_telemetry_get_sample(f->drm->telemetry, &s);
	KUNIT_EXPECT_EQ(test, s.busy_source, f->driver->busy_source);
	fixture_expect_module_engines(test, &s, f->driver->name);
}

void the_one_engine_is_as_busy_as_the_device(struct kunit *test)
{
	struct fixture *f = plug_awake(test, 0);
	struct drm_telemetry_sample s;

	fixture_set_busy(f, true);
	fsleep(1000);
	fixture_set_busy(f, false);
	fixture_end_window(f->drm, &s);

	KUNIT_EXPECT_GT(test, s.device.window_ns, 0);
	KUNIT_ASSERT_EQ(test, s.num_engines, 1);
	KUNIT_EXPECT_EQ(test, s.engines[0].window_ns, s.device.window_ns);
}
