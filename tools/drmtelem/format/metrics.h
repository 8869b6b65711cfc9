/* SPDX-License-Identifier: MIT */
#ifndef METRICS_H
#define METRICS_H

#include "base/buf.h"
#include "model/source.h"

#define NS_DECIMALS 9

/*
 * Ask the kernel, and add the selected devices' metrics to @out in Prometheus's
 * text format. Nothing is kept between calls. Unless @may_be_gone, a term of
 * @selector that matches nothing is an error. Returns 0 or fail().
 */
int metrics_collect(struct buf *out, const struct selector *selector, bool may_be_gone);

/* Add the HELP and TYPE lines. A metric is a counter if its name ends in "_total". */
void metrics_head(struct buf *out, const char *metric, const char *help);

/* Add the value of @dev's bus_id label, unescaped. It is unique among @src's devices. */
void metrics_bus_id(struct buf *out, const struct source *src, const struct device *dev);

#endif
