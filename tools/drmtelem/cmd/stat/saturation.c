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

void saturation_add(struct saturation *all, const struct drmtelem_sample *window,
		    uint64_t counted_ns)
{
	bool known = !isnan(window->load_percent);

	if (!counted_ns)
		return;
	if (known && all->total_ns == UNKNOWN)
		*all = (struct saturation){};
	if (!known || !is_saturated(window)) {
		all->stretch_ns = 0;
		return;
	}
	add_known(&all->total_ns, counted_ns);
	add_known(&all->stretch_ns, counted_ns);
	all->longest_ns = max_u64(all->longest_ns, all->stretch_ns);
}
