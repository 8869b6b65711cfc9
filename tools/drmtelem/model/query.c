// SPDX-License-Identifier: MIT
/* Asking a live source about a device now, as opposed to following its events. */
#include <errno.h>

#include "base/clock.h"
#include "lib/measure.h"
#include "model/provider.h"
#include "model/query.h"

void live_copy_sample(struct drmtelem_sample *sample, const struct drmtelem_sample *from)
{
	sample_copy(sample, from);
	sample->time_ns = wallclock_at(sample->timestamp_ns);
	sample_set_slept(sample, sample->window_suspended_ns);
}

static int ask(struct source *src, struct device *dev,
	       int (*how)(struct drmtelem_device *dev, const struct drmtelem_sample **sample))
{
	const struct drmtelem_sample *answer;
	const struct link *link = dev->link;
	int err = dev->present ? how(link->handle, &answer) : -ENODEV;

	dev->answered = !err;
	if (err)
		return err == -ENODEV ? 0 : provider_fail(((struct live *)src)->ctx, err);
	live_copy_sample(&dev->answer, answer);
	return 1;
}

int source_query(struct source *src, struct device *dev)
{
	return ask(src, dev, drmtelem_query);
}

int source_query_all(struct source *src)
{
	for (size_t i = 0; i < src->selected.count; i++)
		if (source_query(src, src->selected.at[i]) < 0)
			return -1;
	return 0;
}

/* Take one step for each device. Returns 0 and sets @wait_ns, to NEVER if all are done, or -1. */
static int measure_all(struct source *src, bool (*wanted)(const struct device *dev),
		       uint64_t *wait_ns)
{
	struct device *dev;

	*wait_ns = NEVER;
	for (size_t i = 0; (dev = source_device(src, i)); i++) {
		const struct link *link = dev->link;
		bool takes_part = dev->present && (!wanted || wanted(dev));
		int ret = takes_part ? dt_measure_step(link->handle) : 1;

		if (ret < 0 && ret != -ENODEV)
			return provider_fail(((struct live *)src)->ctx, ret);
		if (!ret)
			*wait_ns = min_u64(*wait_ns, device_period(dev));
	}
	return 0;
}

int source_measure(struct source *src, bool (*wanted)(const struct device *dev))
{
	struct device *dev;
	uint64_t wait_ns;
	int err;

	/* All are measured over the same time, after which drmtelem_measure() need not wait. */
	while (!(err = measure_all(src, wanted, &wait_ns)) && wait_ns != NEVER)
		sleep_ns(wait_ns);
	for (size_t i = 0; !err && (dev = source_device(src, i)); i++)
		if ((!wanted || wanted(dev)) && ask(src, dev, drmtelem_measure) < 0)
			return -1;
	return err;
}

static uint64_t time_open(const struct source *src)
{
	return now_ns() - ((const struct live *)src)->opened_ns;
}

bool source_is_stale(const struct source *src, const struct device *dev,
		     const struct drmtelem_sample *sample)
{
	return dt_sample_is_stale(sample, device_period(dev), time_open(src));
}

bool source_feed(const struct source *src, const struct device *dev, struct dt_meter *meter,
		 const struct drmtelem_sample *sample)
{
	int ret = dt_meter_feed(meter, sample, device_period(dev), time_open(src));

	if (ret < 0)
		out_of_memory();
	return ret;
}
