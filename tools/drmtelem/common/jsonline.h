/* SPDX-License-Identifier: MIT */
/*
 * Lines of JSON, put straight into a buffer: building a tree for each sample
 * would cost more than all the rest of "watch".
 */
#ifndef JSONLINE_H
#define JSONLINE_H

#include "field.h"
#include "source.h"

/* Add "name": inside an object, after a comma unless it is the first. */
void jsonline_key(struct buf *buf, const char *name);

/* Open a line with the keys that say what it is and which device it is about. */
void jsonline_open(struct buf *buf, const char *type, const struct device *dev);

/* Whole lines. */
void jsonline_row(struct buf *buf, const struct columns *columns, const struct row *row);
void jsonline_event(struct buf *buf, const struct event *event);

#endif
