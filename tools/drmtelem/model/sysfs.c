// SPDX-License-Identifier: MIT
/* The source that has every device in sysfs, with or without the family, but no samples. */
#include "base/error.h"
#include "model/source.h"

static void add_once(struct source *src, const struct device *from)
{
	struct device *dev;

	for (size_t i = 0; i < src->all.count; i++)
		if (!strcmp(src->all.at[i]->name, from->name))
			return;
	dev = source_add_device(src, from->name, from->bus_id, from->driver);
	dev->primary_minor = from->primary_minor;
	dev->render_minor = from->render_minor;
	dev->accel_minor = from->accel_minor;
	dev->present = source_select(src, dev);
}

static void release_nothing(struct source *src)
{
}

struct source *source_sysfs(const struct selector *selector)
{
	const struct selector all = {};
	struct source *family = source_live(&(struct live_options){ .selector = &all });
	struct unlisted *in_sysfs = unlisted_scan_all();
	struct source *src = xzalloc(sizeof(*src));

	*src = (struct source){ .release = release_nothing, .selector = selector };
	/* The family goes first, so that a driver has the same name as in the other commands. */
	for (size_t i = 0; family && source_device(family, i); i++)
		add_once(src, source_device(family, i));
	for (const struct unlisted *found = in_sysfs; found; found = found->next)
		add_once(src, &found->dev);
	source_close(family, NULL);
	unlisted_free(in_sysfs);

	if (src->all.count ? selector_check(selector, src->all.at, src->all.count) :
			     fail("no device in /sys/class/drm or /sys/class/accel")) {
		source_close(src, NULL);
		return NULL;
	}
	return src;
}
