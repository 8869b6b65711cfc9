// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "sensors/sysfs.h"

/* Whether the last component of the link's target is @name */
static bool leads_to(const char *link, const char *name)
{
	char target[PATH_MAX];
	ssize_t len = readlink(link, target, sizeof(target) - 1);

	target[len > 0 ? len : 0] = '\0';
	return len > 0 && !strcmp(basename(target), name);
}

void sysfs_class_dir(struct buf *path, const struct device *dev)
{
	bool accel = dev->primary_minor == UNKNOWN && dev->accel_minor != UNKNOWN;

	buf_printf(path, "/sys/class/%s/%s", accel ? "accel" : "drm", dev->name);
}

/* After an unplug, the name "card0" may pass to another device, so check the bus id too. */
char *sysfs_parent(const struct device *dev)
{
	struct buf path = {};

	sysfs_class_dir(&path, dev);
	buf_puts(&path, "/device");
	if (dev->bus_id && leads_to(buf_str(&path), dev->bus_id))
		return (char *)buf_str(&path);
	buf_free(&path);
	return NULL;
}

bool sysfs_on_bus(const char *dir, const char *bus)
{
	struct buf path = {};
	bool found;

	buf_printf(&path, "%s/subsystem", dir);
	found = leads_to(buf_str(&path), bus);
	buf_free(&path);
	return found;
}

bool sysfs_text(const char *dir, const char *name, char text[ATTRIBUTE_SIZE])
{
	struct buf path = {};
	ssize_t len = -1;
	int fd;

	buf_printf(&path, "%s/%s", dir, name);
	fd = open(buf_str(&path), O_RDONLY | O_CLOEXEC);
	buf_free(&path);
	if (fd >= 0) {
		len = read(fd, text, ATTRIBUTE_SIZE - 1);
		close(fd);
	}
	text[len > 0 ? len : 0] = '\0';
	*strchrnul(text, '\n') = '\0';
	return *text;
}

bool sysfs_is(const char *dir, const char *name, const char *expected)
{
	char text[ATTRIBUTE_SIZE];

	return sysfs_text(dir, name, text) && !strcmp(text, expected);
}

double sysfs_parse_number(const char *text)
{
	long long number;
	char *end;

	errno = 0;
	number = strtoll(text, &end, 0);
	return errno || *end ? NAN : (double)number;
}

double sysfs_number(const char *dir, const char *name)
{
	char text[ATTRIBUTE_SIZE];

	return sysfs_text(dir, name, text) ? sysfs_parse_number(text) : NAN;
}

void sysfs_glob(const char *dir, const char *pattern, glob_t *found)
{
	struct buf path = {};

	buf_printf(&path, "%s/%s", dir, pattern);
	*found = (glob_t){};
	glob(buf_str(&path), 0, NULL, found);
	buf_free(&path);
}
