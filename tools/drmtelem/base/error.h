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

/*
 * Code that a long-lived program calls does not die. It returns fail(), which
 * is -1, or NULL after it; the caller finds the message in failure().
 */
int fail(const char *fmt, ...) PRINTF(1, 2);
const char *failure(void);
NORETURN void die_failed(void);

#endif
