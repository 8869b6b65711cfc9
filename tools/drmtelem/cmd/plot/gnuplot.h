/* SPDX-License-Identifier: MIT */
/* Running gnuplot. */
#ifndef GNUPLOT_H
#define GNUPLOT_H

#include "base/buf.h"

/* Run @script, and add what gnuplot prints to @picture. Returns 0 or fail(). */
int gnuplot_run(const struct buf *script, struct buf *picture);

#endif
