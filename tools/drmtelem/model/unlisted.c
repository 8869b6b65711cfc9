// SPDX-License-Identifier: MIT
/* Only directories and links are read. An attribute or a device node could wake the device. */
#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/units.h"
#include "model/provider.h"
#include "model/unlisted.h"

#define UNKNOWN_TO_MODULE \
	"the module drm_telemetry does not know its driver, and has seen neither devfreq nor " \
	"a drm_sched job on it; it appears with its first such job"

/* Resolve the first match of @dir/@pattern, and return its base name, or NULL. */
static char *target_name(const char *dir, const char *pattern)
{
	char *target = NULL, *name;
	struct buf path = {};
	glob_t found;

	buf_printf(&path, "%s/%s", dir, pattern);
	if (!glob(buf_str(&path), 0, NULL, &found))
		target = realpath(found.gl_pathv[0], NULL);
	name = target ? xstrdup(basename(target)) : NULL;
	free(target);
	globfree(&found);
	buf_free(&path);
	return name;
}

static uint64_t minor_of(const char *name, const char *prefix)
{
	size_t len = strlen(prefix);
	uint64_t minor;

	if (!name || strncmp(name, prefix, len) != 0 || parse_count(name + len, &minor))
		return UNKNOWN;
	return minor;
}

/* The driver's name on its bus. Only an ioctl gives its DRM name, which may differ. */
static char *driver_name(const char *dir, const char *bus_id)
{
	/* virtio-gpu's parent is the transport, whose driver is virtio-pci. */
	char *name = target_name(dir, "device/virtio[0-9]*/driver") ?:
		     target_name(dir, "device/driver");

	if (name && strcmp(name, "faux_driver") != 0)
		return name;
	/* vgem and vkms make a parent without a driver, and name it after themselves. */
	free(name);
	return xstrdup(bus_id);
}

static const char *reason(const struct unlisted *unlisted, enum provider provider)
{
	if (unlisted->display_only)
		return "it only drives a display, and has no GPU to report";
	if (!strcmp(unlisted->dev.driver, "nvidia"))
		return "NVIDIA's own driver keeps its figures to itself; nvidia-smi has them";
	if (provider == PROVIDER_DRM)
		return "its driver has no telemetry support in this kernel";
	return UNKNOWN_TO_MODULE;
}

/* NULL for a connector, such as card0-DP-1, and for a device that has just gone. */
static struct unlisted *read_device(const char *dir, enum provider provider)
{
	const char *name = basename(dir);
	struct device dev = {
		.primary_minor = minor_of(name, "card"),
		.accel_minor = minor_of(name, "accel"),
	};
	struct unlisted *unlisted;
	struct stat entry;
	char *render;

	if ((dev.primary_minor == UNKNOWN && dev.accel_minor == UNKNOWN) || stat(dir, &entry))
		return NULL;
	dev.bus_id = target_name(dir, "device");
	if (!dev.bus_id)
		return NULL;
	dev.name = xstrdup(name);
	dev.driver = driver_name(dir, dev.bus_id);
	render = target_name(dir, "../renderD*");
	dev.render_minor = minor_of(render, "renderD");
	free(render);

	unlisted = xzalloc(sizeof(*unlisted));
	unlisted->dev = dev;
	unlisted->module = target_name(dir, "device/driver/module");
	unlisted->inode = entry.st_ino;
	unlisted->display_only = dev.render_minor == UNKNOWN && dev.accel_minor == UNKNOWN;
	unlisted->reason = reason(unlisted, provider);
	return unlisted;
}

struct unlisted *unlisted_scan_all(void)
{
	enum provider provider = provider_find();
	struct unlisted *list = NULL;
	glob_t found;

	glob("/sys/class/{accel/accel,drm/card}[0-9]*", GLOB_BRACE, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		struct unlisted *new = read_device(found.gl_pathv[i], provider), **at = &list;

		if (!new)
			continue;
		while (*at && strverscmp((*at)->dev.name, new->dev.name) < 0)
			at = &(*at)->next;
		new->next = *at;
		*at = new;
	}
	globfree(&found);
	return list;
}

struct unlisted *unlisted_scan(void)
{
	return provider_find() == PROVIDER_NONE ? NULL : unlisted_scan_all();
}

void unlisted_free(struct unlisted *list)
{
	while (list) {
		struct unlisted *next = list->next;

		free(list->dev.name);
		free(list->dev.bus_id);
		free(list->dev.driver);
		free(list->module);
		free(list);
		list = next;
	}
}

const struct unlisted *unlisted_find(const struct unlisted *list, const struct selector *selector)
{
	for (; list; list = list->next) {
		struct device alias = list->dev;

		alias.driver = list->module;
		if (selector_matches(selector, &list->dev) || selector_matches(selector, &alias))
			break;
	}
	return list;
}

void unlisted_name(struct buf *buf, const struct unlisted *unlisted)
{
	const struct device *dev = &unlisted->dev;

	buf_printf(buf, "%s (%s, %s)", dev->name, dev->driver, dev->bus_id);
}

int unlisted_fail(const struct unlisted *unlisted)
{
	struct buf name = {};

	unlisted_name(&name, unlisted);
	fail("%s has no telemetry: %s", buf_str(&name), unlisted->reason);
	buf_free(&name);
	return -1;
}
