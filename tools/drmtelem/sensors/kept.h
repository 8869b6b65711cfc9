/* SPDX-License-Identifier: MIT */
/* A file that is read again and again. It stays open, since opening costs ten times the read. */
#ifndef SENSORS_KEPT_H
#define SENSORS_KEPT_H

#include "sensors/sysfs.h"

/* Starts zeroed, and ends with kept_close(). */
struct kept_file {
	bool is_open;
	int fd;
	uint64_t retry_ns;		/* it was missing, and is not looked for until then */
};

/* As sysfs_text() and sysfs_number(). @dir and @name must stay the same until kept_close(). */
bool kept_text(struct kept_file *file, const char *dir, const char *name,
	       char text[ATTRIBUTE_SIZE]);
double kept_number(struct kept_file *file, const char *dir, const char *name);

/* Replace @text with the whole file. It is empty after an error. */
void kept_read(struct kept_file *file, const char *dir, const char *name, struct buf *text);
void kept_close(struct kept_file *file);

#endif
