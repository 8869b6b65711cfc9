// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The arithmetic for &drm_telemetry_funcs.get_gauge: when the next reading is due,
 * how long a reading stays valid, and how it converts to busy time. See rule 10 of
 * Documentation/gpu/drm-telemetry.rst.
 */

#include <linux/export.h>
#include <linux/math64.h>
#include <linux/minmax.h>
#include <linux/time64.h>

#include <drm/drm_util.h>

#include "drm_telemetry_gauge.h"

/*
 * The interval between readings while there is unseen work but no listener. Without
 * these readings, a monitor that queries the total once a minute would get a whole
 * minute's busy time from a single reading.
 */
#define UNWATCHED_INTERVAL_NS	NSEC_PER_SEC

/*
 * A frequency from the gauge expires after this many periods. A busy device's gauge
 * is read each period. An idle device's is not read, so its frequency becomes
 * unknown.
 */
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
 * The time of the next reading while there is no listener. A new user queue starts
 * out idle and may be gone again before the slow interval has passed. So read each
 * period during the first UNWATCHED_INTERVAL_NS of unseen work.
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
 * Fill in @load's frequency and sampled busy time from the last gauge reading.
 * @unseen_ns is how long unseen work has existed since the previous get_load call.
 */
void drm_telemetry_gauge_fill(const struct drm_telemetry_gauge_state *g, u64 period_ns,
			      u64 unseen_ns, struct drm_telemetry_load *load)
{
	u64 max_gap_ns = 2 * gauge_unwatched_interval(period_ns);

	if (g->last.freq_hz && gauge_holds(g, load->now_ns, CLOCK_MAX_AGE_PERIODS * period_ns))
		load->freq_hz = g->last.freq_hz;

	/* Do not use a reading that is too old, or stretch one over too long a time. */
	if (load->unseen && g->last.busy_percent >= 0 && unseen_ns <= max_gap_ns &&
	    gauge_holds(g, load->now_ns, max_gap_ns))
		load->sampled_ns = mul_u64_u32_div(unseen_ns, min(g->last.busy_percent, 100), 100);
}
EXPORT_SYMBOL_FOR_TESTS_ONLY(drm_telemetry_gauge_fill);
