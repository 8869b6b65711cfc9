// SPDX-License-Identifier: MIT
/* Making and freeing a context. */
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
	/* A removed device is freed only when its last event ends, so end them all. */
	do {
		dt_hotplug_end_event(ctx);
	} while (dt_hotplug_next(ctx));
	dt_devices_clear(&ctx->devices);
	dt_channel_close(&ctx->requests);
	dt_channel_close(&ctx->events);
	free(ctx);
}
