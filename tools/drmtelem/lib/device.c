// SPDX-License-Identifier: MIT
/* A device, and a list of them. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "internal.h"
#include "node.h"

static void name_device(struct drmtelem_device *dev)
{
	static const struct {
		enum drmtelem_device_key key;
		const char *prefix;
	} names[] = {
		{ DRMTELEM_DEVICE_PRIMARY_MINOR, "card" },
		{ DRMTELEM_DEVICE_ACCEL_MINOR, "accel" },
		{ DRMTELEM_DEVICE_RENDER_MINOR, "renderD" },
		{ DRMTELEM_DEVICE_ID, "id" },
	};
	size_t i = 0;

	while (names[i].key != DRMTELEM_DEVICE_ID && dev->value[names[i].key] == DRMTELEM_UNKNOWN)
		i++;
	snprintf(dev->name, sizeof(dev->name), "%s%u", names[i].prefix,
		 (unsigned int)dev->value[names[i].key]);
}

struct drmtelem_device *dt_device_new(struct drmtelem *ctx, const struct dt_device_info *info)
{
	struct drmtelem_device *dev = calloc(1, sizeof(*dev));

	if (!dev)
		return NULL;
	dev->ctx = ctx;
	memcpy(dev->value, info->value, sizeof(dev->value));
	name_device(dev);
	dev->driver = info->driver ? strdup(info->driver) : NULL;
	dev->bus_id = info->bus_id ? strdup(info->bus_id) : NULL;
	if ((info->driver && !dev->driver) || (info->bus_id && !dev->bus_id)) {
		dt_device_free(dev);
		return NULL;
	}
	return dev;
}

void dt_device_free(struct drmtelem_device *dev)
{
	if (!dev)
		return;
	dt_meter_release(&dev->meter);
	dt_sample_release(&dev->previous);
	dt_clients_release(&dev->clients);
	free(dev->driver);
	free(dev->bus_id);
	free(dev);
}

/* Where the device @id is, or would go. */
static size_t position(const struct dt_devices *devices, uint64_t id)
{
	size_t low = 0, high = devices->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (devices->at[middle]->value[DRMTELEM_DEVICE_ID] < id)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct drmtelem_device *dt_devices_find(const struct dt_devices *devices, uint64_t id)
{
	size_t i = position(devices, id);

	if (i == devices->count || devices->at[i]->value[DRMTELEM_DEVICE_ID] != id)
		return NULL;
	return devices->at[i];
}

int dt_devices_insert(struct dt_devices *devices, struct drmtelem_device *dev)
{
	size_t place = position(devices, dev->value[DRMTELEM_DEVICE_ID]);
	struct drmtelem_device **at;

	at = reallocarray(devices->at, devices->count + 1, sizeof(void *));
	if (!at)
		return -ENOMEM;
	for (size_t i = devices->count++; i > place; i--)
		at[i] = at[i - 1];
	at[place] = dev;
	devices->at = at;
	return 0;
}

void dt_devices_remove(struct dt_devices *devices, struct drmtelem_device *dev)
{
	size_t i = position(devices, dev->value[DRMTELEM_DEVICE_ID]);

	for (devices->count--; i < devices->count; i++)
		devices->at[i] = devices->at[i + 1];
}

void dt_devices_clear(struct dt_devices *devices)
{
	while (devices->count)
		dt_device_free(devices->at[--devices->count]);
	free(devices->at);
	devices->at = NULL;
}

struct drmtelem_device *drmtelem_device_at(const struct drmtelem *ctx, size_t index)
{
	return index < ctx->devices.count ? ctx->devices.at[index] : NULL;
}

uint64_t drmtelem_device_get(const struct drmtelem_device *dev, enum drmtelem_device_key key)
{
	return (unsigned int)key < DT_DEVICE_KEYS ? dev->value[key] : DRMTELEM_UNKNOWN;
}

const char *drmtelem_device_name(const struct drmtelem_device *dev)
{
	return dev->name;
}

const char *drmtelem_device_driver(const struct drmtelem_device *dev)
{
	return dev->driver;
}

const char *drmtelem_device_bus_id(const struct drmtelem_device *dev)
{
	return dev->bus_id;
}

int drmtelem_device_has_node(const struct drmtelem_device *dev, unsigned int major,
			     unsigned int minor)
{
	return dt_is_node(major, minor, dev->value[DRMTELEM_DEVICE_PRIMARY_MINOR],
			  dev->value[DRMTELEM_DEVICE_RENDER_MINOR],
			  dev->value[DRMTELEM_DEVICE_ACCEL_MINOR]);
}

void drmtelem_device_set_data(struct drmtelem_device *dev, void *data)
{
	dev->data = data;
}

void *drmtelem_device_data(const struct drmtelem_device *dev)
{
	return dev->data;
}
