/* SPDX-License-Identifier: MIT */
/* A device's samples as counter tracks. The state is in the device's @priv. */
#ifndef TRACKS_H
#define TRACKS_H

#include "base/buf.h"
#include "model/sample.h"

void tracks_add(struct buf *out, struct device *dev, const struct drmtelem_sample *sample);
void tracks_removed(struct device *dev);
void tracks_free(void *priv);

#endif
