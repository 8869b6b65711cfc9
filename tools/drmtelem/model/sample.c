// SPDX-License-Identifier: MIT
#include <math.h>

#include "model/sample.h"

uint64_t device_period(const struct device *dev)
{
	return dt_period(dev->period_ns);
}

void *device_priv(struct device *dev, size_t size)
{
	if (!dev->priv)
		dev->priv = xzalloc(size);
	return dev->priv;
}

struct dt_part *parts_add(struct dt_parts *parts, const char *name)
{
	return must(dt_parts_add(parts, name));
}

void sample_copy(struct drmtelem_sample *to, const struct drmtelem_sample *from)
{
	if (dt_sample_copy(to, from))
		out_of_memory();
}

void parts_append(struct dt_parts *to, const struct dt_parts *from)
{
	for (size_t i = 0; i < from->count; i++)
		*parts_add(to, "") = from->at[i];
}

struct dt_part *parts_need(struct dt_parts *parts, const char *name, size_t limit)
{
	struct dt_part *part = dt_parts_find(parts, name);

	return part || parts->count >= limit ? part : parts_add(parts, name);
}

void sample_set_slept(struct drmtelem_sample *sample, uint64_t asleep_ns)
{
	if (asleep_ns == UNKNOWN || !sample->window_ns)
		sample->slept = dt_sample_is_sleep(sample);
	else if (isnan(sample->load_percent))
		sample->slept = asleep_ns >= sample->window_ns;
	else
		sample->slept = !sample->load_percent && asleep_ns > sample->window_ns / 2;
}

bool sample_is_sleep_so_far(const struct drmtelem_sample *sample)
{
	return sample->suspended && dt_sample_is_still(sample) &&
	       sample->window_suspended_ns == UNKNOWN;
}

uint64_t sample_merged_sleep(const struct drmtelem_sample *sample,
			     const struct drmtelem_sample *earlier)
{
	uint64_t since = dt_step(sample->timestamp_ns, earlier->timestamp_ns);
	uint64_t asleep = sample_time_asleep(sample, earlier);

	/* After lost windows, or in a line of "watch --interval", the sleep may be anywhere. */
	if (!earlier->suspended || since > sample->window_ns ||
	    sample->window_suspended_ns != UNKNOWN)
		return 0;
	return asleep < since ? asleep : 0;
}

bool sample_throttled(const struct drmtelem_sample *sample, const struct device *dev)
{
	return dev->freq_max_hz != UNKNOWN && sample->freq_limit_hz < dev->freq_max_hz;
}

uint64_t sample_time_asleep(const struct drmtelem_sample *sample,
			    const struct drmtelem_sample *earlier)
{
	uint64_t since = dt_step(sample->timestamp_ns, earlier->timestamp_ns);
	uint64_t asleep = dt_step(sample->suspended_ns, earlier->suspended_ns);
	uint64_t seen = min_u64(since, sample->window_ns);

	if (asleep == UNKNOWN || since == UNKNOWN)
		return UNKNOWN;
	/* If the device was awake in this window, the lost windows take all the sleep that fits. */
	if (!dt_sample_is_still(sample))
		asleep -= min_u64(asleep, since - seen);
	return min_u64(asleep, seen);
}

uint64_t sample_guess_asleep(const struct drmtelem_sample *window, const struct device *dev,
			     bool after_suspend)
{
	bool has_clock = dev->freq_max_hz != UNKNOWN && window->busy_ns != UNKNOWN;

	/* A clock that gives no cycles is firmware's, and may be unknown in any idle window. */
	if (window->busy_cycles == UNKNOWN && window->suspended_ns != UNKNOWN)
		has_clock = false;
	if (!dt_sample_is_still(window) || !(after_suspend || has_clock))
		return 0;
	return min_u64(window->window_ns, window->suspended_ns);
}
