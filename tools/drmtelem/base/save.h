/* SPDX-License-Identifier: MIT */
/* Writing the file of -o safely, even in another user's folder. See security.rst. */
#ifndef SAVE_H
#define SAVE_H

#include "base/buf.h"

/* Replace the file @path with @text in one step, or fail(). */
int save_text(struct buf *text, const char *path);

/* Replace @path with an empty file, to write bit by bit. Returns a descriptor, or fail(). */
int save_open(const char *path);

/* Returns 0 if save_text() may write @path, or fail(). It writes nothing. */
int save_check(const char *path);

/* Whether writing @output would destroy @input. "-" is stdout and stdin. */
bool save_overwrites(const char *output, const char *input);

#endif
