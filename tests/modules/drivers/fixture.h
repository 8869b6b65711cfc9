/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The fake environment in which a devfreq driver's code runs: a device, a clock, OPPs and a
 * GPU that can be busy. The devfreq core and its governor are the real ones.
 */

#ifndef FIXTURE_H
#define FIXTURE_H

#include <kunit/test.h>
#include <linux/clk-provider.h>
#include <linux/devfreq.h>
#include <linux/platform_device.h>
#include <linux/units.h>

#include <drm/drm_drv.h>
#include <drm/drm_telemetry.h>

#include "telemetry/drm_telemetry_core.h"

/*
 * The range of the OPPs, and the rates that the clock really gives for them. An RK3588's
 * GPU clock falls short of its top OPP in the same way.
 */
#define MIN_OPP_HZ	(200 * HZ_PER_MHZ)
#define MAX_OPP_HZ	(1000 * HZ_PER_MHZ)
#define MIN_HZ		(198 * HZ_PER_MHZ)
#define MAX_HZ		(850 * HZ_PER_MHZ)

struct drm_gpu_scheduler;
struct fixture;

/* A driver under test. Its probe and remove do their steps in the real driver's order. */
struct fixture_driver {
	const char *name;
	enum drm_telemetry_busy_source busy_source;
	const struct drm_telemetry_funcs *telemetry;
	struct devfreq_dev_profile *profile;
	unsigned int unit_ns;		/* unit of the times it gives the governor */
	bool probes_asleep;
	bool marks_a_level;		/* sets busy or idle, instead of counting jobs */
	bool removes_devfreq;		/* in its remove, instead of through devres */

	void (*probe)(struct fixture *f);
	void (*remove)(struct fixture *f);
	void (*suspend)(struct fixture *f);
	void (*resume)(struct fixture *f);
	/* Tells the driver that work starts or ends. NULL if the hardware counts busy time. */
	void (*mark)(struct fixture *f, bool busy);
};

enum {
	POLLING		= BIT(0),	/* without it, only fixture_poll() runs the governor */
	NO_OPPS		= BIT(1),
	NO_TELEMETRY	= BIT(2),
	SCRIPTED_TIME	= BIT(3),	/* the driver's time is fixture.script_ns */
};

struct fixture {
	struct kunit *test;
	const struct fixture_driver *driver;
	unsigned int flags;
	struct platform_device *pdev;
	struct drm_driver drm_driver;
	struct devfreq_dev_profile saved_profile;
	bool removed, drm_released;

	/* Set by the driver's probe */
	void *priv;
	struct drm_device *drm;
	struct devfreq *devfreq;

	struct clk_hw clock;
	unsigned int clock_reads;
	u64 script_ns;

	spinlock_t hw_lock;		/* protects the fake GPU's state below */
	bool powered, busy;
	unsigned long hz;
	u64 settled_ns, busy_ns, busy_cycles;

	/*
	 * The driver and the telemetry core read the time separately, so their figures can
	 * differ by the duration of the calls, but no more. slack_ns adds up that duration.
	 */
	struct mutex lock;
	u64 slack_ns;
	/* Called under the lock with what the driver has just told the governor */
	void (*on_window)(struct fixture *f, const struct devfreq_dev_status *status);
	unsigned int windows;
	u64 seq;
};

int fixture_init(struct kunit *test, const struct fixture_driver *driver);
struct fixture *fixture_plug(struct kunit *test, unsigned int flags);
void fixture_remove(struct fixture *f);
void fixture_unplug(struct fixture *f);

void fixture_set_busy(struct fixture *f, bool busy);
void fixture_suspend(struct fixture *f);
void fixture_resume(struct fixture *f);
void fixture_poll(struct fixture *f);
void fixture_last_window(struct fixture *f, struct drm_telemetry_sample *sample);

/* For any device */
void fixture_end_window(struct drm_device *drm, struct drm_telemetry_sample *sample);
void fixture_expect_only_engine(struct kunit *test, const struct drm_telemetry_sample *sample,
				const char *name);
void fixture_expect_sched_is_engine(struct kunit *test, struct drm_device *drm,
				    struct drm_gpu_scheduler *sched, const char *name);
void fixture_expect_module_engines(struct kunit *test, const struct drm_telemetry_sample *sample,
				   const char *driver);

/* For a driver's probe */
void *fixture_alloc(struct fixture *f, size_t size);
void fixture_register(struct fixture *f);
void fixture_read_hw(u64 *busy_ns, u64 *busy_cycles);

/* lifted.h substitutes these for ktime_get() and the device tree. */
ktime_t fixture_time(void);
bool fixture_has_opps(void);
int fixture_add_opps(struct device *dev);

void fixture_driver_init(struct drm_driver *driver, const struct drm_telemetry_funcs *telemetry);

void samples_agree_with_what_the_governor_is_given(struct kunit *test);
void the_governor_decides_the_same_without_telemetry(struct kunit *test);
void a_suspend_while_busy_adds_no_busy_time(struct kunit *test);
void the_device_outlives_its_devfreq(struct kunit *test);
void gem_objects_are_reported_as_memory(struct kunit *test);
void load_is_reported_without_opps(struct kunit *test);
void the_clock_is_the_real_one_under_every_governor(struct kunit *test);
void only_a_limit_that_slows_the_clock_is_throttling(struct kunit *test);
void a_reading_does_not_ask_the_clock_framework(struct kunit *test);
void the_source_is_given_and_engines_match_the_module(struct kunit *test);
void the_one_engine_is_as_busy_as_the_device(struct kunit *test);

/* Define the suite of the devfreq driver @id: the common cases, and those given as arguments. */
#define FIXTURE_SUITE(id, ...)							\
	static int id##_suite_init(struct kunit *test)				\
	{									\
		return fixture_init(test, &id##_fixture);			\
	}									\
	static struct kunit_case id##_cases[] = {				\
		KUNIT_CASE(the_governor_decides_the_same_without_telemetry),	\
		KUNIT_CASE(a_suspend_while_busy_adds_no_busy_time),		\
		KUNIT_CASE(the_device_outlives_its_devfreq),			\
		KUNIT_CASE(gem_objects_are_reported_as_memory),			\
		KUNIT_CASE(the_clock_is_the_real_one_under_every_governor),	\
		KUNIT_CASE(a_reading_does_not_ask_the_clock_framework),		\
		KUNIT_CASE(the_source_is_given_and_engines_match_the_module),	\
		__VA_ARGS__,							\
		{}								\
	};									\
	static struct kunit_suite id##_suite = {				\
		.name = #id,							\
		.init = id##_suite_init,					\
		.test_cases = id##_cases,					\
	};									\
	kunit_test_suite(id##_suite)

#endif
