// SPDX-License-Identifier: MIT
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/text.h"
#include "base/util.h"

#define MESSAGE_SIZE 2048

static __thread char last_failure[MESSAGE_SIZE];

static void PRINTF(1, 0) complain(const char *fmt, va_list args)
{
	char message[MESSAGE_SIZE];
	struct buf line = {};

	vsnprintf(message, sizeof(message), fmt, args);
	text_terminal(&line, message);
	fprintf(stderr, "drmtelem: %s\n", buf_str(&line));
	buf_free(&line);
}

void warning(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	complain(fmt, args);
	va_end(args);
}

void die(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	complain(fmt, args);
	va_end(args);
	exit(EXIT_FAILURE);
}

void die_usage(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	complain(fmt, args);
	va_end(args);
	exit(EXIT_USAGE);
}

int fail(const char *fmt, ...)
{
	char message[MESSAGE_SIZE];
	va_list args;

	/* Through a copy, so that failure() may be an argument. */
	va_start(args, fmt);
	vsnprintf(message, sizeof(message), fmt, args);
	va_end(args);
	memcpy(last_failure, message, sizeof(message));
	return -1;
}

const char *failure(void)
{
	return last_failure;
}

void die_failed(void)
{
	die("%s", last_failure);
}

static void *must(void *ptr)
{
	if (ptr)
		return ptr;
	fputs("drmtelem: out of memory\n", stderr);
	exit(EXIT_FAILURE);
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

uint64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NS_PER_S + now.tv_nsec;
}

void sleep_ns(uint64_t ns)
{
	struct timespec length = { .tv_sec = (time_t)(ns / NS_PER_S),
				   .tv_nsec = (long)(ns % NS_PER_S) };

	nanosleep(&length, NULL);
}

int timeout_ms(uint64_t deadline)
{
	uint64_t now;

	if (deadline == NEVER)
		return -1;
	now = now_ns();
	if (deadline <= now)
		return 0;
	return (int)min_u64((deadline - now - 1) / NS_PER_MS + 1, INT_MAX);
}
