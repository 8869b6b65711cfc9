// SPDX-License-Identifier: GPL-2.0-only OR MIT

#include <linux/device.h>
#include <linux/export.h>

#include <drm/drm_device.h>
#include <drm/drm_drv.h>
#include <drm/drm_telemetry_devfreq.h>

#include "drm_telemetry_scaling.h"

static void devfreq_link_detach(void *link)
{
	drm_telemetry_scaling_detach(link);
}

static void devfreq_link_put_drm(void *drm)
{
	drm_dev_put(drm);
}

/**
 * devm_drm_telemetry_add_devfreq_clk - add a devfreq device and connect it to telemetry
 * @drm: DRM device
 * @dev: passed to devm_devfreq_add_device()
 * @clk: the clock that the OPPs set, or NULL. It must stay valid for as long as the
 *	devfreq device exists.
 * @profile: passed to devm_devfreq_add_device()
 * @governor: passed to devm_devfreq_add_device()
 * @data: passed to devm_devfreq_add_device()
 *
 * Call this instead of devm_devfreq_add_device(). The core then tracks the
 * frequency, its range and its current limit, and uses devfreq's polling interval
 * as the period.
 *
 * The driver must still call drm_telemetry_window_end(). That is safe for as long
 * as devfreq can poll, because this function holds a reference to @drm until then.
 *
 * An OPP's frequency is only the rate requested from @clk, and the clock may round
 * it down a long way. The core therefore reports the actual rate of @clk, and
 * rounds the range and the limit with clk_round_rate(). Without @clk, the frequency
 * comes from &devfreq_dev_profile.get_cur_freq, or failing that from the OPP.
 *
 * Return: The devfreq device, or an ERR_PTR().
 */
struct devfreq *devm_drm_telemetry_add_devfreq_clk(struct drm_device *drm, struct device *dev,
						   struct clk *clk,
						   struct devfreq_dev_profile *profile,
						   const char *governor, void *data)
{
	struct drm_telemetry_scaling *link;
	struct devfreq *devfreq;
	int ret;

	link = devm_kzalloc(dev, sizeof(*link), GFP_KERNEL);
	if (!link)
		return ERR_PTR(-ENOMEM);

	drm_dev_get(drm);
	ret = devm_add_action_or_reset(dev, devfreq_link_put_drm, drm);
	if (ret)
		return ERR_PTR(ret);

	devfreq = devm_devfreq_add_device(dev, profile, governor, data);
	if (IS_ERR(devfreq) || !drm->telemetry)
		return devfreq;

	/* Tie the detach to the devfreq device, which a driver may remove before it unbinds. */
	ret = drm_telemetry_scaling_attach(link, drm->telemetry, devfreq, clk) ?:
	      devm_add_action_or_reset(&devfreq->dev, devfreq_link_detach, link);
	if (ret) {
		devm_devfreq_remove_device(dev, devfreq);
		return ERR_PTR(ret);
	}

	return devfreq;
}
EXPORT_SYMBOL(devm_drm_telemetry_add_devfreq_clk);
