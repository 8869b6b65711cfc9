/* SPDX-License-Identifier: MIT */
/* Writing a buffer out. */
#ifndef WRITE_H
#define WRITE_H

#include "base/buf.h"

/*
 * Write the text to @fd and empty @buf. Returns 0, or -1 with errno set. A stop
 * (see stop.h) ends a blocked write with EINTR, but only between two lines.
 * After an error, such as a full disk, a file ends with its last whole line.
 */
int buf_write(struct buf *buf, int fd);

/* The same for binary data, which a stop or a full disk leaves out whole or not at all. */
int write_whole(int fd, const char *data, size_t len);

/* buf_write() to stdout. A closed pipe ends the program quietly; other errors are fatal. */
void buf_print(struct buf *buf);

/* What to add to the message for a write that failed with @err; it may be empty. */
const char *write_remedy(int err);

#endif
