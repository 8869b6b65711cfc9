// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "base/buf.h"
#include "base/error.h"
#include "base/units.h"
#include "model/selector.h"

#define NAMES_SHOWN	16

void selector_add(struct selector *selector, const char *term)
{
	selector->terms = xreallocarray(selector->terms, selector->count + 1, sizeof(char *));
	selector->terms[selector->count++] = term;
}

static bool names_node(const char *term, const char *prefix, uint64_t minor)
{
	size_t len = strlen(prefix);
	uint64_t number;

	return !strncmp(term, prefix, len) && !parse_count(term + len, &number) && number == minor;
}

static bool names_any_node(const char *term, const struct device *dev)
{
	return !strcmp(term, dev->name) || names_node(term, "renderD", dev->render_minor) ||
	       names_node(term, "accel", dev->accel_minor);
}

/* The node is never opened, since that could wake the device. */
static bool path_matches(const char *path, const struct device *dev)
{
	struct stat node;

	/* A container may have no nodes, and a new device none yet. */
	if (stat(path, &node))
		return !strncmp(path, "/dev/", 5) && names_any_node(strrchr(path, '/') + 1, dev);
	if (!S_ISCHR(node.st_mode))
		return false;
	if (major(node.st_rdev) == ACCEL_MAJOR)
		return minor(node.st_rdev) == dev->accel_minor;
	return major(node.st_rdev) == DRM_MAJOR && (minor(node.st_rdev) == dev->primary_minor ||
						    minor(node.st_rdev) == dev->render_minor);
}

static bool term_matches(const char *term, const struct device *dev)
{
	return names_any_node(term, dev) || (dev->bus_id && !strcmp(term, dev->bus_id)) ||
	       (dev->driver && !strcmp(term, dev->driver)) ||
	       (strchr(term, '/') && path_matches(term, dev));
}

bool selector_matches(const struct selector *selector, const struct device *dev)
{
	for (size_t i = 0; i < selector->count; i++)
		if (term_matches(selector->terms[i], dev))
			return true;
	return !selector->count;
}

static int fail_unmatched(const char *term, struct device *const *devices, size_t count)
{
	struct buf names = {};

	for (size_t i = 0; i < count && i < NAMES_SHOWN; i++)
		buf_printf(&names, "%s%s (%s, %s)", i ? ", " : "", devices[i]->name,
			   devices[i]->driver ?: "-", devices[i]->bus_id ?: "-");
	if (count > NAMES_SHOWN)
		buf_printf(&names, " and %zu more", count - NAMES_SHOWN);
	if (count)
		fail("no device matches '%s'; choose from %s", term, buf_str(&names));
	else
		fail("no device matches '%s': none reports telemetry", term);
	buf_free(&names);
	return -1;
}

int selector_check(const struct selector *selector, struct device *const *devices, size_t count)
{
	for (size_t t = 0; t < selector->count; t++) {
		size_t i = 0;

		while (i < count && !term_matches(selector->terms[t], devices[i]))
			i++;
		if (i == count)
			return fail_unmatched(selector->terms[t], devices, count);
	}
	return 0;
}
