/* SPDX-License-Identifier: MIT */
/* A file read line by line in constant memory, which getline() does not promise. */
#ifndef LINES_H
#define LINES_H

#include "base/util.h"

#define LINE_LIMIT ((size_t)256 * 1024)

struct lines {
	const char *name;	/* for messages */
	int fd;
	char *data;
	size_t start, end;
	bool at_end;

	/* The last line: NUL-terminated, without its newline, but it may hold NULs. */
	char *text;
	size_t len;
	unsigned long long number;
	bool too_long;		/* @text is only its start */
};

/* @path must outlast @lines; "-" is stdin. Returns 0 or fail(). */
int lines_open(struct lines *lines, const char *path);
void lines_close(struct lines *lines);

/* Returns 1 with a line, 0 at the end or on a stop, or fail(). */
int lines_next(struct lines *lines);

#endif
