// SPDX-License-Identifier: MIT
#include <stdarg.h>
#include <stdio.h>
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

	/* The node may be missing in a container or just after a hotplug: use its name. */
	if (stat(path, &node))
		return !strncmp(path, "/dev/", 5) && names_any_node(strrchr(path, '/') + 1, dev);
	return S_ISCHR(node.st_mode) &&
	       dt_is_node(major(node.st_rdev), minor(node.st_rdev), dev->primary_minor,
			  dev->render_minor, dev->accel_minor);
}

/* Whether @term is the formatted text, in upper or lower case, plus any by-path suffix. */
static bool PRINTF(2, 3) spells(const char *term, const char *fmt, ...)
{
	char text[80];
	va_list args;
	int len;

	va_start(args, fmt);
	len = vsnprintf(text, sizeof(text), fmt, args);
	va_end(args);
	return !strncasecmp(term, text, len) &&
	       (!term[len] || !strcmp(term + len, "-card") || !strcmp(term + len, "-render"));
}

/* Whether @term is the PCI address @bus_id as another tool prints it. No domain means 0. */
static bool names_pci_address(const char *term, const char *bus_id)
{
	bool prefixed = !strncasecmp(term, "pci:", 4) || !strncasecmp(term, "pci-", 4);
	unsigned int n[4];	/* domain, bus, device, function */
	char *end;

	for (size_t i = 0; i < ARRAY_SIZE(n); i++, bus_id = end + 1) {
		n[i] = strtoul(bus_id, &end, 16);
		if (end == bus_id || *end != "::."[i])
			return false;
	}
	term += prefixed ? 4 : 0;
	/* Xorg's numbers are decimal. Only its form has a colon before the function. */
	return spells(term, "%04x:%02x:%02x.%x", n[0], n[1], n[2], n[3]) ||
	       spells(term, "%08x:%02x:%02x.%x", n[0], n[1], n[2], n[3]) ||
	       spells(term, "%04x_%02x_%02x_%x", n[0], n[1], n[2], n[3]) ||
	       (!n[0] && spells(term, "%02x:%02x.%x", n[1], n[2], n[3])) ||
	       (prefixed && spells(term, "%u@%u:%u:%u", n[1], n[0], n[2], n[3])) ||
	       (prefixed && !n[0] && spells(term, "%u:%u:%u", n[1], n[2], n[3]));
}

static bool term_matches(const char *term, const struct device *dev)
{
	return names_any_node(term, dev) || (dev->driver && !strcmp(term, dev->driver)) ||
	       (dev->bus_id && (!strcmp(term, dev->bus_id) ||
				names_pci_address(term, dev->bus_id))) ||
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
