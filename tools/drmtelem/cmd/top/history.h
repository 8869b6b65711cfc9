/* SPDX-License-Identifier: MIT */
/* One recorded device's windows, from which its graphs can be made for any time and interval. */
#ifndef HISTORY_H
#define HISTORY_H

#include "cmd/top/gpu.h"
#include "cmd/top/track.h"

struct history *history_new(struct spool *spool);
void history_free(void *priv);

/* Give it each EVENT_SAMPLE and EVENT_REMOVED of its device, in order. */
void history_add(struct history *history, const struct event *event);

/*
 * The device at @at_ns, with up to @points points of @interval_ns each. NULL if it is not to
 * be listed then. Sets @time_ns to that moment on the wall clock, if the device knows it.
 */
struct gpu *history_gpu(struct history *history, struct device *dev, int64_t at_ns,
			int64_t interval_ns, int points, uint64_t *time_ns);

#endif
