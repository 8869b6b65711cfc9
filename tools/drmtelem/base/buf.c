// SPDX-License-Identifier: MIT
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/buf.h"

#define U64_DIGITS 20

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

void buf_u64(struct buf *buf, uint64_t value)
{
	static const char pairs[] = {
		"00010203040506070809101112131415161718192021222324252627282930313233343536373839404142434445464748495051525354555657585960616263646566676869707172737475767778798081828384858687888990919293949596979899",
	};
	/* A copy of a fixed length needs no call. The second half is there to be copied too. */
	char digits[2 * U64_DIGITS] = "", *end = digits + U64_DIGITS, *at = end;
	size_t last;

	for (; value >= 10000; value /= 10000) {
		uint32_t four = value % 10000;

		at -= 4;
		memcpy(at, pairs + (size_t)(four / 100) * 2, 2);
		memcpy(at + 2, pairs + (size_t)(four % 100) * 2, 2);
	}
	last = value;
	if (last >= 100) {
		at -= 2;
		memcpy(at, pairs + last % 100 * 2, 2);
		last /= 100;
	}
	memcpy(at - 2, pairs + last * 2, 2);
	at -= last < 10 ? 1 : 2;

	if (buf->room - buf->len <= U64_DIGITS)
		buf_reserve(buf, U64_DIGITS);
	memcpy(buf->data + buf->len, at, U64_DIGITS);
	buf->len += end - at;
}

void buf_fixed(struct buf *buf, uint64_t value, unsigned int decimals)
{
	char digits[U64_DIGITS], *end = digits + sizeof(digits), *at = end;

	for (; decimals; decimals--, value /= 10)
		*--at = (char)('0' + value % 10);
	buf_u64(buf, value);
	if (at < end)
		buf_putc(buf, '.');
	while (at < end)
		buf_putc(buf, *at++);
}

const char *buf_str(struct buf *buf)
{
	buf_reserve(buf, 0);
	buf->data[buf->len] = '\0';
	return buf->data;
}
