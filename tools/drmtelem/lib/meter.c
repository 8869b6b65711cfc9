// SPDX-License-Identifier: MIT
#include <errno.h>

#include "meter.h"

#define DEFAULT_PERIOD_NS	50000000

uint64_t dt_period(uint64_t period_ns)
{
	return period_ns && period_ns != DRMTELEM_UNKNOWN ? period_ns : DEFAULT_PERIOD_NS;
}

/* Our clock may be in another time namespace than the kernel's, so only lengths are compared. */
bool dt_sample_is_stale(const struct drmtelem_sample *sample, uint64_t period_ns,
			uint64_t watched_ns)
{
	return !sample->suspended && sample->window_ns > DT_LONG_PERIODS * period_ns + watched_ns;
}

bool dt_sample_is_short(const struct drmtelem_sample *sample, uint64_t period_ns)
{
	return sample->window_ns < period_ns - period_ns / 4;
}

/* Whether the window may be the sleep between two frames. A longer sleep is a load of 0. */
static bool may_be_gap(const struct drmtelem_sample *sample, uint64_t period_ns)
{
	return sample->reports_load && dt_sample_is_still(sample) &&
	       sample->window_ns < DT_LONG_PERIODS * period_ns;
}

/* Without a clock, a sleep that has ended looks like an idle window. Only totals can tell. */
static bool is_gap(const struct dt_meter *meter, const struct drmtelem_sample *sample,
		   uint64_t period_ns)
{
	const struct drmtelem_sample *earlier = meter->measuring ? &meter->base : &meter->reading;
	uint64_t asleep = dt_step(sample->suspended_ns, earlier->suspended_ns);

	return may_be_gap(sample, period_ns) &&
	       (dt_sample_is_sleep(sample) ||
		(meter->fed && asleep != DRMTELEM_UNKNOWN && asleep >= sample->window_ns));
}

/* Make @sample end where its window starts, and count that window as asleep. */
static void drop_gap(struct drmtelem_sample *sample)
{
	sample->window_suspended_ns = sample->suspended_ns < sample->window_ns ? 0 :
				      sample->window_ns;
	dt_sample_rewind(sample);
}

/* Whether the first sample can be neither the reading nor the base to measure from. */
static bool needs_base(const struct drmtelem_sample *sample, uint64_t period_ns, bool stale)
{
	/* If a stale window had any unseen work, however long ago, it has no totals. */
	if (stale)
		return !dt_sample_has_totals(sample);
	return may_be_gap(sample, period_ns) && sample->suspended_ns != DRMTELEM_UNKNOWN &&
	       sample->suspended_ns >= sample->window_ns;
}

/* A measurement starts and ends at the start of a gap if it can, to cover whole frames. */
int dt_meter_feed(struct dt_meter *meter, const struct drmtelem_sample *sample, uint64_t period_ns,
		  uint64_t watched_ns)
{
	bool stale = sample->reports_load && dt_sample_is_stale(sample, period_ns, watched_ns);
	bool gap = is_gap(meter, sample, period_ns), first = !meter->fed, start = false;
	bool measurable = gap || dt_sample_has_totals(sample);
	int err = dt_sample_copy(&meter->reading, sample);

	if (err)
		return err;
	meter->fed = true;
	if (first && !gap && (stale || needs_base(sample, period_ns, stale))) {
		meter->needs_base = needs_base(sample, period_ns, stale);
		start = true;
	} else if (meter->measuring && sample->timestamp_ns == meter->base.timestamp_ns) {
		/* No window has ended since the base. */
		return 0;
	} else if (meter->needs_base) {
		meter->needs_base = false;
		meter->measuring = false;
		start = measurable;
	} else if (!measurable || dt_sample_misses_load(sample)) {
		meter->measuring = false;
	} else if (meter->measuring) {
		if (gap)
			drop_gap(&meter->reading);
		dt_sample_span(&meter->reading, &meter->base);
		meter->measuring = meter->reading.window_ns < period_ns;
	} else {
		start = gap || dt_sample_is_short(sample, period_ns);
	}

	if (start) {
		err = dt_sample_copy(&meter->base, sample);
		if (gap)
			drop_gap(&meter->base);
		meter->measuring = true;
	}
	return err ?: !meter->measuring;
}

void dt_meter_release(struct dt_meter *meter)
{
	dt_sample_release(&meter->base);
	dt_sample_release(&meter->reading);
	*meter = (struct dt_meter){};
}
