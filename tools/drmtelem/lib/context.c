// SPDX-License-Identifier: MIT
/* A context's life and its error text. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "internal.h"

struct drmtelem *drmtelem_new(void)
{
	return calloc(1, sizeof(struct drmtelem));
}

void drmtelem_free(struct drmtelem *ctx)
{
	if (!ctx)
		return;
	/* A removed device lives on until its last event is over. */
	do {
		dt_hotplug_end_event(ctx);
	} while (dt_hotplug_next(ctx));
	dt_devices_clear(&ctx->devices);
	dt_channel_close(&ctx->requests);
	dt_channel_close(&ctx->events);
	free(ctx);
}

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
