/* SPDX-License-Identifier: MIT */
/* Quantities with units, from text and to text. */
#ifndef UNITS_H
#define UNITS_H

#include "base/buf.h"

/* Each returns 0, or -1 if @text is not such a value or is out of range. */
int parse_duration(const char *text, uint64_t *ns);	/* 250ms, 2s, 1.5h; 2 is seconds */
int parse_size(const char *text, uint64_t *bytes);	/* 4096, 512M, 1.5GiB, 8GB */
int parse_percent(const char *text, double *percent);	/* 10, 12.5%; 0 to 100 */
int parse_count(const char *text, uint64_t *count);	/* 0 and up */

/* For people: "1.5GiB", "800MHz", "50.0ms", "40.0%"; "-" if unknown. */
void text_bytes(struct buf *buf, uint64_t bytes);
void text_hertz(struct buf *buf, uint64_t hz);
void text_duration(struct buf *buf, uint64_t ns);
void text_percent(struct buf *buf, double percent);

/* "1.5GiB/8.0GiB", or only the first if @total is unknown. */
void text_bytes_of(struct buf *buf, uint64_t used, uint64_t total);

/* Nanoseconds since 1970 as "2026-12-25T10:00:00.050Z". */
void text_time(struct buf *buf, uint64_t ns);

#endif
