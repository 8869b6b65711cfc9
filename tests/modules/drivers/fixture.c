// SPDX-License-Identifier: GPL-2.0-only

#include <linux/clkdev.h>
#include <linux/delay.h>
#include <linux/module.h>
#include <linux/pm_opp.h>

#include <drm/drm_file.h>
#include <drm/drm_gem.h>
#include <drm/drm_ioctl.h>
#include <drm/drm_managed.h>
#include <drm/gpu_scheduler.h>

#include "engines.h"
#include "fixture.h"

/* Only one fixture exists at a time, because the drivers' devfreq profiles are global. */
static struct fixture *plugged;

ktime_t fixture_time(void)
{
	return plugged->flags & SCRIPTED_TIME ? plugged->script_ns : ktime_get();
}

static void settle_hw(struct fixture *f)
{
	u64 now_ns = fixture_time(), step = f->powered && f->busy ? now_ns - f->settled_ns : 0;

	f->busy_ns += step;
	f->busy_cycles += mul_u64_u64_div_u64(step, f->hz, NSEC_PER_SEC);
	f->settled_ns = now_ns;
}

void fixture_read_hw(u64 *busy_ns, u64 *busy_cycles)
{
	struct fixture *f = plugged;

	KUNIT_EXPECT_TRUE_MSG(f->test, READ_ONCE(f->powered), "a register was read without power");

	guard(spinlock)(&f->hw_lock);
	settle_hw(f);
	*busy_ns = f->busy_ns;
	*busy_cycles = f->busy_cycles;
}

/* The hardware's counters are cleared whenever the power goes on or off. */
static void set_power(struct fixture *f, bool on)
{
	guard(spinlock)(&f->hw_lock);
	settle_hw(f);
	f->powered = on;
	f->busy_ns = 0;
	f->busy_cycles = 0;
}

static unsigned long clock_recalc_rate(struct clk_hw *hw, unsigned long parent_hz)
{
	plugged->clock_reads++;

	return READ_ONCE(plugged->hz);
}

static int clock_determine_rate(struct clk_hw *hw, struct clk_rate_request *request)
{
	request->rate = request->rate >= MAX_HZ ? MAX_HZ :
			rounddown(request->rate, MIN_HZ / 2);

	return 0;
}

static int clock_set_rate(struct clk_hw *hw, unsigned long hz, unsigned long parent_hz)
{
	guard(spinlock)(&plugged->hw_lock);
	settle_hw(plugged);
	WRITE_ONCE(plugged->hz, hz);

	return 0;
}

static const struct clk_ops clock_ops = {
	.recalc_rate = clock_recalc_rate,
	.determine_rate = clock_determine_rate,
	.set_rate = clock_set_rate,
};

static const struct clk_init_data clock_init = {
	.name = "gpu-fixture",
	.ops = &clock_ops,
	.flags = CLK_GET_RATE_NOCACHE,
};

bool fixture_has_opps(void)
{
	return !(plugged->flags & NO_OPPS);
}

static void remove_opps(void *dev)
{
	dev_pm_opp_remove_all_dynamic(dev);
}

int fixture_add_opps(struct device *dev)
{
	unsigned long hz;
	int ret;

	if (!fixture_has_opps())
		return -ENODEV;

	ret = devm_add_action(dev, remove_opps, dev);
	for (hz = MIN_OPP_HZ; !ret && hz <= MAX_OPP_HZ; hz += 100 * HZ_PER_MHZ)
		ret = dev_pm_opp_add(dev, hz, 0);

	return ret;
}

static int watch_dev_status(struct device *dev, struct devfreq_dev_status *status)
{
	struct fixture *f = plugged;
	u64 took_ns;
	int ret;

	guard(mutex)(&f->lock);
	took_ns = ktime_get_ns();
	ret = f->saved_profile.get_dev_status(dev, status);
	took_ns = ktime_get_ns() - took_ns;

	/* The call ends one window and starts the next, so its duration is slack for both. */
	f->slack_ns += took_ns;
	if (f->on_window)
		f->on_window(f, status);
	f->slack_ns = took_ns;

	return ret;
}

void fixture_set_busy(struct fixture *f, bool busy)
{
	u64 start_ns;

	guard(mutex)(&f->lock);
	start_ns = ktime_get_ns();

	scoped_guard(spinlock, &f->hw_lock) {
		settle_hw(f);
		f->busy = busy;
	}
	if (f->driver->mark)
		f->driver->mark(f, busy);

	f->slack_ns += ktime_get_ns() - start_ns;
}

void fixture_suspend(struct fixture *f)
{
	f->driver->suspend(f);
	set_power(f, false);
}

void fixture_resume(struct fixture *f)
{
	set_power(f, true);
	f->driver->resume(f);
}

void fixture_poll(struct fixture *f)
{
	guard(mutex)(&f->devfreq->lock);
	KUNIT_EXPECT_EQ(f->test, update_devfreq(f->devfreq), 0);
}

static void take_window(struct drm_device *drm, struct drm_telemetry_sample *sample)
{
	guard(mutex)(&drm->telemetry->lock);
	drm_telemetry_window_take(&drm->telemetry->window, sample);
}

/*
 * Get the last window. Unlike a query this never ends one, so without a listener only the
 * driver ends windows.
 */
void fixture_last_window(struct fixture *f, struct drm_telemetry_sample *sample)
{
	take_window(f->drm, sample);
}

