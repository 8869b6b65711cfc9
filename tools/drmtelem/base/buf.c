// SPDX-License-Identifier: MIT
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/buf.h"

/* Make room for @more bytes and a NUL. */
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
