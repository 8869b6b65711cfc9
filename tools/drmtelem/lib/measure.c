// SPDX-License-Identifier: MIT
/* Loads that take more than one query. */
#include <errno.h>
#include <math.h>
#include <time.h>

#include "internal.h"
#include "measure.h"

#define NS_PER_S 1000000000

static uint64_t period_of(const struct drmtelem_device *dev)
{
	return dt_period(dev->value[DRMTELEM_DEVICE_PERIOD_NS]);
}

int dt_measure_step(struct drmtelem_device *dev)
{
	const struct drmtelem_sample *answer;
	int ret;

	if (dev->meter.fed && !dev->meter.measuring)
		return 1;
	ret = drmtelem_query(dev, &answer);
	if (ret)
		return ret;
	ret = dt_meter_feed(&dev->meter, answer, period_of(dev), 0);
	return ret < 0 ? dt_fail_errno(dev->ctx, ret, "keep a sample") : ret;
}

int drmtelem_measure(struct drmtelem_device *dev, const struct drmtelem_sample **sample)
{
	uint64_t period_ns = period_of(dev);
	struct timespec period = { (time_t)(period_ns / NS_PER_S), (long)(period_ns % NS_PER_S) };
	int ret;

	while (!(ret = dt_measure_step(dev))) {
		if (nanosleep(&period, NULL)) {
			ret = dt_fail_errno(dev->ctx, -errno, "wait for a period");
			break;
		}
	}
	dt_sample_swap(&dev->meter.reading, &dev->ctx->requests.msg.sample);
	dt_meter_release(&dev->meter);
	*sample = &dev->ctx->requests.msg.sample;
	return ret < 0 ? ret : 0;
}

int drmtelem_query_load(struct drmtelem_device *dev, double *percent)
{
	struct drmtelem_sample *now = &dev->ctx->requests.msg.sample, *then = &dev->previous;
	const struct drmtelem_sample *answer;
	int err = then->timestamp_ns ? drmtelem_query(dev, &answer) :
				       drmtelem_measure(dev, &answer);

	/* This call has never failed for a signal. Give no load, but have a start for the next. */
	if (err == -EINTR) {
		err = drmtelem_query(dev, &answer);
		now->load_percent = NAN;
	}
	if (err)
		return err;
	if (now->timestamp_ns > then->timestamp_ns) {
		if (then->timestamp_ns)
			dt_sample_span(now, then);
		*percent = now->load_percent;
		dt_sample_swap(then, now);
	} else if (dt_sample_is_short(now, period_of(dev)) || dt_sample_is_sleep(now)) {
		/* The last window is only part of a frame. */
		*percent = then->load_percent;
	} else {
		*percent = now->load_percent;
	}
	return 0;
}
