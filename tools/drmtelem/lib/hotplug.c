// SPDX-License-Identifier: MIT
/*
 * Keeps the list of devices in step with the kernel's. Whether a notification
 * or a scan finds a difference, a subscriber gets the same event for it.
 */
#include <errno.h>
#include <string.h>

#include "internal.h"

static void announce(struct drmtelem_device *dev, enum drmtelem_event_type type)
{
	struct drmtelem *ctx = dev->ctx;

	if (!ctx->subscribed)
		return;
	if (!dev->pending) {
		dev->next_pending = NULL;
		if (ctx->pending_head)
			ctx->pending_tail->next_pending = dev;
		else
			ctx->pending_head = dev;
		ctx->pending_tail = dev;
	}
	dev->pending |= 1U << type;
}

/* Put the oldest pending hotplug event in ctx->event. Returns whether there was one. */
bool dt_hotplug_next(struct drmtelem *ctx)
{
	struct drmtelem_device *dev = ctx->pending_head;
	enum drmtelem_event_type type = DRMTELEM_EVENT_REMOVED;

	if (!dev)
		return false;
	if (dev->pending & (1U << DRMTELEM_EVENT_ADDED))
		type = DRMTELEM_EVENT_ADDED;
	else if (dev->pending & (1U << DRMTELEM_EVENT_CHANGED))
		type = DRMTELEM_EVENT_CHANGED;
	dev->pending &= ~(1U << type);
	if (!dev->pending)
		ctx->pending_head = dev->next_pending;
	ctx->event = (struct drmtelem_event){ .type = type, .device = dev };
	return true;
}

void dt_hotplug_end_event(struct drmtelem *ctx)
{
	if (ctx->event.type == DRMTELEM_EVENT_REMOVED)
		dt_device_free(ctx->event.device);
	ctx->event = (struct drmtelem_event){};
}

int dt_hotplug_seen(struct drmtelem *ctx, const struct dt_device_info *info)
{
	struct drmtelem_device *dev;

	dev = dt_devices_find(&ctx->devices, info->value[DRMTELEM_DEVICE_ID]);
	if (dev) {
		if (memcmp(dev->value, info->value, sizeof(dev->value)) != 0)
			announce(dev, DRMTELEM_EVENT_CHANGED);
		memcpy(dev->value, info->value, sizeof(dev->value));
		return 0;
	}

	dev = dt_device_new(ctx, info);
	if (!dev || dt_devices_insert(&ctx->devices, dev)) {
		dt_device_free(dev);
		return dt_fail_errno(ctx, -ENOMEM, "add a device");
	}
	dev->needs_query = true;
	ctx->any_needs_query = ctx->wants_samples;
	announce(dev, DRMTELEM_EVENT_ADDED);
	return 0;
}

void dt_hotplug_gone(struct drmtelem_device *dev)
{
	dt_devices_remove(&dev->ctx->devices, dev);
	if (dev->ctx->subscribed)
		announce(dev, DRMTELEM_EVENT_REMOVED);
	else
		dt_device_free(dev);
}

static void keep_only(struct drmtelem *ctx, const struct dt_devices *kept)
{
	for (size_t i = ctx->devices.count; i--;) {
		struct drmtelem_device *dev = ctx->devices.at[i];

		if (!dt_devices_find(kept, dev->value[DRMTELEM_DEVICE_ID]))
			dt_hotplug_gone(dev);
	}
}

/* When the family's module is reloaded, the family id changes and device ids start again. */
void dt_hotplug_set_family(struct drmtelem *ctx, const struct dt_family *family)
{
	if (family->id != ctx->family.id)
		keep_only(ctx, &(struct dt_devices){});
	ctx->family = *family;
}

/* Look up the family. A subscriber must not load the module, as that would undo an rmmod. */
int dt_hotplug_resolve(struct drmtelem *ctx)
{
	struct dt_family family = {};
	int err = ctx->subscribed ? dt_request_loaded_family(ctx, &family) :
				    dt_request_family(ctx, &family);

	if (!err || err == -EPROTONOSUPPORT)
		dt_hotplug_set_family(ctx, &family);
	return err;
}

int dt_hotplug_list(struct drmtelem *ctx)
{
	struct dt_devices found = {};
	int err;

	err = dt_request_devices(ctx, &found);
	if (err)
		return err;
	/* Removals come first, so that a replugged device is never there twice. */
	keep_only(ctx, &found);
	for (size_t i = 0; i < found.count && !err; i++) {
		const struct drmtelem_device *dev = found.at[i];
		struct dt_device_info info = { .driver = dev->driver, .bus_id = dev->bus_id };

		memcpy(info.value, dev->value, sizeof(info.value));
		err = dt_hotplug_seen(ctx, &info);
	}
	dt_devices_clear(&found);
	return err;
}

int drmtelem_scan(struct drmtelem *ctx)
{
	return dt_hotplug_resolve(ctx) ?: dt_hotplug_list(ctx);
}
