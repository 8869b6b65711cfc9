/* SPDX-License-Identifier: MIT */
/* The gnuplot script that draws a picture, data included. */
#ifndef SCRIPT_H
#define SCRIPT_H

#include "cmd/plot/layout.h"

enum picture_format { PICTURE_SVG, PICTURE_PNG, PICTURE_PDF };

void script_write(struct buf *script, const struct picture *picture, enum picture_format format);

#endif
