// SPDX-License-Identifier: MIT
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/text.h"

#define MESSAGE_SIZE 2048

static __thread char last_failure[MESSAGE_SIZE];
static struct buf *held_warnings;

static void PRINTF(1, 0) complain(const char *fmt, va_list args)
{
	char message[MESSAGE_SIZE];
	struct buf line = {};

	vsnprintf(message, sizeof(message), fmt, args);
	text_terminal(&line, message);
	fprintf(stderr, "drmtelem: %s\n", buf_str(&line));
	buf_free(&line);
}

void warnings_hold(struct buf *held)
{
	held_warnings = held;
}

void warning(const char *fmt, ...)
{
	char message[MESSAGE_SIZE];
	va_list args;

	va_start(args, fmt);
	if (held_warnings) {
		vsnprintf(message, sizeof(message), fmt, args);
		text_terminal(held_warnings, message);
		buf_putc(held_warnings, '\n');
	} else {
		complain(fmt, args);
	}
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

	/* Format into a copy, so that failure() may be one of the arguments. */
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
