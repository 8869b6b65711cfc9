/* SPDX-License-Identifier: MIT */
/* Giving gnuplot text that it must neither run nor interpret. */
#ifndef QUOTE_H
#define QUOTE_H

#include "base/buf.h"

/*
 * Add @text, which may hold any bytes, as a string with its quotes. If it is wider than
 * @limit characters, "..." replaces its middle. The terminal must be set to "noenhanced".
 */
void quote_string(struct buf *script, const char *text, size_t limit);

/*
 * From now on, write as \xNN every character but Latin, Greek and Cyrillic letters and common
 * punctuation. For a character that no font has, gnuplot's PNG and PDF terminals draw a box
 * that covers much of the picture.
 */
void quote_escape_rare(void);

/* The width of such a string when drawn, in characters. */
size_t quote_width(const char *text, size_t limit);

#endif
