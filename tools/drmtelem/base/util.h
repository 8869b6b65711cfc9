/* SPDX-License-Identifier: MIT */
/* Errors, memory and time, for all the programs. */
#ifndef UTIL_H
#define UTIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ARRAY_SIZE(a)	(sizeof(a) / sizeof((a)[0]))
#define NORETURN	__attribute__((noreturn))
#define PRINTF(fmt, args) __attribute__((format(printf, fmt, args)))

#define UNKNOWN		UINT64_MAX	/* a number; an unknown double is NaN */
#define NEVER		UINT64_MAX	/* a deadline */

#define NS_PER_MS	UINT64_C(1000000)
#define NS_PER_S	UINT64_C(1000000000)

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

/* These die when memory runs out. xstrdup() passes NULL through. */
void *xzalloc(size_t size);
void *xreallocarray(void *ptr, size_t count, size_t size);
char *xstrdup(const char *text);

/* CLOCK_MONOTONIC, which all deadlines are on. */
uint64_t now_ns(void);
void sleep_ns(uint64_t ns);

/* The timeout for poll() that ends at @deadline, rounded up; -1 for NEVER. */
int timeout_ms(uint64_t deadline);

static inline uint64_t min_u64(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

static inline uint64_t max_u64(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

#endif
