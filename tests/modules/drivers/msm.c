// SPDX-License-Identifier: GPL-2.0-only

#include <linux/delay.h>
#include <msm/msm_gpu.h>
#include <msm/msm_gpu_trace.h>

#include "lifted.h"

#define trace_msm_gpu_freq_change(hz)	((void)(hz))

#include <msm/msm_gpu_devfreq.c>
#include <msm/msm_io_utils.c>

#define XO_HZ	19200000

/*
 * From a6xx on, the GMU counts busy time in ticks of the crystal oscillator (XO). It also
 * sets the GPU's clock, so there is no core_clk.
 */
static struct clk *gmu_clk;

static u64 a6xx_busy(struct msm_gpu *gpu, unsigned long *rate)
{
	u64 ns, cycles;

	fixture_read_hw(&ns, &cycles);
	*rate = XO_HZ;

	return mul_u64_u64_div_u64(ns, XO_HZ, NSEC_PER_SEC);
}

static unsigned long a6xx_get_freq(struct msm_gpu *gpu)
{
	return clk_get_rate(gmu_clk);
}

static void a6xx_set_freq(struct msm_gpu *gpu, struct dev_pm_opp *opp, bool suspended)
{
	clk_set_rate(gmu_clk, dev_pm_opp_get_freq(opp));
}

static const struct msm_gpu_funcs a6xx_funcs = {
	.gpu_busy = a6xx_busy,
	.gpu_get_freq = a6xx_get_freq,
	.gpu_set_freq = a6xx_set_freq,
};

/* Before a6xx, the busy counter runs on the core clock. */
static u64 a5xx_busy(struct msm_gpu *gpu, unsigned long *rate)
{
	u64 ns, cycles;

	fixture_read_hw(&ns, &cycles);
	*rate = READ_ONCE(gpu->devfreq.rate);

	return cycles;
}

static const struct msm_gpu_funcs a5xx_funcs = { .gpu_busy = a5xx_busy };

static void suspend(struct fixture *f)
{
	msm_devfreq_suspend(f->priv);
}

static void resume(struct fixture *f)
{
	msm_devfreq_resume(f->priv);
}

static void probe(struct fixture *f, const struct msm_gpu_funcs *funcs)
{
	struct msm_drm_private *priv = fixture_alloc(f, sizeof(*priv));
	struct msm_gpu *gpu = fixture_alloc(f, sizeof(*gpu));

	/*
	 * As in msm, the parent is the display's device, and priv->gpu is NULL until the
	 * first open.
	 */
	f->drm = drm_dev_alloc(&f->drm_driver, f->pdev->dev.parent);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(f->test, f->drm);
	f->drm->dev_private = priv;
	priv->gpu_pdev = f->pdev;

	gpu->worker = kthread_create_worker(0, "gpu-fixture");
	KUNIT_ASSERT_NOT_ERR_OR_NULL(f->test, gpu->worker);
	wake_up_process(gpu->worker->task);
	gpu->dev = f->drm;
	gpu->pdev = f->pdev;
	gpu->funcs = funcs;
	gmu_clk = devm_clk_get(&f->pdev->dev, NULL);
	gpu->core_clk = funcs->gpu_set_freq ? NULL : gmu_clk;
	gpu->fast_rate = MAX_OPP_HZ;
	platform_set_drvdata(f->pdev, &gpu->adreno_smmu);
	f->priv = gpu;

	KUNIT_ASSERT_EQ(f->test, fixture_add_opps(&f->pdev->dev), 0);
	msm_devfreq_init(gpu);
	f->devfreq = gpu->devfreq.devfreq;
	KUNIT_ASSERT_NOT_NULL(f->test, f->devfreq);
	fixture_register(f);
}

static void a6xx_probe(struct fixture *f)
{
	probe(f, &a6xx_funcs);
}

static void a5xx_probe(struct fixture *f)
{
	probe(f, &a5xx_funcs);
}

static void remove(struct fixture *f)
{
	struct msm_gpu *gpu = f->priv;

	drm_dev_unregister(f->drm);
	if (f->powered)
		fixture_suspend(f);
	kthread_destroy_worker(gpu->worker);
	msm_devfreq_cleanup(gpu);
	f->drm->dev_private = NULL;
	drm_dev_put(f->drm);
}

static void clamp_to_idle(struct msm_gpu *gpu)
{
	struct msm_drm_private *priv = gpu->dev->dev_private;

	priv->gpu_clamp_to_idle = true;
	msm_devfreq_idle_work(&gpu->devfreq.idle_work.work);
}

