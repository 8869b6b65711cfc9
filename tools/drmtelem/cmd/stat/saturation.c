// SPDX-License-Identifier: MIT
#include "cmd/stat/saturation.h"
#include "cmd/stat/sums.h"

/* In whole numbers, since a load as a double can fall on either side of exactly 99%. */
static bool is_full(uint64_t busy_ns, uint64_t window_ns, uint64_t units)
{
	uint64_t most_ns;

	return busy_ns != UNKNOWN && !__builtin_mul_overflow(window_ns, units, &most_ns) &&
	       busy_ns >= most_ns - most_ns / 100;
}

static bool is_saturated(const struct drmtelem_sample *window)
{
	if (window->window_busy_ns != UNKNOWN)
		return is_full(window->window_busy_ns, window->window_ns, 1);
	for (size_t i = 0; i < window->engines.count; i++) {
		const struct dt_part *engine = &window->engines.at[i];

		if (is_full(engine->window_busy_ns, window->window_ns, engine->capacity))
			return true;
	}
	return false;
}

static uint64_t full_window(uint64_t period_ns)
{
	return period_ns - period_ns / 4;
}

void saturation_break(struct saturation *all, uint64_t period_ns)
{
	if (all->counted_ns && all->length_ns >= full_window(period_ns)) {
		add_known(&all->total_ns, all->counted_ns);
		all->longest_ns = max_u64(all->longest_ns, all->counted_ns);
	}
	*all = (struct saturation){ .total_ns = all->total_ns, .longest_ns = all->longest_ns };
}

void saturation_add(struct saturation *all, const struct drmtelem_sample *window,
		    uint64_t counted_ns, bool slept, uint64_t period_ns)
{
	if (!window->window_ns)
		return;
	if (isnan(window->load_percent)) {
		saturation_break(all, period_ns);
		return;
	}
	if (counted_ns && all->total_ns == UNKNOWN) {
		all->total_ns = 0;
		all->longest_ns = 0;
	}

	if (is_saturated(window)) {
		add_known(&all->length_ns, window->window_ns);
		add_known(&all->counted_ns, counted_ns);
		add_known(&all->since_skip_ns, window->window_ns);
		if (all->since_skip_ns >= full_window(period_ns))
			all->skipped_ns = 0;
		return;
	}
	/* The short windows add up, or a load that alternates quickly would pass for saturation. */
	add_known(&all->skipped_ns, window->window_ns);
	all->since_skip_ns = 0;
	if (slept || !all->length_ns || all->skipped_ns >= period_ns / 10)
		saturation_break(all, period_ns);
}
