// SPDX-License-Identifier: MIT
/*
 * Notifications to events.
 *
 * When the socket overruns, the kernel reports that before the older messages that it
 * did queue, and drops all new ones until those are read. So the subscriber drains the
 * socket first, and then catches up: it lists the devices, and queries each one unless a
 * sample arrives by itself. Lost windows are counted from the gap in seq.
 */
#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <time.h>

#include <linux/genetlink.h>
#include <netlink/netlink.h>

#include "drm_telemetry.h"
#include "internal.h"

/* libnl's 32 KiB would not hold one window of 64 devices. net.core.rmem_max caps this. */
#define RECEIVE_BUFFER (1 << 20)

/* The kernel fixes the id of the controller's "notify" group: see genetlink.c. */
#define CTRL_NOTIFY_GROUP GENL_ID_CTRL

static int join(struct drmtelem *ctx, uint32_t group)
{
	if (nl_socket_add_membership(ctx->events.sock, (int)group))
		return dt_fail_errno(ctx, -errno, "enter a multicast group");
	return 0;
}

/* Join the groups first and list the devices second, so that no new device is missed. */
static int catch_up(struct drmtelem *ctx)
{
	int err = dt_hotplug_resolve(ctx);

	if (!err && ctx->joined_id != ctx->family.id) {
		err = join(ctx, ctx->family.mgmt_group);
		if (!err && ctx->wants_samples)
			err = join(ctx, ctx->family.sample_group);
		if (!err)
			ctx->joined_id = ctx->family.id;
	}
	if (!err)
		err = dt_hotplug_list(ctx);
	if (err)
		return err;

	for (size_t i = 0; i < ctx->devices.count; i++)
		ctx->devices.at[i]->needs_query = true;
	ctx->any_needs_query = ctx->wants_samples;
	return 0;
}

int drmtelem_subscribe(struct drmtelem *ctx, unsigned int flags)
{
	int err;

	if (flags & ~DRMTELEM_SUBSCRIBE_SAMPLES)
		return dt_fail(ctx, -EINVAL, "unknown subscription flags %#x", flags);
	if (ctx->subscribed)
		return dt_fail(ctx, -EALREADY, "the context is already subscribed");
	err = dt_channel_open(ctx, &ctx->events);
	if (err)
		return err;

	ctx->wants_samples = flags & DRMTELEM_SUBSCRIBE_SAMPLES;
	ctx->joined_id = 0;
	ctx->refilter = ctx->wants_samples && ctx->devices.count;
	if (nl_socket_set_buffer_size(ctx->events.sock, RECEIVE_BUFFER, 0))
		err = dt_fail_errno(ctx, -errno, "size the socket's buffer");
	else
		err = join(ctx, CTRL_NOTIFY_GROUP) ?: catch_up(ctx);
	if (err)
		dt_channel_close(&ctx->events);
	ctx->subscribed = !err;
	return err;
}

int drmtelem_fd(const struct drmtelem *ctx)
{
	return ctx->subscribed ? nl_socket_get_fd(ctx->events.sock) : -1;
}

/* Make an event of the sample in ctx->events.msg, unless it was reported already. */
static void take_sample(struct drmtelem *ctx, uint32_t id, bool queried)
{
	const struct drmtelem_sample *sample = &ctx->events.msg.sample;
	struct drmtelem_device *dev = dt_devices_find(&ctx->devices, id);
	uint64_t timestamp_ns = sample->timestamp_ns, seq = sample->seq, lost = 0;
	/* A sleep so far repeats the seq of the window that the suspend ended. */
	bool sleep_so_far = queried && sample->suspended;

	if (!dev || dev->muted)
		return;
	if (dev->sampled) {
		/* Until a window is sent it can grow, so the same seq may come again, longer. */
		if (seq < dev->seq ||
		    (seq == dev->seq && (timestamp_ns <= dev->timestamp_ns ||
					 (sleep_so_far && dev->suspended))))
			return;
		if (seq > dev->seq)
			lost = seq - dev->seq - !sleep_so_far;
	}
	dev->sampled = true;
	dev->needs_query = false;
	dev->seq = seq;
	dev->timestamp_ns = timestamp_ns;
	dev->suspended = sample->suspended;
	ctx->event = (struct drmtelem_event){
		.type = lost ? DRMTELEM_EVENT_LOST : DRMTELEM_EVENT_SAMPLE,
		.device = dev,
		.sample = sample,
		.lost = lost,
	};
}

/* A sleeping device sends nothing, so query the next device that has sent no sample yet. */
static int query_next_device(struct drmtelem *ctx)
{
	for (size_t i = 0; i < ctx->devices.count; i++) {
		struct drmtelem_device *dev = ctx->devices.at[i];
		const struct drmtelem_sample *sample;
		int err;

		if (!dev->needs_query || dev->muted)
			continue;
		dev->needs_query = false;
		err = drmtelem_query(dev, &sample);
		if (err)
			return err == -ENODEV ? 0 : err;
		dt_sample_swap(&ctx->events.msg.sample, &ctx->requests.msg.sample);
		take_sample(ctx, ctx->requests.msg.sample_id, true);
		return 0;
	}
	ctx->any_needs_query = false;
	return 0;
}

