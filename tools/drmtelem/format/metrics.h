/* SPDX-License-Identifier: MIT */
#ifndef METRICS_H
#define METRICS_H

#include "base/buf.h"
#include "model/selector.h"

/*
 * Ask the kernel, and add the selected devices' metrics to @out in Prometheus's
 * text format. Nothing is kept between calls. Unless @may_be_gone, a term of
 * @selector that matches nothing is an error. Returns 0 or fail().
 */
int metrics_collect(struct buf *out, const struct selector *selector, bool may_be_gone);

#endif
