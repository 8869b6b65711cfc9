/* SPDX-License-Identifier: MIT */
/* A file read line by line in constant memory, which getline() does not promise. */
#ifndef LINES_H
#define LINES_H

#include <sys/types.h>

#include "base/util.h"

#define LINE_LIMIT ((size_t)256 * 1024)
#define LINES_TIMEOUT 2

struct lines {
	const char *name;	/* for messages */
	int fd;
	int copy_fd;		/* from lines_keep(), or -1 */
	off_t origin;		/* where lines_rewind() goes */
	char *data;
	size_t start, end;	/* of the bytes in @data that are not yet returned */
	bool at_end, after_nul;
	uint64_t deadline;	/* nothing more is read after it; starts as NEVER */

	/* The line just read, NUL-terminated. A NUL ends a line too, but does not raise @number. */
	char *text;
	size_t len;		/* if above LINE_LIMIT, @text is only the start of the line */
	unsigned long long number;
};

/* @path must outlast @lines; "-" is stdin. Returns 0 or fail(). */
int lines_open(struct lines *lines, const char *path);
void lines_close(struct lines *lines);

/*
 * To read a file twice, call lines_keep() before the first line. A pipe is then copied, as it
 * is read, to a file without a name in $TMPDIR or /var/tmp. Both return 0 or fail().
 */
int lines_keep(struct lines *lines);
int lines_rewind(struct lines *lines);

/*
 * Returns 1 with a line, 0 at the end of the file or after stop_requested(), or fail().
 * After LINES_TIMEOUT, the next call goes on where this one stopped.
 */
int lines_next(struct lines *lines);

#endif
