// SPDX-License-Identifier: GPL-2.0-only

#include "lifted.h"

#include <panthor/panthor_devfreq.c>

static void suspend(struct fixture *f)
{
	panthor_devfreq_suspend(f->priv);
}

static void resume(struct fixture *f)
{
	panthor_devfreq_resume(f->priv);
}

static void mark(struct fixture *f, bool busy)
{
	if (busy)
		panthor_devfreq_record_busy(f->priv);
	else
		panthor_devfreq_record_idle(f->priv);
}

/* panthor resumes the device before it registers it. */
static void probe(struct fixture *f)
{
	struct device *dev = &f->pdev->dev;
	struct panthor_device *ptdev;

	ptdev = devm_drm_dev_alloc(dev, &f->drm_driver, struct panthor_device, base);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(f->test, ptdev);
	dev_set_drvdata(dev, ptdev);
	ptdev->clks.core = devm_clk_get(dev, NULL);
	f->priv = ptdev;
	f->drm = &ptdev->base;

	KUNIT_ASSERT_EQ(f->test, panthor_devfreq_init(ptdev), 0);
	f->devfreq = ptdev->devfreq->devfreq;
	resume(f);
	fixture_register(f);
}

/* panthor suspends the device after it unplugs it. */
static void remove(struct fixture *f)
{
	drm_dev_unplug(f->drm);
	suspend(f);
}

static const struct fixture_driver panthor_fixture = {
	.name = "panthor",
	.busy_source = DRM_TELEMETRY_BUSY_SOURCE_QUEUED,
	.telemetry = &panthor_telemetry,
	.profile = &panthor_devfreq_profile,
	.unit_ns = 1,
	.marks_a_level = true,
	.probe = probe,
	.remove = remove,
	.suspend = suspend,
	.resume = resume,
	.mark = mark,
};

FIXTURE_SUITE(panthor, KUNIT_CASE(samples_agree_with_what_the_governor_is_given),
	      KUNIT_CASE(only_a_limit_that_slows_the_clock_is_throttling),
	      KUNIT_CASE(the_one_engine_is_as_busy_as_the_device));
