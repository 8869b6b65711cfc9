// SPDX-License-Identifier: MIT
#include <errno.h>

#include "meter.h"

#define DEFAULT_PERIOD_NS	50000000
#define STALE_PERIODS		4

uint64_t dt_period(uint64_t period_ns)
{
	return period_ns && period_ns != DRMTELEM_UNKNOWN ? period_ns : DEFAULT_PERIOD_NS;
}

/* Our clock may be in another time namespace than the kernel's, so only lengths are compared. */
bool dt_sample_is_stale(const struct drmtelem_sample *sample, uint64_t period_ns,
			uint64_t watched_ns)
{
	return !sample->suspended && sample->window_ns > STALE_PERIODS * period_ns + watched_ns;
}

bool dt_sample_is_short(const struct drmtelem_sample *sample, uint64_t period_ns)
{
	return sample->window_ns < period_ns - period_ns / 4;
}

/*
 * A short sleep is likely to be the gap between two frames. A measurement starts and
 * ends where such a sleep starts, so that it covers a whole number of frames.
 */
static void drop_short_sleep(struct drmtelem_sample *sample, uint64_t period_ns)
{
	if (!dt_sample_is_short(sample, period_ns) || !dt_sample_is_still(sample))
		return;
	sample->window_suspended_ns = sample->suspended_ns < sample->window_ns ? 0 :
				      sample->window_ns;
	dt_sample_rewind(sample);
}

int dt_meter_feed(struct dt_meter *meter, const struct drmtelem_sample *sample, uint64_t period_ns,
		  uint64_t watched_ns)
{
	bool has_totals = dt_sample_has_totals(sample), first = !meter->fed;
	int err = dt_sample_copy(&meter->reading, sample);

	if (err)
		return err;
	meter->fed = true;
	if (first && sample->reports_load && dt_sample_is_stale(sample, period_ns, watched_ns)) {
		/* If that window had any unseen work, however long ago, it has no totals. */
		err = dt_sample_copy(&meter->base, sample);
		meter->measuring = true;
		meter->needs_base = !has_totals;
	} else if (meter->measuring && sample->timestamp_ns == meter->base.timestamp_ns) {
		/* No window has ended since the base. */
		return 0;
	} else if (meter->needs_base) {
		err = dt_sample_copy(&meter->base, sample);
		meter->measuring = has_totals;
		meter->needs_base = false;
	} else if (!has_totals || dt_sample_misses_load(sample)) {
		meter->measuring = false;
	} else if (meter->measuring) {
		drop_short_sleep(&meter->reading, period_ns);
		dt_sample_span(&meter->reading, &meter->base);
		meter->measuring = meter->reading.window_ns < period_ns;
	} else if (dt_sample_is_short(sample, period_ns)) {
		err = dt_sample_copy(&meter->base, sample);
		drop_short_sleep(&meter->base, period_ns);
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
