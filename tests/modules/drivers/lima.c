// SPDX-License-Identifier: GPL-2.0-only

#include "lifted.h"

#include <lima/lima_devfreq.c>

static struct lima_devfreq *to_devfreq(struct fixture *f)
{
	struct lima_device *ldev = f->priv;

	return &ldev->devfreq;
}

static void suspend(struct fixture *f)
{
	KUNIT_EXPECT_EQ(f->test, lima_devfreq_suspend(to_devfreq(f)), 0);
}

static void resume(struct fixture *f)
{
	KUNIT_EXPECT_EQ(f->test, lima_devfreq_resume(to_devfreq(f)), 0);
}

static void mark(struct fixture *f, bool busy)
{
	if (busy)
		lima_devfreq_record_busy(to_devfreq(f));
	else
		lima_devfreq_record_idle(to_devfreq(f));
}

static void probe(struct fixture *f)
{
	struct lima_device *ldev = fixture_alloc(f, sizeof(*ldev));

	f->drm = drm_dev_alloc(&f->drm_driver, &f->pdev->dev);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(f->test, f->drm);
	platform_set_drvdata(f->pdev, ldev);
	ldev->dev = &f->pdev->dev;
	ldev->ddev = f->drm;
	ldev->clk_gpu = devm_clk_get(ldev->dev, NULL);
	f->priv = ldev;

	KUNIT_ASSERT_EQ(f->test, lima_devfreq_init(ldev), 0);
	f->devfreq = ldev->devfreq.devfreq;
	fixture_register(f);
}

static void remove(struct fixture *f)
{
	drm_dev_unregister(f->drm);
	lima_devfreq_fini(f->priv);
	drm_dev_put(f->drm);
}

static const struct fixture_driver lima_fixture = {
	.telemetry = &lima_telemetry,
	.profile = &lima_devfreq_profile,
	.unit_ns = 1,
	.removes_devfreq = true,
	.probe = probe,
	.remove = remove,
	.suspend = suspend,
	.resume = resume,
	.mark = mark,
};

FIXTURE_SUITE(lima, KUNIT_CASE(samples_agree_with_what_the_governor_is_given),
	      KUNIT_CASE(load_is_reported_without_opps));
