/* SPDX-License-Identifier: MIT */
/* Text that is put together in memory and written with one system call. */
#ifndef BUF_H
#define BUF_H

#include <string.h>

#include "base/util.h"

/* Starts zeroed. Setting @len to 0 empties it and keeps the memory. */
struct buf {
	char *data;
	size_t len, room;
};

void buf_reserve(struct buf *buf, size_t more);
void buf_free(struct buf *buf);

static inline void buf_add(struct buf *buf, const char *data, size_t len)
{
	if (len >= buf->room - buf->len)
		buf_reserve(buf, len);
	memcpy(buf->data + buf->len, data, len);
	buf->len += len;
}

static inline void buf_puts(struct buf *buf, const char *text)
{
	buf_add(buf, text, strlen(text));
}

static inline void buf_putc(struct buf *buf, char c)
{
	buf_add(buf, &c, 1);
}

void buf_printf(struct buf *buf, const char *fmt, ...) PRINTF(2, 3);
void buf_spaces(struct buf *buf, size_t count);

/* Add a number, whatever the locale. buf_fixed(buf, 1234, 2) adds "12.34". */
void buf_u64(struct buf *buf, uint64_t value);
void buf_fixed(struct buf *buf, uint64_t value, unsigned int decimals);

/* The text so far, with a NUL after it. */
const char *buf_str(struct buf *buf);

#endif