static void the_real_clock_is_reported_and_not_the_shadow(struct kunit *test)
{
	struct fixture *f = fixture_plug(test, 0);
	struct drm_telemetry_sample s;
	unsigned int i;

	fixture_resume(f);
	clamp_to_idle(f->priv);

	/*
	 * Full load makes the governor ask for the top rate. While the clock is clamped to
	 * idle, msm only records that request.
	 */
	fixture_set_busy(f, true);
	for (i = 0; i < 2; i++) {
		fsleep(5000);
		fixture_poll(f);
		fixture_last_window(f, &s);
		KUNIT_EXPECT_EQ(test, s.freq_hz, MIN_HZ);
	}
	KUNIT_EXPECT_GT(test, f->devfreq->previous_freq, MIN_OPP_HZ);
}

/* msm changes the clock on its own, without first ending a window that would read the counter. */
static void busy_time_holds_across_a_change_of_the_clock(struct kunit *test)
{
	struct fixture *f = fixture_plug(test, 0);
	struct drm_telemetry_sample s;
	u64 want_ns, want_cycles;

	fixture_resume(f);
	fixture_set_busy(f, true);
	fsleep(20000);
	fixture_set_busy(f, false);

	clamp_to_idle(f->priv);
	KUNIT_ASSERT_EQ(test, f->hz, MIN_HZ);
	fixture_set_busy(f, true);
	fsleep(10000);
	fixture_set_busy(f, false);

	fixture_read_hw(&want_ns, &want_cycles);
	fixture_suspend(f);
	fixture_last_window(f, &s);

	/* The GPU was idle at each reading, so only rounding is lost. */
	KUNIT_EXPECT_LE(test, abs_diff(s.device.total_ns, want_ns), 1000);
	KUNIT_EXPECT_LE(test, abs_diff(s.busy_cycles, want_cycles), 1000);
}

/* msm holds gpu->devfreq.lock while the GMU's firmware changes the clock. */
static void a_reading_does_not_wait_for_a_change_of_the_clock(struct kunit *test)
{
	struct fixture *f = fixture_plug(test, 0);
	struct msm_gpu *gpu = f->priv;
	struct drm_telemetry_sample s;

	fixture_resume(f);
	fixture_set_busy(f, true);
	fsleep(1000);
	scoped_guard(mutex, &gpu->devfreq.lock)
		fixture_end_window(f->drm, &s);
	KUNIT_EXPECT_GT(test, s.device.window_ns, 0);
}

static void without_a_clk_the_driver_is_asked_for_its_rate(struct kunit *test)
{
	struct fixture *f = fixture_plug(test, 0);

	KUNIT_EXPECT_EQ(test, f->devfreq->previous_freq, MAX_OPP_HZ);
	KUNIT_EXPECT_EQ(test, f->drm->telemetry->freq_hz, MAX_HZ);
}

static void a_display_without_a_gpu_has_no_load(struct kunit *test)
{
	struct fixture *f = fixture_plug(test, 0);
	struct msm_drm_private *priv = f->drm->dev_private;
	struct drm_telemetry_load load;

	priv->gpu_pdev = NULL;
	drm_telemetry_load_init(&load, 0, 0);
	KUNIT_EXPECT_EQ(test, msm_telemetry.get_load(f->drm, &load), 0);
	KUNIT_EXPECT_EQ(test, load.busy_ns, DRM_TELEMETRY_UNKNOWN);
}

#define MSM_FIXTURE(probe_fn) {					\
	.name = "msm",						\
	.busy_source = DRM_TELEMETRY_BUSY_SOURCE_COUNTER,	\
	.telemetry = &msm_telemetry,				\
	.profile = &msm_devfreq_profile,			\
	.unit_ns = NSEC_PER_USEC,				\
	.probes_asleep = true,					\
	.probe = (probe_fn),					\
	.remove = remove,					\
	.suspend = suspend,					\
	.resume = resume,					\
}

static const struct fixture_driver msm_a6xx_fixture = MSM_FIXTURE(a6xx_probe);
static const struct fixture_driver msm_a5xx_fixture = MSM_FIXTURE(a5xx_probe);

FIXTURE_SUITE(msm_a6xx, KUNIT_CASE(samples_agree_with_what_the_governor_is_given),
	      KUNIT_CASE(the_real_clock_is_reported_and_not_the_shadow),
	      KUNIT_CASE(busy_time_holds_across_a_change_of_the_clock),
	      KUNIT_CASE(a_reading_does_not_wait_for_a_change_of_the_clock),
	      KUNIT_CASE(without_a_clk_the_driver_is_asked_for_its_rate),
	      KUNIT_CASE(the_one_engine_is_as_busy_as_the_device),
	      KUNIT_CASE(a_display_without_a_gpu_has_no_load));

FIXTURE_SUITE(msm_a5xx, KUNIT_CASE(the_real_clock_is_reported_and_not_the_shadow),
	      KUNIT_CASE(busy_time_holds_across_a_change_of_the_clock),
	      KUNIT_CASE(only_a_limit_that_slows_the_clock_is_throttling));
