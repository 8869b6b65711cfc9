// SPDX-License-Identifier: MIT
#include "gauge.h"

bool gauge_feed(struct gauge *gauge, const struct source *src, const struct device *dev,
		const struct sample *sample)
{
	bool has_totals = sample->busy_ns != UNKNOWN || sample->n_engines;
	uint64_t period_ns = device_period(dev);
	bool first = !gauge->fed;

	gauge->fed = true;
	sample_copy(&gauge->reading, sample);
	if (has_totals && first && source_is_history(src, dev, sample)) {
		sample_copy(&gauge->base, sample);
		gauge->measuring = true;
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
