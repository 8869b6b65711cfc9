/* SPDX-License-Identifier: MIT */
/* Adding text to a buffer, escaped for a terminal, JSON, CSV or a metric label. */
#ifndef TEXT_H
#define TEXT_H

#include "base/buf.h"

/*
 * @text may hold any bytes; what is added is valid UTF-8 on one line.
 *
 * text_terminal(): control characters and invalid bytes become \xNN.
 * text_ascii(): the same, and every byte that is not ASCII too.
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

/* Cut @text to at most @limit bytes, but not inside a UTF-8 character. Returns it, even NULL. */
char *text_cut(char *text, size_t limit);

/* The number of characters in @len bytes of valid UTF-8. */
size_t text_width(const char *text, size_t len);

#endif
