/* SPDX-License-Identifier: MIT */
/* What every file of the programs needs: constants, and allocation that exits on failure. */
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

/* These die when memory runs out. xstrdup() passes NULL through. */
NORETURN void out_of_memory(void);
void *must(void *allocated);
void *xzalloc(size_t size);
void *xreallocarray(void *ptr, size_t count, size_t size);
char *xstrdup(const char *text);

/* Make room for one more in an array of @count, which only this function has allocated. */
void *array_grow(void *array, size_t count, size_t size);

static inline uint64_t min_u64(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

static inline uint64_t max_u64(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

/* For qsort() and its kin: ascending order. */
static inline int compare_u64(uint64_t a, uint64_t b)
{
	return (a > b) - (a < b);
}

#endif
