// SPDX-License-Identifier: GPL-2.0-only OR MIT

#include <linux/cleanup.h>
#include <linux/devfreq-governor.h>
#include <linux/device.h>
#include <linux/export.h>

#include <drm/drm_device.h>
#include <drm/drm_drv.h>
#include <drm/drm_telemetry_devfreq.h>

#include "drm_telemetry_internal.h"

struct devfreq_link {
	struct drm_device *drm;
	struct devfreq *devfreq;
	struct notifier_block nb;
};

static void devfreq_link_update(struct devfreq_link *link, unsigned long freq_hz)
{
	unsigned long floor_hz, limit_hz;

	devfreq_get_freq_range(link->devfreq, &floor_hz, &limit_hz);
	WRITE_ONCE(link->drm->telemetry->freq_limit_hz, limit_hz);
	drm_telemetry_freq_changed(link->drm, freq_hz);
}

/*
 * devfreq calls this under its lock after each decision, even one that changes
 * nothing. A new limit forces a decision under every governor.
 */
static int devfreq_link_notify(struct notifier_block *nb, unsigned long stage, void *data)
{
	const struct devfreq_freqs *freqs = data;

	if (stage == DEVFREQ_POSTCHANGE)
		devfreq_link_update(container_of(nb, struct devfreq_link, nb), freqs->new);

	return NOTIFY_OK;
}

static void devfreq_link_detach(void *data)
{
	struct devfreq_link *link = data;
	struct drm_telemetry *tel = link->drm->telemetry;

	devfreq_unregister_notifier(link->devfreq, &link->nb, DEVFREQ_TRANSITION_NOTIFIER);
	WRITE_ONCE(tel->freq_limit_hz, 0);
	drm_telemetry_freq_changed(link->drm, 0);
	drm_telemetry_set_scaling(tel, NULL, 0, 0);
}

static int devfreq_link_attach(struct devfreq_link *link)
{
	struct devfreq *devfreq = link->devfreq;
	unsigned long first_hz, last_hz;
	int ret;

	link->nb.notifier_call = devfreq_link_notify;
	ret = devfreq_register_notifier(devfreq, &link->nb, DEVFREQ_TRANSITION_NOTIFIER);
	if (ret)
		return ret;

	/* The table is sorted, but in either direction. */
	first_hz = devfreq->freq_table[0];
	last_hz = devfreq->freq_table[devfreq->max_state - 1];
	drm_telemetry_set_scaling(link->drm->telemetry, &devfreq->profile->polling_ms,
				  min(first_hz, last_hz), max(first_hz, last_hz));

	scoped_guard(mutex, &devfreq->lock)
		devfreq_link_update(link, devfreq->previous_freq);

	/* On devfreq's own device, since a driver may remove that early. */
	return devm_add_action_or_reset(&devfreq->dev, devfreq_link_detach, link);
}

static void devfreq_link_put_drm(void *drm)
{
	drm_dev_put(drm);
}

/**
 * devm_drm_telemetry_add_devfreq - add a devfreq device that telemetry follows
 * @drm: DRM device
 * @dev: as for devm_devfreq_add_device()
 * @profile: likewise
 * @governor: likewise
 * @data: likewise
 *
 * Use it in place of devm_devfreq_add_device(). The core then knows the
 * frequency, its range and its present limit, and takes the polling interval
 * for its period. The driver still calls drm_telemetry_window_end(), and may
 * do so for as long as devfreq can poll: @drm is kept until then.
 *
 * Return: The devfreq device, or an ERR_PTR().
 */
struct devfreq *devm_drm_telemetry_add_devfreq(struct drm_device *drm, struct device *dev,
					       struct devfreq_dev_profile *profile,
					       const char *governor, void *data)
{
	struct devfreq_link *link;
	int ret;

	link = devm_kzalloc(dev, sizeof(*link), GFP_KERNEL);
	if (!link)
		return ERR_PTR(-ENOMEM);

	drm_dev_get(drm);
	ret = devm_add_action_or_reset(dev, devfreq_link_put_drm, drm);
	if (ret)
		return ERR_PTR(ret);

	link->drm = drm;
	link->devfreq = devm_devfreq_add_device(dev, profile, governor, data);
	if (IS_ERR(link->devfreq) || !drm->telemetry)
		return link->devfreq;

	ret = devfreq_link_attach(link);
	if (ret) {
		devm_devfreq_remove_device(dev, link->devfreq);
		return ERR_PTR(ret);
	}

	return link->devfreq;
}
EXPORT_SYMBOL(devm_drm_telemetry_add_devfreq);
