// SPDX-License-Identifier: MIT
#include "model/gauge.h"

bool gauge_feed(struct gauge *gauge, const struct source *src, const struct device *dev,
		const struct sample *sample)
{
	bool has_totals = sample_has_totals(sample);
	uint64_t period_ns = device_period(dev);
	bool first = !gauge->fed;

	gauge->fed = true;
	sample_copy(&gauge->reading, sample);
	if (first && sample_reports_load(sample) && source_is_history(src, dev, sample)) {
		/* Any unseen work in that window, however long ago, has cost it its totals. */
		sample_copy(&gauge->base, sample);
		gauge->measuring = true;
		gauge->needs_base = !has_totals;
	} else if (gauge->measuring && sample->timestamp_ns == gauge->base.timestamp_ns) {
		/* No window has ended since. */
		return false;
	} else if (gauge->needs_base) {
		sample_copy(&gauge->base, sample);
		gauge->measuring = has_totals;
		gauge->needs_base = false;
	} else if (!has_totals || sample_misses_load(sample)) {
		gauge->measuring = false;
	} else if (gauge->measuring) {
		sample_span(&gauge->reading, &gauge->base);
		gauge->measuring = gauge->reading.window_ns < period_ns;
	} else if (sample->window_ns <= period_ns / 2) {
		sample_copy(&gauge->base, sample);
		sample_rewind(&gauge->base);
		gauge->measuring = true;
	}
	return !gauge->measuring;
}

void gauge_free(struct gauge *gauge)
{
	sample_free(&gauge->base);
	sample_free(&gauge->reading);
	*gauge = (struct gauge){};
}