void fixture_end_window(struct drm_device *drm, struct drm_telemetry_sample *sample)
{
	drm_telemetry_window_end(drm);
	take_window(drm, sample);
}

/* Expect the engine @name, and no other, to have been busy. */
void fixture_expect_only_engine(struct kunit *test, const struct drm_telemetry_sample *sample,
				const char *name)
{
	unsigned int i, busy = 0;

	for (i = 0; i < sample->num_engines; i++) {
		if (!sample->engines[i].window_ns)
			continue;

		KUNIT_EXPECT_STREQ(test, sample->engines[i].name, name);
		KUNIT_EXPECT_LE(test, sample->engines[i].window_ns, sample->window_ns);
		busy++;
	}
	KUNIT_EXPECT_EQ(test, busy, 1);
}

/* Mark @sched's engine busy as the scheduler does for a job, and expect @name to show it. */
void fixture_expect_sched_is_engine(struct kunit *test, struct drm_device *drm,
				    struct drm_gpu_scheduler *sched, const char *name)
{
	struct drm_telemetry_sample s;

	fixture_end_window(drm, &s);
	drm_telemetry_engine_begin(sched->telemetry.engine);
	fsleep(1000);
	drm_telemetry_engine_end(sched->telemetry.engine);
	fixture_end_window(drm, &s);

	fixture_expect_only_engine(test, &s, name);
	KUNIT_EXPECT_GE(test, s.device.window_ns, NSEC_PER_MSEC);
}

void fixture_expect_module_engines(struct kunit *test, const struct drm_telemetry_sample *sample,
				   const char *driver)
{
	const char *names[DRM_TELEMETRY_MAX_ENTRIES];
	unsigned int i;

	for (i = 0; i < sample->num_engines; i++)
		names[i] = sample->engines[i].name;
	expect_engines_as_in_module(test, driver, names, sample->num_engines);
}

void *fixture_alloc(struct fixture *f, size_t size)
{
	void *p = devm_kzalloc(&f->pdev->dev, size, GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(f->test, p);

	return p;
}

static void note_release(struct drm_device *drm, void *data)
{
	struct fixture *f = data;

	f->drm_released = true;
}

void fixture_register(struct fixture *f)
{
	KUNIT_ASSERT_EQ(f->test, drmm_add_action(f->drm, note_release, f), 0);
	KUNIT_ASSERT_EQ(f->test, drm_dev_register(f->drm, 0), 0);
	f->removed = false;
}

void fixture_remove(struct fixture *f)
{
	/* devfreq may keep polling after the removal, but there are no more samples to check. */
	scoped_guard(mutex, &f->lock)
		f->on_window = NULL;

	if (!f->removed)
		f->driver->remove(f);
	f->removed = true;
}

/* Unbind as the driver core does: call the driver's remove, then release its devres. */
static void unplug(void *data)
{
	struct fixture *f = data;

	fixture_remove(f);
	devres_release_group(&f->pdev->dev, f);
	platform_device_unregister(f->pdev);
	*f->driver->profile = f->saved_profile;
}

void fixture_unplug(struct fixture *f)
{
	kunit_release_action(f->test, unplug, f);
}

DEFINE_DRM_GEM_FOPS(fixture_fops);

void fixture_driver_init(struct drm_driver *driver, const struct drm_telemetry_funcs *telemetry)
{
	driver->driver_features = DRIVER_GEM | DRIVER_RENDER;
	driver->name = "fixture";
	driver->desc = "Driver code without its hardware";
	driver->fops = &fixture_fops;
	driver->telemetry = telemetry;
}

struct fixture *fixture_plug(struct kunit *test, unsigned int flags)
{
	struct fixture *f = kunit_kzalloc(test, sizeof(*f), GFP_KERNEL);
	const struct fixture_driver *driver = test->priv;
	struct device *dev;

	KUNIT_ASSERT_NOT_NULL(test, f);
	f->test = test;
	f->driver = driver;
	f->flags = flags;
	f->removed = true;
	f->powered = !driver->probes_asleep;
	f->hz = MAX_HZ;
	f->clock.init = &clock_init;
	spin_lock_init(&f->hw_lock);
	mutex_init(&f->lock);
	fixture_driver_init(&f->drm_driver, flags & NO_TELEMETRY ? NULL : driver->telemetry);
	plugged = f;

	f->pdev = platform_device_register_simple("gpu-fixture", PLATFORM_DEVID_AUTO, NULL, 0);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, f->pdev);
	dev = &f->pdev->dev;
	KUNIT_ASSERT_NOT_NULL(test, devres_open_group(dev, f, GFP_KERNEL));

	f->saved_profile = *driver->profile;
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, unplug, f), 0);
	driver->profile->get_dev_status = watch_dev_status;
	if (!(flags & POLLING))
		driver->profile->polling_ms = 0;

	KUNIT_ASSERT_EQ(test, devm_clk_hw_register(dev, &f->clock), 0);
	KUNIT_ASSERT_EQ(test, devm_clk_hw_register_clkdev(dev, &f->clock, NULL, dev_name(dev)), 0);
	driver->probe(f);

	return f;
}

int fixture_init(struct kunit *test, const struct fixture_driver *driver)
{
	test->priv = (void *)driver;

	return 0;
}

MODULE_DESCRIPTION("KUnit tests of the drivers' telemetry code");
MODULE_LICENSE("GPL");
