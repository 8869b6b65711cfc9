// SPDX-License-Identifier: MIT
/* The source that is the running kernel, through libdrmtelem. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/stop.h"
#include "model/provider.h"
#include "model/query.h"

static void read_device(struct device *dev, const struct drmtelem_device *handle)
{
	dev->primary_minor = drmtelem_device_get(handle, DRMTELEM_DEVICE_PRIMARY_MINOR);
	dev->render_minor = drmtelem_device_get(handle, DRMTELEM_DEVICE_RENDER_MINOR);
	dev->accel_minor = drmtelem_device_get(handle, DRMTELEM_DEVICE_ACCEL_MINOR);
	dev->period_ns = drmtelem_device_get(handle, DRMTELEM_DEVICE_PERIOD_NS);
	dev->freq_min_hz = drmtelem_device_get(handle, DRMTELEM_DEVICE_FREQ_MIN_HZ);
	dev->freq_max_hz = drmtelem_device_get(handle, DRMTELEM_DEVICE_FREQ_MAX_HZ);
}

/* Return our device for @handle: the old one if it has been replugged, or else a new one. */
static struct device *adopt(struct live *live, struct drmtelem_device *handle)
{
	const struct device key = {
		.name = (char *)drmtelem_device_name(handle),
		.bus_id = (char *)drmtelem_device_bus_id(handle),
		.driver = (char *)drmtelem_device_driver(handle),
	};
	const struct device_list *all = &live->source.all;
	struct device *dev = NULL;
	struct link *link;

	for (size_t i = 0; i < all->count && !dev; i++) {
		link = all->at[i]->link;
		if (!link->handle && !device_compare(all->at[i], &key))
			dev = all->at[i];
	}
	if (dev) {
		device_rename(dev, key.name);
	} else {
		dev = source_add_device(&live->source, key.name, key.bus_id, key.driver);
		dev->link = xzalloc(sizeof(*link));
	}
	link = dev->link;
	link->handle = handle;
	link->had_window = false;
	link->has_last = false;
	drmtelem_device_set_data(handle, dev);
	read_device(dev, handle);
	return dev;
}

static void select_or_mute(struct live *live, struct device *dev)
{
	const struct link *link = dev->link;

	dev->present = source_select(&live->source, dev);
	drmtelem_device_mute(link->handle, !dev->present);
}

/* End @dev's interval and start the next. Returns 1 if live->sample now spans it. */
static int end_interval(struct live *live, struct device *dev)
{
	struct link *link = dev->link;
	const struct drmtelem_sample *answer = &dev->answer;
	bool had_last = link->has_last;
	int ret = source_query(&live->source, dev);

	if (ret <= 0)
		return ret;
	/* An interval in which no window ended becomes part of the next. */
	if (had_last && answer->timestamp_ns <= link->last.timestamp_ns)
		return 0;
	if (had_last) {
		sample_copy(&live->sample, answer);
		dt_sample_span(&live->sample, &link->last);
		sample_set_slept(&live->sample, live->sample.window_suspended_ns);
		/* Without that total, "stat" takes a sleep after a clock for another run. */
		if (answer->suspended_ns == UNKNOWN)
			live->sample.freq_hz = answer->freq_hz;
	}
	sample_copy(&link->last, answer);
	link->has_last = true;
	return had_last;
}

static int sample_event(struct live *live, struct device *dev, struct event *event)
{
	*event = (struct event){
		.type = EVENT_SAMPLE,
		.device = dev,
		.sample = &live->sample,
		.time_ns = live->sample.time_ns,
	};
	return 1;
}

/* End each device's interval in turn. Returns 1 with an event, 0 when it is done, or -1. */
static int tick(struct live *live, struct event *event)
{
	struct device *dev;
	uint64_t late;

	while ((dev = source_device(&live->source, live->tick_index++))) {
		int ret = end_interval(live, dev);

		if (ret)
			return ret < 0 ? ret : sample_event(live, dev, event);
	}
	/* Stay on multiples of the interval, and skip any ticks that we were too late for. */
	late = now_ns() - live->next_tick;
	live->next_tick += (late / live->interval_ns + 1) * live->interval_ns;
	live->tick_index = 0;
	return 0;
}

