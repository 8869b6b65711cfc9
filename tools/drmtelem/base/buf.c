// SPDX-License-Identifier: MIT
#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/buf.h"
#include "base/stop.h"

/* Room for @more bytes and a NUL. */
void buf_reserve(struct buf *buf, size_t more)
{
	if (more < buf->room - buf->len)
		return;
	buf->room = 2 * (buf->len + more) + 64;
	buf->data = xreallocarray(buf->data, buf->room, 1);
}

void buf_free(struct buf *buf)
{
	free(buf->data);
	*buf = (struct buf){};
}

void buf_printf(struct buf *buf, const char *fmt, ...)
{
	va_list args;
	int len;

	va_start(args, fmt);
	len = vsnprintf(NULL, 0, fmt, args);
	va_end(args);
	buf_reserve(buf, len);
	va_start(args, fmt);
	buf->len += vsnprintf(buf->data + buf->len, len + 1, fmt, args);
	va_end(args);
}

void buf_spaces(struct buf *buf, size_t count)
{
	buf_reserve(buf, count);
	memset(buf->data + buf->len, ' ', count);
	buf->len += count;
}

void buf_fixed(struct buf *buf, uint64_t value, unsigned int decimals)
{
	char digits[48], *end = digits + sizeof(digits), *at = end;

	for (unsigned int place = 0; value || place <= decimals; place++) {
		if (place && place == decimals)
			*--at = '.';
		*--at = (char)('0' + value % 10);
		value /= 10;
	}
	buf_add(buf, at, end - at);
}

void buf_u64(struct buf *buf, uint64_t value)
{
	buf_fixed(buf, value, 0);
}

const char *buf_str(struct buf *buf)
{
	buf_reserve(buf, 0);
	buf->data[buf->len] = '\0';
	return buf->data;
}

int buf_write(struct buf *buf, int fd)
{
	size_t len = buf->len, done = 0;

	buf->len = 0;
	while (done < len) {
		struct pollfd writable = { .fd = fd, .events = POLLOUT };
		ssize_t n = write(fd, buf->data + done, len - done);

		/* Whoever shares the descriptor may have made it non-blocking. */
		if (n < 0 && errno == EAGAIN && poll(&writable, 1, -1) > 0)
			continue;
		if (n >= 0)
			done += n;
		else if (errno != EINTR ||
			 (stop_requested() && (!done || buf->data[done - 1] == '\n')))
			return -1;
	}
	return 0;
}

const char *write_remedy(int err)
{
	return err == ENOSPC || err == EDQUOT ? "; free some space or write elsewhere" : "";
}

void buf_print(struct buf *buf)
{
	if (!buf_write(buf, STDOUT_FILENO) || errno == EINTR)
		return;
	if (errno == EPIPE)
		exit(EXIT_SUCCESS);
	die("cannot write to standard output: %s%s", strerror(errno), write_remedy(errno));
}