static int take_device(struct drmtelem *ctx, const struct dt_message *msg)
{
	uint64_t id = msg->device.value[DRMTELEM_DEVICE_ID];
	struct drmtelem_device *dev = dt_devices_find(&ctx->devices, id);
	int err;

	switch (msg->cmd) {
	case DRM_TELEMETRY_CMD_DEV_ADD_NTF:
		return dev ? 0 : dt_hotplug_seen(ctx, &msg->device);
	case DRM_TELEMETRY_CMD_DEV_DEL_NTF:
		if (dev)
			dt_hotplug_gone(dev);
		return 0;
	case DRM_TELEMETRY_CMD_DEV_CHANGE_NTF:
		/* This also announces a change of access. Only a request shows if we lost it. */
		err = dev ? dt_request_one(ctx, DRM_TELEMETRY_CMD_DEV_GET, id) : -ENODEV;
		if (err == -ENODEV) {
			ctx->overrun = true;
			return 0;
		}
		return err ?: dt_hotplug_seen(ctx, &ctx->requests.msg.device);
	default:
		return 0;
	}
}

static int take_message(struct drmtelem *ctx)
{
	const struct dt_message *msg = &ctx->events.msg;

	switch (msg->kind) {
	case DT_SAMPLE:
		take_sample(ctx, msg->sample_id, false);
		return 0;
	case DT_DEVICE:
		return take_device(ctx, msg);
	case DT_ACCESS:
		ctx->overrun = true;
		return 0;
	case DT_FAMILY:
		if (msg->cmd == CTRL_CMD_NEWFAMILY)
			ctx->stale = true;
		else if (msg->family.id == ctx->family.id)
			dt_hotplug_set_family(ctx, &(struct dt_family){});
		return 0;
	default:
		return 0;
	}
}

/* Do one piece of work, which may or may not make an event. */
static int step(struct drmtelem *ctx, bool block)
{
	bool behind = ctx->overrun || ctx->any_needs_query;
	int err;

	if (ctx->stale) {
		err = catch_up(ctx);
		/* No family is no error: the kernel will announce it when it is back. */
		if (err && err != -EPROTONOSUPPORT)
			return err;
		ctx->stale = false;
		return 0;
	}
	if (ctx->refilter)
		return dt_mute_apply(ctx);

	err = dt_channel_next(&ctx->events, ctx->family.id, block && !behind ? 0 : MSG_DONTWAIT);
	if (err == -ENOBUFS) {
		/* On a second overrun catch up at once: a slow reader may never drain it. */
		ctx->stale = ctx->overrun;
		ctx->overrun = true;
		return 0;
	}
	if (err == -EAGAIN && ctx->overrun) {
		ctx->overrun = false;
		ctx->stale = true;
		return 0;
	}
	if (err == -EAGAIN && behind)
		err = query_next_device(ctx);
	else if (err == -EAGAIN || err == -EINTR)
		return err;
	else if (err)
		dt_fail_errno(ctx, err, "read a notification");
	else
		err = take_message(ctx);
	if (err)
		ctx->stale = true;
	return err;
}

/*
 * While catching up fails, as it does without access, no message is read. Drop those that
 * are queued, or a caller that polls would spin. Returns whether there were any. If so, try
 * again before failing, since one may have said that access is back.
 */
static bool drop_messages(struct drmtelem *ctx)
{
	bool any = false;

	ctx->events.cursor.left = 0;
	while (recv(drmtelem_fd(ctx), NULL, 0, MSG_DONTWAIT) >= 0 || errno == ENOBUFS)
		any = true;
	return any;
}

static int64_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static int wait_readable(struct drmtelem *ctx, int64_t deadline_ms)
{
	struct pollfd pfd = { .fd = drmtelem_fd(ctx), .events = POLLIN };
	int64_t left_ms = deadline_ms - now_ms();
	int ready = left_ms > 0 ? poll(&pfd, 1, (int)left_ms) : 0;

	if (ready < 0)
		return dt_fail_errno(ctx, -errno, "wait for a notification");
	return ready ? 0 : -EAGAIN;
}

int drmtelem_read(struct drmtelem *ctx, int timeout_ms, const struct drmtelem_event **event)
{
	int64_t deadline_ms = timeout_ms > 0 ? now_ms() + timeout_ms : 0;

	if (!ctx->subscribed)
		return dt_fail(ctx, -EINVAL, "the context is not subscribed");

	if (ctx->event.type == DRMTELEM_EVENT_LOST) {
		ctx->event.type = DRMTELEM_EVENT_SAMPLE;
		ctx->event.lost = 0;
	} else {
		dt_hotplug_end_event(ctx);
	}
	while (!ctx->event.type && !dt_hotplug_next(ctx)) {
		bool catching_up = ctx->stale;
		int err = step(ctx, timeout_ms < 0);

		if ((err == -EPERM || (err && catching_up)) && drop_messages(ctx))
			continue;
		if (err == -EAGAIN && timeout_ms > 0)
			err = wait_readable(ctx, deadline_ms);
		if (err == -EAGAIN || err == -EINTR)
			return dt_fail(ctx, err, "no event yet");
		if (err)
			return err;
	}
	*event = &ctx->event;
	return 0;
}

enum drmtelem_event_type drmtelem_event_get_type(const struct drmtelem_event *event)
{
	return event->type;
}

struct drmtelem_device *drmtelem_event_device(const struct drmtelem_event *event)
{
	return event->device;
}

const struct drmtelem_sample *drmtelem_event_sample(const struct drmtelem_event *event)
{
	return event->type == DRMTELEM_EVENT_SAMPLE ? event->sample : NULL;
}

uint64_t drmtelem_event_lost(const struct drmtelem_event *event)
{
	return event->lost;
}