/* Pass on live->sample as the window after @dev's last. */
static int window_event(struct live *live, struct device *dev, struct event *event)
{
	struct link *link = dev->link;

	if (link->has_last)
		sample_set_slept(&live->sample, sample_time_asleep(&live->sample, &link->last));
	sample_copy(&link->last, &live->sample);
	link->has_last = true;
	return sample_event(live, dev, event);
}

/* Turn the library's event into ours. Returns 1, 0 if the command need not know of it, or -1. */
static int translate(struct live *live, const struct drmtelem_event *from, struct event *event)
{
	enum drmtelem_event_type type = drmtelem_event_get_type(from);
	struct drmtelem_device *handle = drmtelem_event_device(from);
	struct device *dev = drmtelem_device_data(handle);
	struct link *link;
	bool first;

	if (type == DRMTELEM_EVENT_ADDED) {
		dev = adopt(live, handle);
		select_or_mute(live, dev);
	}
	link = dev->link;
	if (type == DRMTELEM_EVENT_REMOVED)
		link->handle = NULL;
	if (!dev->present)
		return 0;

	*event = (struct event){ .device = dev };
	switch (type) {
	case DRMTELEM_EVENT_SAMPLE:
		live_copy_sample(&live->sample, drmtelem_event_sample(from));
		first = !link->had_window;
		link->had_window = true;
		if (first && source_is_stale(&live->source, dev, &live->sample))
			return 0;
		return window_event(live, dev, event);
	case DRMTELEM_EVENT_ADDED:
		if (live->interval_ns && end_interval(live, dev) < 0)
			return -1;
		event->type = EVENT_ADDED;
		break;
	case DRMTELEM_EVENT_REMOVED:
		dev->present = false;
		event->type = EVENT_REMOVED;
		break;
	case DRMTELEM_EVENT_LOST:
		event->type = EVENT_LOST;
		event->count = drmtelem_event_lost(from);
		break;
	case DRMTELEM_EVENT_CHANGED:
		read_device(dev, handle);
		return 0;
	default:
		return 0;
	}
	event->time_ns = wallclock_now();
	return 1;
}

static enum source_status live_next(struct source *src, uint64_t deadline, struct event *event)
{
	struct live *live = (struct live *)src;
	const struct drmtelem_event *from;
	int ret = 0;

	while (!ret) {
		if (stop_requested())
			return SOURCE_END;
		/* Read hotplug first, or a reader that is late for every tick never would. */
		ret = drmtelem_read(live->ctx, timeout_ms(min_u64(deadline, live->next_tick)),
				    &from);
		if (ret == -EINTR)
			return stop_requested() ? SOURCE_END : SOURCE_TIMEOUT;
		if (!ret)
			ret = translate(live, from, event);
		else if (ret != -EAGAIN)
			ret = provider_fail(live->ctx, ret);
		else if (live->next_tick <= min_u64(now_ns(), deadline ?: NEVER))
			ret = tick(live, event);
		else if (now_ns() < deadline)
			ret = 0;
		else
			return SOURCE_TIMEOUT;
	}
	return ret < 0 ? SOURCE_ERROR : SOURCE_EVENT;
}

static bool is_in_sleep(const struct device *dev)
{
	const struct link *link = dev ? dev->link : NULL;

	return link && dev->present && link->has_last && link->last.suspended;
}

/* Returns 1 with the next sample that @dev's sleep needs, or 0. */
static int close_sleep(struct live *live, struct device *dev, struct event *event)
{
	const struct drmtelem_sample *answer = &dev->answer;
	struct link *link = dev->link;
	bool had_clock = link->last.freq_hz != UNKNOWN;

	/* The answer must be the same sleep so far, or the window that a resume has just ended. */
	if (source_query(&live->source, dev) <= 0 ||
	    answer->seq + answer->suspended != link->last.seq + 1)
		return 0;
	/* Release 0.1 takes a sleep that follows a clock for the start of another run. */
	sample_copy(&live->sample, had_clock && answer->suspended ? &link->last : answer);
	live->sample.freq_hz = UNKNOWN;
	dt_sample_span(&live->sample, &link->last);
	window_event(live, dev, event);
	link->has_last = !live->sample.window_ns && had_clock;
	return 1;
}

