// SPDX-License-Identifier: MIT
/* The text of the last failure. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#include "internal.h"

const char *drmtelem_error(const struct drmtelem *ctx)
{
	return ctx->error;
}

int dt_fail(struct drmtelem *ctx, int err, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vsnprintf(ctx->error, sizeof(ctx->error), fmt, args);
	va_end(args);
	return err;
}

int dt_fail_errno(struct drmtelem *ctx, int err, const char *doing)
{
	errno = -err;
	return dt_fail(ctx, err, "cannot %s: %m", doing);
}
