// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Reports a devfreq device's frequency, range, limit and polling interval to the core. */

#include <linux/cleanup.h>
#include <linux/clk.h>
#include <linux/devfreq.h>
#include <linux/devfreq-governor.h>

#include "drm_telemetry_core.h"
#include "drm_telemetry_scaling.h"

/* The rate that the clock would run at if devfreq requested @opp_hz */
static unsigned long scaling_round(const struct drm_telemetry_scaling *link, unsigned long opp_hz)
{
	long hz = clk_round_rate(link->clk, opp_hz);

	return hz > 0 ? hz : opp_hz;
}

/* The clock's actual rate, after devfreq has requested @opp_hz */
static unsigned long scaling_rate(const struct drm_telemetry_scaling *link, unsigned long opp_hz)
{
	const struct devfreq *devfreq = link->devfreq;
	unsigned long hz = clk_get_rate(link->clk);

	if (!hz && devfreq->profile->get_cur_freq &&
	    devfreq->profile->get_cur_freq(devfreq->dev.parent, &hz))
		return opp_hz;

	return hz ?: opp_hz;
}

static void scaling_update(struct drm_telemetry_scaling *link, unsigned long opp_hz)
{
	unsigned long floor_hz, limit_hz;

	devfreq_get_freq_range(link->devfreq, &floor_hz, &limit_hz);

	/*
	 * The result of rounding can change with a parent clock's rate. If the top
	 * OPP is allowed, report exactly max_hz, so that such a change does not
	 * look like throttling.
	 */
	if (limit_hz < link->top_opp_hz)
		limit_hz = min(scaling_round(link, limit_hz), link->max_hz);
	else
		limit_hz = link->max_hz;

	WRITE_ONCE(link->tel->freq_limit_hz, limit_hz);
	drm_telemetry_set_freq(link->tel, scaling_rate(link, opp_hz));
}

/*
 * devfreq calls this with &devfreq.lock held each time it sets a target frequency,
 * even an unchanged one. That also covers changes of the limit, because devfreq
 * sets a target after each of them, whichever governor is in use.
 */
static int scaling_notify(struct notifier_block *nb, unsigned long stage, void *data)
{
	const struct devfreq_freqs *freqs = data;

	if (stage == DEVFREQ_POSTCHANGE)
		scaling_update(container_of(nb, struct drm_telemetry_scaling, nb), freqs->new);

	return NOTIFY_OK;
}

/* Takes &devfreq.lock. @clk is the clock that the OPPs set, or NULL. */
int drm_telemetry_scaling_attach(struct drm_telemetry_scaling *link, struct drm_telemetry *tel,
				 struct devfreq *devfreq, struct clk *clk)
{
	/* The table is sorted, in either ascending or descending order. */
	unsigned long first_hz = devfreq->freq_table[0];
	unsigned long last_hz = devfreq->freq_table[devfreq->max_state - 1];
	int ret;

	link->tel = tel;
	link->devfreq = devfreq;
	link->clk = clk;
	link->top_opp_hz = max(first_hz, last_hz);
	link->max_hz = scaling_round(link, link->top_opp_hz);
	link->nb.notifier_call = scaling_notify;
	ret = devfreq_register_notifier(devfreq, &link->nb, DEVFREQ_TRANSITION_NOTIFIER);
	if (ret)
		return ret;

	drm_telemetry_set_scaling(tel, &devfreq->profile->polling_ms,
				  scaling_round(link, min(first_hz, last_hz)), link->max_hz);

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
