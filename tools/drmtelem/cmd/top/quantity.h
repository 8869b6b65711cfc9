/* SPDX-License-Identifier: MIT */
/* Quantities as text, "-" if unknown. They share one buffer, which the next call overwrites. */
#ifndef QUANTITY_H
#define QUANTITY_H

#include "base/util.h"

const char *as_percent(double percent);
const char *as_load(double percent, uint64_t busy_source);	/* with its load_mark() */
const char *as_celsius(double celsius);
const char *as_watts(double watts);
const char *as_position(int64_t ns);				/* "1:02:03.45" */
const char *as_hertz(uint64_t hz);
const char *as_bytes(uint64_t used, uint64_t total);

/* What goes before a load that is an upper bound or an estimate; otherwise "". */
const char *load_mark(uint64_t busy_source);

#endif
