// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/util.h"

void out_of_memory(void)
{
	fputs("drmtelem: out of memory\n", stderr);
	exit(EXIT_FAILURE);
}

void *must(void *allocated)
{
	if (!allocated)
		out_of_memory();
	return allocated;
}

void *xzalloc(size_t size)
{
	return must(calloc(1, size ?: 1));
}

void *xreallocarray(void *ptr, size_t count, size_t size)
{
	return must(reallocarray(ptr, count ?: 1, size));
}

char *xstrdup(const char *text)
{
	return text ? must(strdup(text)) : NULL;
}

/* The room doubles whenever the count reaches a power of two. */
void *array_grow(void *array, size_t count, size_t size)
{
	return count & (count - 1) ? array : xreallocarray(array, count ? 2 * count : 1, size);
}
