// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/buf.h"
#include "sensors/sysfs.h"

/* Resolve @path, and free it. Returns NULL unless the result's last component is @name. */
static char *resolve_to(struct buf *path, const char *name)
{
	char *target = realpath(buf_str(path), NULL);

	buf_free(path);
	if (target && !strcmp(basename(target), name))
		return target;
	free(target);
	return NULL;
}

/* After an unplug, the name "card0" may pass to another device, so check the bus id too. */
char *sysfs_parent(const struct device *dev)
{
	struct buf path = {};

	if (!dev->bus_id)
		return NULL;
	buf_printf(&path, "/sys/class/%s/%s/device",
		   dev->primary_minor == UNKNOWN && dev->accel_minor != UNKNOWN ? "accel" : "drm",
		   dev->name);
	return resolve_to(&path, dev->bus_id);
}

bool sysfs_on_bus(const char *dir, const char *bus)
{
	struct buf path = {};
	char *target;
	bool found;

	buf_printf(&path, "%s/subsystem", dir);
	target = resolve_to(&path, bus);
	found = target;
	free(target);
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

double sysfs_number(const char *dir, const char *name)
{
	char text[ATTRIBUTE_SIZE], *end;
	long long number;

	if (!sysfs_text(dir, name, text))
		return NAN;
	errno = 0;
	number = strtoll(text, &end, 0);
	return errno || *end ? NAN : (double)number;
}

void sysfs_glob(const char *dir, const char *pattern, glob_t *found)
{
	struct buf path = {};

	for (; *dir; dir++) {
		if (strchr("*?[\\", *dir))
			buf_putc(&path, '\\');
		buf_putc(&path, *dir);
	}
	buf_printf(&path, "/%s", pattern);
	*found = (glob_t){};
	glob(buf_str(&path), 0, NULL, found);
	buf_free(&path);
}
