/* SPDX-License-Identifier: MIT */
/* From a device's events to the steps of its summary: where runs start, and what a sample adds. */
#ifndef FEED_H
#define FEED_H

#include "cmd/stat/summary.h"

/* Both return 0, or fail() if the device has had too many engines or regions. */
int feed_event(struct summary *summary, const struct event *event);

/* Start the summary where @sample's window ends. */
int feed_start_after(struct summary *summary, const struct drmtelem_sample *sample);

#endif
