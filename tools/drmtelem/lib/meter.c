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
		dt_sample_span(&meter->reading, &meter->base);
		meter->measuring = meter->reading.window_ns < period_ns;
	} else if (sample->window_ns <= period_ns / 2) {
		err = dt_sample_copy(&meter->base, sample);
		dt_sample_rewind(&meter->base);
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
