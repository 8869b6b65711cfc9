/* SPDX-License-Identifier: MIT */
/* What the kinds of source have in common. Commands use source.h. */
#ifndef SOURCE_IMPL_H
#define SOURCE_IMPL_H

#include "model/source.h"

struct device_list {
	struct device **at;
	size_t count;
};

/* The first member of each kind's own struct, which source_close() frees. */
struct source {
	enum source_status (*next)(struct source *src, uint64_t deadline, struct event *event);
	void (*release)(struct source *src);
	const struct selector *selector;
	struct device_list all, selected;
};

/* Add a device, of which nothing else is known yet, to src->all. */
struct device *source_add_device(struct source *src, const char *name, const char *bus_id,
				 const char *driver);

/* Add @dev to src->selected if it matches, and tell whether it does. */
bool source_select(struct source *src, struct device *dev);

void device_rename(struct device *dev, const char *name);

#endif
