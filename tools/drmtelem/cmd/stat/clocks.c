// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include "cmd/stat/clocks.h"

/* Far more frequencies than a device has. It bounds what a damaged recording costs. */
#define FREQS_LIMIT	1024

/* An interval that ends asleep has a mean clock, which need not be a real one. */
static bool has_real_clock(const struct drmtelem_sample *sample)
{
	return sample->freq_hz != UNKNOWN &&
	       (!sample->suspended || sample->window_suspended_ns == UNKNOWN);
}

static void add_frequency(struct clocks *clocks, uint64_t hz, uint64_t time_ns)
{
	struct residency *freqs = clocks->at;
	size_t i = 0, count = clocks->count;

	while (i < count && freqs[i].hz < hz)
		i++;
	if (count == FREQS_LIMIT) {
		/* The list is full, so the nearest frequency in it gets the time. */
		if (i == count || (i && hz - freqs[i - 1].hz < freqs[i].hz - hz))
			i--;
	} else if (i == count || freqs[i].hz != hz) {
		freqs = xreallocarray(freqs, count + 1, sizeof(*freqs));
		memmove(&freqs[i + 1], &freqs[i], (count - i) * sizeof(*freqs));
		freqs[i] = (struct residency){ .hz = hz };
		clocks->at = freqs;
		clocks->count++;
	}
	add_known(&freqs[i].time_ns, time_ns);
	clocks->time_ns += (double)time_ns;
}

void clocks_add_time(struct clocks *clocks, const struct drmtelem_sample *sample,
		     uint64_t awake_ns)
{
	if (sample->freq_hz == UNKNOWN || !awake_ns)
		return;
	mean_add(&clocks->mean, (double)sample->freq_hz, awake_ns);
	if (has_real_clock(sample))
		add_frequency(clocks, sample->freq_hz, awake_ns);
}

bool clocks_follow(struct clocks *clocks, const struct drmtelem_sample *sample)
{
	uint64_t last_hz = clocks->last_hz, hz = sample->freq_hz;
	/* An interval that ends just after a resume has a mean clock too, of four digits. */
	uint64_t rounding = sample->window_suspended_ns == UNKNOWN ? 0 : hz / 1000;

	if (!has_real_clock(sample))
		return false;
	clocks->last_hz = hz;
	return last_hz != UNKNOWN && max_u64(hz, last_hz) - min_u64(hz, last_hz) > rounding;
}