bool source_close_sleeps(struct source *src, struct event *event)
{
	struct live *live = (struct live *)src;
	const struct drmtelem_event *from;
	struct device *dev;

	/* If a device has just resumed, the window that covers its sleep is still queued. */
	while (!drmtelem_read(live->ctx, 0, &from)) {
		dev = drmtelem_device_data(drmtelem_event_device(from));
		if (drmtelem_event_get_type(from) == DRMTELEM_EVENT_REMOVED && dev)
			dev->present = false;
		if (is_in_sleep(dev) && translate(live, from, event) > 0) {
			((struct link *)dev->link)->has_last = !event->sample;
			return true;
		}
	}
	for (size_t i = 0; (dev = source_device(src, i)); i++)
		if (is_in_sleep(dev) && close_sleep(live, dev, event))
			return true;
	return false;
}

static void live_release(struct source *src)
{
	struct live *live = (struct live *)src;

	for (size_t i = 0; i < src->all.count; i++) {
		struct link *link = src->all.at[i]->link;

		dt_sample_release(&link->last);
		free(link);
	}
	dt_sample_release(&live->sample);
	drmtelem_free(live->ctx);
}

int source_fd(const struct source *src)
{
	return drmtelem_fd(((const struct live *)src)->ctx);
}

static bool is_listed(const struct source *src, const struct device *dev)
{
	for (size_t i = 0; i < src->all.count; i++) {
		const struct link *link = src->all.at[i]->link;

		if (link->handle && !strcmp(src->all.at[i]->name, dev->name))
			return true;
	}
	return false;
}

struct unlisted *source_unlisted(const struct source *src)
{
	struct unlisted *head = unlisted_scan(), **next = &head;

	while (*next) {
		struct unlisted *found = *next;

		if (is_listed(src, &found->dev)) {
			*next = found->next;
			found->next = NULL;
			unlisted_free(found);
		} else {
			next = &found->next;
		}
	}
	return head;
}

/* As selector_check(), but a -d that names a device without telemetry gets the reason. */
static int check_selector(const struct source *src)
{
	for (size_t t = 0; t < src->selector->count; t++) {
		const struct selector term = { &src->selector->terms[t], 1 };
		const struct unlisted *named;
		struct unlisted *unlisted;

		if (!selector_check(&term, src->all.at, src->all.count))
			continue;
		unlisted = source_unlisted(src);
		named = unlisted_find(unlisted, &term);
		if (named)
			unlisted_fail(named);
		unlisted_free(unlisted);
		return -1;
	}
	return 0;
}

static int by_name(const void *a, const void *b)
{
	const struct device *const *x = a, *const *y = b;

	return strverscmp((*x)->name, (*y)->name);
}

static int start(struct live *live, const struct live_options *options)
{
	struct device_list *all = &live->source.all;
	struct drmtelem_device *handle;
	int err;

	if (options->mode == LIVE_SNAPSHOT)
		err = drmtelem_scan(live->ctx);
	else if (options->mode == LIVE_WINDOWS)
		err = drmtelem_subscribe(live->ctx, DRMTELEM_SUBSCRIBE_SAMPLES);
	else
		err = drmtelem_subscribe(live->ctx, 0);
	if (err)
		return provider_fail(live->ctx, err);

	for (size_t i = 0; (handle = drmtelem_device_at(live->ctx, i)); i++)
		adopt(live, handle);
	if (all->count)
		qsort(all->at, all->count, sizeof(void *), by_name);
	if (!options->may_match_nothing && check_selector(&live->source))
		return -1;
	for (size_t i = 0; i < all->count; i++)
		select_or_mute(live, all->at[i]);

	if (options->mode != LIVE_INTERVALS)
		return 0;
	live->interval_ns = options->interval_ns;
	live->next_tick = now_ns() + live->interval_ns;
	for (size_t i = 0; i < all->count; i++)
		if (end_interval(live, all->at[i]) < 0)
			return -1;
	return 0;
}

struct source *source_live(const struct live_options *options)
{
	struct live *live = xzalloc(sizeof(*live));

	live->source.next = live_next;
	live->source.release = live_release;
	live->source.selector = options->selector;
	live->opened_ns = now_ns();
	live->next_tick = NEVER;
	live->ctx = drmtelem_new();
	if (live->ctx ? start(live, options) : fail("out of memory")) {
		source_close(&live->source, NULL);
		return NULL;
	}
	return &live->source;
}
