// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/lines.h"
#include "base/stop.h"

int lines_open(struct lines *lines, const char *path)
{
	bool is_stdin = !strcmp(path, "-");

	*lines = (struct lines){
		.name = is_stdin ? "standard input" : path,
		.fd = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC),
	};
	if (lines->fd < 0)
		return fail("cannot open %s: %s", lines->name, strerror(errno));
	/* Room for the longest line, one more byte to see whether it ends there, and a NUL. */
	lines->data = xzalloc(LINE_LIMIT + 2);
	return 0;
}

void lines_close(struct lines *lines)
{
	if (lines->fd >= 0)
		close(lines->fd);
	free(lines->data);
}

static int take(struct lines *lines, size_t len, bool has_terminator)
{
	lines->text = lines->data + lines->start;
	lines->len = len;
	lines->start += len + has_terminator;
	lines->number += !lines->after_nul;
	lines->after_nul = !lines->text[len];
	lines->text[len] = '\0';
	return 1;
}

int lines_next(struct lines *lines)
{
	size_t searched = 0;

	while (!stop_requested()) {
		char *start = lines->data + lines->start;
		size_t held = lines->end - lines->start;
		size_t len = strchrnul(start + searched, '\n') - start;
		ssize_t got;

		if (len < held)
			return take(lines, len, true);
		if (lines->at_end || held > LINE_LIMIT)
			return held ? take(lines, held, false) : 0;

		memmove(lines->data, start, held);
		lines->start = 0;
		lines->end = held;
		searched = held;
		got = read(lines->fd, lines->data + held, LINE_LIMIT + 1 - held);
		if (got < 0 && errno != EINTR)
			return fail("cannot read %s: %s", lines->name, strerror(errno));
		lines->at_end = !got;
		lines->end += got > 0 ? got : 0;
		lines->data[lines->end] = '\0';
	}
	return 0;
}
