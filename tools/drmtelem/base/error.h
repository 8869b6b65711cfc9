/* SPDX-License-Identifier: MIT */
/* Messages on stderr, and failures that are passed up to a caller. */
#ifndef ERROR_H
#define ERROR_H

#include "base/util.h"

#define EXIT_USAGE	2
#define EXIT_TIMEOUT	124

/*
 * Each prints "drmtelem: MESSAGE" to stderr as one line, whatever bytes the
 * arguments hold. die() then exits with 1, and die_usage() with EXIT_USAGE.
 */
void warning(const char *fmt, ...) PRINTF(1, 2);
NORETURN void die(const char *fmt, ...) PRINTF(1, 2);
NORETURN void die_usage(const char *fmt, ...) PRINTF(1, 2);

/* Make warning() add its message and a newline to @held, and print nothing. NULL ends that. */
struct buf;
void warnings_hold(struct buf *held);

/*
 * Code that a long-lived program calls must not exit. It calls fail(), which stores the
 * message and returns -1, and then returns -1 or NULL. failure() gives the stored message.
 */
int fail(const char *fmt, ...) PRINTF(1, 2);
const char *failure(void);
NORETURN void die_failed(void);

#endif
