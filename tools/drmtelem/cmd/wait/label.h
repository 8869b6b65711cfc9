/* SPDX-License-Identifier: MIT */
/* The ways to name a device, for --print and for a command's environment. */
#ifndef LABEL_H
#define LABEL_H

#include "base/buf.h"
#include "model/sample.h"

/* Adds the label to @buf, unescaped. */
typedef void label_fn(struct buf *buf, const struct device *dev);

void label_name(struct buf *buf, const struct device *dev);
void label_bus_id(struct buf *buf, const struct device *dev);

/* The path of its render node, or else of its accel node, or else of its primary node. */
void label_node(struct buf *buf, const struct device *dev);

#endif
