/* SPDX-License-Identifier: MIT */
/* Adding names and quantities to a buffer, in a form that is safe where it goes. */
#ifndef TEXT_H
#define TEXT_H

#include "base/buf.h"

/*
 * @text may hold any bytes; what is added is valid UTF-8 on one line.
 *
 * text_terminal(): control characters and invalid bytes become \xNN.
 * text_ascii(): so does all that is not ASCII.
 * text_json(): a string with its quotes, or null; invalid bytes become U+FFFD.
 * text_csv(): a cell as for a terminal, quoted if need be, and with an
 *	apostrophe before what a spreadsheet would take for a formula.
 * text_label(): the value of a Prometheus label, with its quotes.
 */
void text_terminal(struct buf *buf, const char *text);
void text_ascii(struct buf *buf, const char *text);
void text_json(struct buf *buf, const char *text);
void text_csv(struct buf *buf, const char *text);
void text_label(struct buf *buf, const char *text);

/* The number of characters in @len bytes of valid UTF-8. */
size_t text_width(const char *text, size_t len);

/* For people: "1.5GiB", "800MHz", "50.0ms", "40.0%"; "-" if unknown. */
void text_bytes(struct buf *buf, uint64_t bytes);
void text_hertz(struct buf *buf, uint64_t hz);
void text_duration(struct buf *buf, uint64_t ns);
void text_percent(struct buf *buf, double percent);

/* A known percentage to one decimal, without its sign: "40.0". */
void text_tenths(struct buf *buf, double percent);

/* Nanoseconds since 1970 as "2026-12-25T10:00:00.050Z". */
void text_time(struct buf *buf, uint64_t ns);

#endif
