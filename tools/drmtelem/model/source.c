// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "model/source.h"

static void append(struct device_list *list, struct device *dev)
{
	list->at = xreallocarray(list->at, list->count + 1, sizeof(void *));
	list->at[list->count++] = dev;
}

struct device *source_add_device(struct source *src, const char *name, const char *bus_id,
				 const char *driver)
{
	struct device *dev = xzalloc(sizeof(*dev));

	*dev = (struct device){
		.name = xstrdup(name),
		.bus_id = xstrdup(bus_id),
		.driver = xstrdup(driver),
		.primary_minor = UNKNOWN,
		.render_minor = UNKNOWN,
		.accel_minor = UNKNOWN,
		.period_ns = UNKNOWN,
		.freq_min_hz = UNKNOWN,
		.freq_max_hz = UNKNOWN,
		.temperature_celsius = NAN,
		.power_watts = NAN,
	};
	append(&src->all, dev);
	return dev;
}

bool source_select(struct source *src, struct device *dev)
{
	if (!selector_matches(src->selector, dev))
		return false;
	for (size_t i = 0; i < src->selected.count; i++)
		if (src->selected.at[i] == dev)
			return true;
	append(&src->selected, dev);
	return true;
}

void device_rename(struct device *dev, const char *name)
{
	free(dev->name);
	dev->name = xstrdup(name);
}

int device_compare(const void *a, const void *b)
{
	const struct device *x = a, *y = b;

	return strcmp(x->bus_id ?: x->name, y->bus_id ?: y->name) ?:
	       strcmp(x->driver ?: "", y->driver ?: "");
}

enum source_status source_next(struct source *src, uint64_t deadline, struct event *event)
{
	return src->next(src, deadline, event);
}

struct device *source_device(const struct source *src, size_t index)
{
	return index < src->selected.count ? src->selected.at[index] : NULL;
}

bool source_has(const struct source *src, const struct selector *term)
{
	const struct device *dev;

	for (size_t i = 0; (dev = source_device(src, i)); i++)
		if (dev->present && selector_matches(term, dev))
			return true;
	return false;
}

bool source_complete(const struct source *src)
{
	for (size_t t = 0; t < src->selector->count; t++)
		if (!source_has(src, &(struct selector){ &src->selector->terms[t], 1 }))
			return false;
	return true;
}

void source_close(struct source *src, void (*free_priv)(void *priv))
{
	if (!src)
		return;
	src->release(src);
	for (size_t i = 0; i < src->all.count; i++) {
		struct device *dev = src->all.at[i];

		if (dev->priv)
			free_priv(dev->priv);
		dt_sample_release(&dev->answer);
		free(dev->name);
		free(dev->bus_id);
		free(dev->driver);
		free(dev->model);
		free(dev->sensors);
		free(dev);
	}
	free(src->all.at);
	free(src->selected.at);
	free(src);
}
