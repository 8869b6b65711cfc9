// SPDX-License-Identifier: MIT
/* Loads that take more than one query. */
#include <errno.h>
#include <math.h>
#include <time.h>

#include "internal.h"
#include "measure.h"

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

static int wait_for(struct drmtelem *ctx, uint64_t ns)
{
	struct timespec length = { (time_t)(ns / DT_NS_PER_S), (long)(ns % DT_NS_PER_S) };

	return nanosleep(&length, NULL) ? dt_fail_errno(ctx, -errno, "wait for a period") : 0;
}

int drmtelem_measure(struct drmtelem_device *dev, const struct drmtelem_sample **sample)
{
	int ret;

	do {
		ret = dt_measure_step(dev) ?: wait_for(dev->ctx, period_of(dev));
	} while (!ret);
	dt_sample_swap(&dev->meter.reading, &dev->ctx->requests.msg.sample);
	dt_meter_release(&dev->meter);
	*sample = &dev->ctx->requests.msg.sample;
	return ret < 0 ? ret : 0;
}

/* Take a step for each device, and wait if one needs another. Returns as dt_measure_step(). */
static int step_all(struct drmtelem *ctx)
{
	uint64_t wait_ns = UINT64_MAX;

	for (size_t i = 0; i < ctx->devices.count; i++) {
		struct drmtelem_device *dev = ctx->devices.at[i];
		int ret = dt_measure_step(dev);

		if (ret < 0 && ret != -ENODEV)
			return ret;
		if (!ret && period_of(dev) < wait_ns)
			wait_ns = period_of(dev);
	}
	return wait_ns == UINT64_MAX ? 1 : wait_for(ctx, wait_ns);
}

static void release_meters(struct drmtelem *ctx)
{
	for (size_t i = 0; i < ctx->devices.count; i++)
		dt_meter_release(&ctx->devices.at[i]->meter);
}

int drmtelem_measure_all(struct drmtelem *ctx)
{
	int ret;

	release_meters(ctx);
	do {
		ret = step_all(ctx);
	} while (!ret);
	if (ret > 0)
		return 0;
	release_meters(ctx);
	return ret;
}

int drmtelem_query_span(struct drmtelem_device *dev, const struct drmtelem_sample **sample)
{
	struct drmtelem_sample *now = &dev->ctx->requests.msg.sample, *then = &dev->previous;
	int err = then->timestamp_ns ? drmtelem_query(dev, sample) : drmtelem_measure(dev, sample);

	/* Whatever drmtelem_measure_all() has kept is now out of date. */
	if (dev->meter.fed)
		dt_meter_release(&dev->meter);
	/* This call never fails for a signal. Give no load, but have a start for the next. */
	if (err == -EINTR) {
		err = drmtelem_query(dev, sample);
		now->load_percent = NAN;
	}
	if (err)
		return err;
	if (now->timestamp_ns > then->timestamp_ns) {
		if (then->timestamp_ns)
			dt_sample_span(now, then);
		dt_sample_swap(then, now);
		*sample = then;
	} else if (dt_sample_is_short(now, period_of(dev)) || dt_sample_is_sleep(now)) {
		/* The last window is only part of a frame. Repeat the last span instead. */
		struct dt_parts old_regions = then->regions;

		/* These belong to no window: the kernel reads them for each answer. */
		then->resets = now->resets;
		then->freq_limit_hz = now->freq_limit_hz;
		then->regions = now->regions;
		now->regions = old_regions;
		*sample = then;
	}
	return 0;
}

int drmtelem_query_load(struct drmtelem_device *dev, double *percent)
{
	const struct drmtelem_sample *sample;
	int err = drmtelem_query_span(dev, &sample);

	if (!err)
		*percent = sample->load_percent;
	return err;
}
