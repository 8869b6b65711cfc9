// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Tells the core a devfreq device's clock, range, limit and polling interval. */

#include <linux/cleanup.h>
#include <linux/devfreq.h>
#include <linux/devfreq-governor.h>

#include "drm_telemetry_core.h"
#include "drm_telemetry_scaling.h"

static void scaling_update(struct drm_telemetry_scaling *link, unsigned long freq_hz)
{
	unsigned long floor_hz, limit_hz;

	devfreq_get_freq_range(link->devfreq, &floor_hz, &limit_hz);
	WRITE_ONCE(link->tel->freq_limit_hz, limit_hz);
	drm_telemetry_set_freq(link->tel, freq_hz);
}

/*
 * devfreq calls this under its lock after each decision, even one that changes
 * nothing. A new limit forces a decision under every governor.
 */
static int scaling_notify(struct notifier_block *nb, unsigned long stage, void *data)
{
	const struct devfreq_freqs *freqs = data;

	if (stage == DEVFREQ_POSTCHANGE)
		scaling_update(container_of(nb, struct drm_telemetry_scaling, nb), freqs->new);

	return NOTIFY_OK;
}

/* Takes &devfreq.lock. */
int drm_telemetry_scaling_attach(struct drm_telemetry_scaling *link, struct drm_telemetry *tel,
				 struct devfreq *devfreq)
{
	unsigned long first_hz, last_hz;
	int ret;

	link->tel = tel;
	link->devfreq = devfreq;
	link->nb.notifier_call = scaling_notify;
	ret = devfreq_register_notifier(devfreq, &link->nb, DEVFREQ_TRANSITION_NOTIFIER);
	if (ret)
		return ret;

	/* The table is sorted, but in either direction. */
	first_hz = devfreq->freq_table[0];
	last_hz = devfreq->freq_table[devfreq->max_state - 1];
	drm_telemetry_set_scaling(tel, &devfreq->profile->polling_ms, min(first_hz, last_hz),
				  max(first_hz, last_hz));

	guard(mutex)(&devfreq->lock);
	scaling_update(link, devfreq->previous_freq);

	return 0;
}

void drm_telemetry_scaling_detach(struct drm_telemetry_scaling *link)
{
	devfreq_unregister_notifier(link->devfreq, &link->nb, DEVFREQ_TRANSITION_NOTIFIER);
	WRITE_ONCE(link->tel->freq_limit_hz, 0);
	drm_telemetry_set_freq(link->tel, 0);
	drm_telemetry_set_scaling(link->tel, NULL, 0, 0);
}
