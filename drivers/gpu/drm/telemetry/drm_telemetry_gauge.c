// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* How often a gauge is read, how long a reading holds, and the busy time that it stands for. */

#include <linux/export.h>
#include <linux/math64.h>
#include <linux/minmax.h>
#include <linux/time64.h>

#include <drm/drm_util.h>

#include "drm_telemetry_gauge.h"

/* With no listener. A counter that is scraped once a minute must not rest on one reading. */
#define UNWATCHED_INTERVAL_NS	NSEC_PER_SEC

/* A busy device's clock is read each period. An idle one's is not read, and soon unknown. */
#define CLOCK_MAX_AGE_PERIODS	3

static u64 gauge_unwatched_interval(u64 period_ns)
{
	return max_t(u64, period_ns, UNWATCHED_INTERVAL_NS);
}

/* The earliest time for the next reading */
u64 drm_telemetry_gauge_due(const struct drm_telemetry_gauge_state *g, u64 period_ns)
{
	return g->asked_ns ? g->asked_ns + period_ns : 0;
}

/*
 * The time of the next reading with no listener. A queue is idle when it is made,
 * and may be gone within the interval, so its first one is read at the full rate.
 */
u64 drm_telemetry_gauge_due_unwatched(const struct drm_telemetry_gauge_state *g, u64 period_ns,
				      u64 unseen_since_ns)
{
	if (g->asked_ns < unseen_since_ns + UNWATCHED_INTERVAL_NS)
		return drm_telemetry_gauge_due(g, period_ns);

	return g->asked_ns + gauge_unwatched_interval(period_ns);
}
EXPORT_SYMBOL_FOR_TESTS_ONLY(drm_telemetry_gauge_due_unwatched);

static bool gauge_holds(const struct drm_telemetry_gauge_state *g, u64 now_ns, u64 max_age_ns)
{
	return g->answered_ns && now_ns <= g->answered_ns + max_age_ns;
}

/*
 * Add the last reading to @load. There has been unseen work for @unseen_ns since
 * the load was last read.
 */
void drm_telemetry_gauge_fill(const struct drm_telemetry_gauge_state *g, u64 period_ns,
			      u64 unseen_ns, struct drm_telemetry_load *load)
{
	u64 max_gap_ns = 2 * gauge_unwatched_interval(period_ns);

	if (g->last.freq_hz && gauge_holds(g, load->now_ns, CLOCK_MAX_AGE_PERIODS * period_ns))
		load->freq_hz = g->last.freq_hz;

	/* A reading says nothing of times long before it, or long after. */
	if (load->unseen && g->last.busy_percent >= 0 && unseen_ns <= max_gap_ns &&
	    gauge_holds(g, load->now_ns, max_gap_ns))
		load->sampled_ns = mul_u64_u32_div(unseen_ns, min(g->last.busy_percent, 100), 100);
}
EXPORT_SYMBOL_FOR_TESTS_ONLY(drm_telemetry_gauge_fill);
