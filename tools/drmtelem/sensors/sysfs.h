/* SPDX-License-Identifier: MIT */
/* Finding and reading the sysfs files of a device. */
#ifndef SENSORS_SYSFS_H
#define SENSORS_SYSFS_H

#include <glob.h>

#include "base/buf.h"
#include "model/sample.h"

#define ATTRIBUTE_SIZE 128

/* Append @dev's own directory, such as /sys/class/drm/card0. */
void sysfs_class_dir(struct buf *path, const struct device *dev);

/* The directory of @dev's parent, such as a PCI device, or NULL. The caller frees it. */
char *sysfs_parent(const struct device *dev);

/* Read the first line of @dir/@name. Returns false, and empties @text, on failure. */
bool sysfs_text(const char *dir, const char *name, char text[ATTRIBUTE_SIZE]);
bool sysfs_is(const char *dir, const char *name, const char *expected);

/* The integer in @dir/@name, in decimal or with 0x; NaN if there is none. */
double sysfs_number(const char *dir, const char *name);
double sysfs_parse_number(const char *text);

/* Whether the device at @dir is on @bus. */
bool sysfs_on_bus(const char *dir, const char *bus);

/* Match @pattern under @dir. The caller calls globfree(). */
void sysfs_glob(const char *dir, const char *pattern, glob_t *found);

#endif
