// SPDX-License-Identifier: GPL-2.0-only

#include "lifted.h"

#include <panfrost/panfrost_devfreq.c>

static void suspend(struct fixture *f)
{
	panfrost_devfreq_suspend(f->priv);
}

static void resume(struct fixture *f)
{
	panfrost_devfreq_resume(f->priv);
}

static void mark(struct fixture *f, bool busy)
{
	struct panfrost_device *pfdev = f->priv;

	if (busy)
		panfrost_devfreq_record_busy(&pfdev->pfdevfreq);
	else
		panfrost_devfreq_record_idle(&pfdev->pfdevfreq);
}

static struct panfrost_device *alloc_device(struct fixture *f)
{
	struct device *dev = &f->pdev->dev;
	struct panfrost_device *pfdev;

#if PANFROST_EMBEDS_DRM
	pfdev = devm_drm_dev_alloc(dev, &f->drm_driver, struct panfrost_device, base);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(f->test, pfdev);
	f->drm = &pfdev->base;
#else
	pfdev = fixture_alloc(f, sizeof(*pfdev));
	f->drm = drm_dev_alloc(&f->drm_driver, dev);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(f->test, f->drm);
	pfdev->pdev = f->pdev;
	pfdev->dev = dev;
	pfdev->ddev = f->drm;
#endif

	return pfdev;
}

static void probe(struct fixture *f)
{
	static const struct panfrost_compatible comp = { .num_supplies = 1 };
	struct panfrost_device *pfdev = alloc_device(f);

	platform_set_drvdata(f->pdev, pfdev);
	pfdev->comp = &comp;
	pfdev->clock = devm_clk_get(&f->pdev->dev, NULL);
	f->priv = pfdev;

	KUNIT_ASSERT_EQ(f->test, panfrost_devfreq_init(pfdev), 0);
	f->devfreq = pfdev->pfdevfreq.devfreq;
	fixture_register(f);
}

/* devfreq goes on polling after this. */
static void remove(struct fixture *f)
{
	drm_dev_unregister(f->drm);
	panfrost_devfreq_fini(f->priv);
	if (!PANFROST_EMBEDS_DRM)
		drm_dev_put(f->drm);
}

static const struct fixture_driver panfrost_fixture = {
	.telemetry = &panfrost_telemetry,
	.profile = &panfrost_devfreq_profile,
	.unit_ns = 1,
	.probe = probe,
	.remove = remove,
	.suspend = suspend,
	.resume = resume,
	.mark = mark,
};

FIXTURE_SUITE(panfrost, KUNIT_CASE(samples_agree_with_what_the_governor_is_given),
	      KUNIT_CASE(load_is_reported_without_opps));
