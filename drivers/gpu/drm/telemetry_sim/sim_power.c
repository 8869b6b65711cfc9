// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The simulated device's devfreq and runtime PM callbacks. */

#include <linux/dma-fence.h>
#include <linux/pm_opp.h>
#include <linux/pm_runtime.h>
#include <linux/units.h>

#include <drm/drm_telemetry_devfreq.h>

#include "sim_drv.h"

#define OPP_STEP_HZ	(200 * HZ_PER_MHZ)
#define OPP_COUNT	5

static int sim_devfreq_target(struct device *dev, unsigned long *freq, u32 flags)
{
	struct sim_device *sim = dev_get_drvdata(dev);
	struct dev_pm_opp *opp;

	opp = devfreq_recommended_opp(dev, freq, flags);
	if (IS_ERR(opp))
		return PTR_ERR(opp);
	dev_pm_opp_put(opp);

	spin_lock(&sim->lock);
	sim->freq_hz = *freq;
	sim_work_clock_changed(sim);
	spin_unlock(&sim->lock);

	return 0;
}

static void sim_governor_window(struct sim_device *sim, struct devfreq_dev_status *status)
{
	u64 now_ns, busy_ns;

	spin_lock(&sim->lock);
	now_ns = ktime_get_ns();
	busy_ns = sim_work_busy(sim, SIM_DEVICE_QUEUE, now_ns);

	/* Use microseconds, because these fields are only 32 bits wide on 32-bit machines. */
	status->total_time = div_u64(now_ns - sim->governor_ns, NSEC_PER_USEC);
	status->busy_time = div_u64(busy_ns - sim->governor_busy_ns, NSEC_PER_USEC);
	status->current_frequency = sim->freq_hz;

	sim->governor_ns = now_ns;
	sim->governor_busy_ns = busy_ns;
	spin_unlock(&sim->lock);
}

static int sim_devfreq_get_dev_status(struct device *dev, struct devfreq_dev_status *status)
{
	struct sim_device *sim = dev_get_drvdata(dev);
	bool cookie;

	sim_governor_window(sim, status);

	/*
	 * In real drivers, signalling a fence can depend on this call. Have lockdep
	 * check that the core obeys the rules for fence signalling.
	 */
	cookie = dma_fence_begin_signalling();
	drm_telemetry_window_end(&sim->drm);
	dma_fence_end_signalling(cookie);

	return 0;
}

static void sim_remove_opps(void *dev)
{
	dev_pm_opp_remove_all_dynamic(dev);
}

/* A device without devfreq runs at the top frequency, and does not report it. */
int sim_clock_init(struct sim_device *sim)
{
	struct device *dev = sim->drm.dev;
	unsigned int i;
	int ret;

	if (sim->config.source != SIM_SOURCE_DEVFREQ) {
		sim->freq_hz = OPP_COUNT * OPP_STEP_HZ;
		return 0;
	}

	ret = devm_add_action(dev, sim_remove_opps, dev);
	for (i = 1; !ret && i <= OPP_COUNT; i++)
		ret = dev_pm_opp_add(dev, i * OPP_STEP_HZ, 0);
	if (ret)
		return ret;

	sim->freq_hz = OPP_STEP_HZ;
	sim->governor_ns = ktime_get_ns();
	sim->profile.initial_freq = sim->freq_hz;
	sim->profile.polling_ms = 50;
	sim->profile.timer = DEVFREQ_TIMER_DELAYED;
	sim->profile.target = sim_devfreq_target;
	sim->profile.get_dev_status = sim_devfreq_get_dev_status;

	sim->devfreq = devm_drm_telemetry_add_devfreq(&sim->drm, dev, &sim->profile,
						      DEVFREQ_GOV_SIMPLE_ONDEMAND, NULL);

	return PTR_ERR_OR_ZERO(sim->devfreq);
}

static void sim_set_asleep(struct sim_device *sim, bool asleep)
{
	spin_lock(&sim->lock);
	sim->governor_ns = ktime_get_ns();
	sim_work_set_asleep(sim, sim->governor_ns, asleep);
	sim->governor_busy_ns = sim_work_busy(sim, SIM_DEVICE_QUEUE, sim->governor_ns);
	spin_unlock(&sim->lock);
}

static int sim_runtime_suspend(struct device *dev)
{
	struct sim_device *sim = dev_get_drvdata(dev);

	if (sim->devfreq)
		devfreq_suspend_device(sim->devfreq);
	sim_set_asleep(sim, true);
	drm_telemetry_suspend(&sim->drm);

	return 0;
}

static int sim_runtime_resume(struct device *dev)
{
	struct sim_device *sim = dev_get_drvdata(dev);

	drm_telemetry_resume(&sim->drm);
	sim_set_asleep(sim, false);
	if (sim->devfreq)
		devfreq_resume_device(sim->devfreq);

	return 0;
}

const struct dev_pm_ops sim_pm_ops = {
	SYSTEM_SLEEP_PM_OPS(pm_runtime_force_suspend, pm_runtime_force_resume)
	RUNTIME_PM_OPS(sim_runtime_suspend, sim_runtime_resume, NULL)
};

static void sim_power_fini(void *dev)
{
	pm_runtime_disable(dev);
	pm_runtime_dont_use_autosuspend(dev);
	pm_runtime_put_noidle(dev);
}

/* The device starts out awake, with a runtime PM reference held to keep it awake. */
int sim_power_init(struct sim_device *sim)
{
	struct device *dev = sim->drm.dev;

	pm_runtime_get_noresume(dev);
	pm_runtime_set_active(dev);
	pm_runtime_use_autosuspend(dev);
	pm_runtime_enable(dev);
	pm_runtime_set_autosuspend_delay(dev, sim->config.autosuspend_ms);

	return devm_add_action_or_reset(dev, sim_power_fini, dev);
}
