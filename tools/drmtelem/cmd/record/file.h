/* SPDX-License-Identifier: MIT */
/* The file of -o. Each line is written at once, and the first error ends the writing. */
#ifndef RECORD_FILE_H
#define RECORD_FILE_H

#include "format/event.h"

struct file {
	const char *name;		/* for messages */
	bool ended;			/* it takes no more lines */
	bool failed;			/* a warning has said why; a closed pipe is no failure */
	bool interrupted;		/* a signal asked us to end while a write was blocked */

	/* Private. */
	int fd;
	struct output out;
	uint64_t synced_ns;
};

/* Returns 0 if @path can be written, or fail(). It leaves an existing file as it is. */
int file_prepare(struct file *file, const char *path);

/* Replace the existing file. */
void file_open(struct file *file);

/* If it has to wait, this withdraws any request to stop. */
void file_write(struct file *file, const struct event *event);

void file_close(struct file *file);

#endif
