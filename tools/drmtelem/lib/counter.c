// SPDX-License-Identifier: MIT
#include "counter.h"

#define DIP_LIMIT_NS	DT_NS_PER_S	/* a fall by more work than this is a reset */
#define JOB_LIMIT_NS	(10 * DT_NS_PER_S) /* some drivers add a job's whole time when it ends */

/*
 * What a counter has gained since it was @from, or unknown. At full load it gains @rate
 * each nanosecond. After a dip, *@value is raised to @from, as drm-usage-stats.rst asks.
 */
static uint64_t gain(uint64_t *value, uint64_t from, uint64_t *before_reset, double rate,
		     uint64_t window_ns)
{
	if (*value < from) {
		if (*value < from / 2 || (double)(from - *value) > rate * DIP_LIMIT_NS) {
			*before_reset = from;
			return DRMTELEM_UNKNOWN;
		}
		*value = from;
	}
	if (*value >= *before_reset) {
		/* A leap to the old level, far more than full load gives, ends a deep dip. */
		if ((double)(*value - from) > 2 * rate * (double)window_ns && *before_reset > from)
			from = *before_reset;
		*before_reset = 0;
	}
	if ((double)(*value - from) > rate * (double)(window_ns + JOB_LIMIT_NS))
		return DRMTELEM_UNKNOWN;
	return *value - from;
}

static uint64_t busy_from_cycles(struct fdinfo_counter *now, const struct fdinfo_counter *then,
				 double capacity, uint64_t window_ns)
{
	uint64_t total = dt_step(now->total_cycles, then->total_cycles), cycles;
	double per_ns = (double)total / (double)window_ns, busy_ns;

	if (!total || total == DRMTELEM_UNKNOWN || now->cycles == DRMTELEM_UNKNOWN ||
	    then->cycles == DRMTELEM_UNKNOWN)
		return DRMTELEM_UNKNOWN;
	cycles = gain(&now->cycles, then->cycles, &now->before_reset, capacity * per_ns, window_ns);
	busy_ns = (double)cycles / per_ns;
	return cycles != DRMTELEM_UNKNOWN && busy_ns < 0x1p64 ? (uint64_t)busy_ns :
								DRMTELEM_UNKNOWN;
}

void dt_counters_measure(struct fdinfo *now, const struct fdinfo *then, uint64_t window_ns,
			 bool from_zero)
{
	for (size_t i = 0; i < now->engines.count; i++) {
		struct dt_part *engine = &now->engines.at[i];
		const struct dt_part *old = dt_parts_find(&then->engines, engine->name);
		struct fdinfo_counter *counter = &now->counters[i];
		double capacity = (double)engine->capacity;
		const struct fdinfo_counter *old_counter;

		if (!old) {
			/* More work than fits in the window is from before it. */
			if (from_zero && (double)engine->busy_ns <= capacity * (double)window_ns)
				engine->window_busy_ns = engine->busy_ns;
			continue;
		}
		old_counter = &then->counters[old - then->engines.at];
		counter->before_reset = old_counter->before_reset;
		if (engine->busy_ns == DRMTELEM_UNKNOWN)
			engine->window_busy_ns = busy_from_cycles(counter, old_counter, capacity,
								  window_ns);
		else if (old->busy_ns != DRMTELEM_UNKNOWN)
			engine->window_busy_ns = gain(&engine->busy_ns, old->busy_ns,
						      &counter->before_reset, capacity, window_ns);
	}
}
