/* SPDX-License-Identifier: MIT */
/*
 * Lines of JSON, put straight into a buffer: building a tree for each sample
 * would cost more than all the rest of "watch".
 */
#ifndef JSONLINE_H
#define JSONLINE_H

#include "format/field.h"
#include "model/source.h"

/* Add "name": inside an object, after a comma unless it is the first. */
void jsonline_key(struct buf *buf, const char *name);

/* Whole lines. */
void jsonline_row(struct buf *buf, const struct columns *columns, const struct row *row);
void jsonline_event(struct buf *buf, const struct event *event);

#endif
