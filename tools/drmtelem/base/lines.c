// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/lines.h"
#include "base/stop.h"
#include "base/temporary.h"
#include "base/write.h"

int lines_open(struct lines *lines, const char *path)
{
	bool is_stdin = !strcmp(path, "-");

	*lines = (struct lines){
		.name = is_stdin ? "standard input" : path,
		.fd = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC),
		.deadline = NEVER,
		.copy_fd = -1,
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
	if (lines->copy_fd >= 0)
		close(lines->copy_fd);
	free(lines->data);
}

static int fail_copy(const struct lines *lines)
{
	return fail("cannot keep a copy of %s in %s: %s; set TMPDIR, or give a file", lines->name,
		    temporary_directory(), strerror(errno));
}

int lines_keep(struct lines *lines)
{
	lines->origin = lseek(lines->fd, 0, SEEK_CUR);
	if (lines->origin >= 0)
		return 0;
	lines->origin = 0;
	lines->copy_fd = temporary_open();
	return lines->copy_fd < 0 ? fail_copy(lines) : 0;
}

int lines_rewind(struct lines *lines)
{
	if (lines->copy_fd >= 0)
		close(lines->fd);
	*lines = (struct lines){
		.name = lines->name,
		.fd = lines->copy_fd >= 0 ? lines->copy_fd : lines->fd,
		.deadline = NEVER,
		.copy_fd = -1,
		.origin = lines->origin,
		.data = lines->data,
	};
	*lines->data = '\0';
	if (lseek(lines->fd, lines->origin, SEEK_SET) < 0)
		return fail("cannot read %s again: %s", lines->name, strerror(errno));
	return 0;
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

static bool may_read(const struct lines *lines)
{
	struct pollfd input = { lines->fd, POLLIN, 0 };

	return lines->deadline == NEVER ||
	       (now_ns() < lines->deadline && poll(&input, 1, timeout_ms(lines->deadline)) > 0);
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
		if (!may_read(lines))
			return LINES_TIMEOUT;

		memmove(lines->data, start, held);
		lines->start = 0;
		lines->end = held;
		searched = held;
		got = read(lines->fd, lines->data + held, LINE_LIMIT + 1 - held);
		if (got < 0 && errno != EINTR)
			return fail("cannot read %s: %s", lines->name, strerror(errno));
		if (got > 0 && lines->copy_fd >= 0 &&
		    write_whole(lines->copy_fd, lines->data + held, got))
			return fail_copy(lines);
		lines->at_end = !got;
		lines->end += got > 0 ? got : 0;
		lines->data[lines->end] = '\0';
	}
	return 0;
}
