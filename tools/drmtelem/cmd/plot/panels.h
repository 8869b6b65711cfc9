/* SPDX-License-Identifier: MIT */
/* Drawing what is inside a panel, with its value axis and its legend. */
#ifndef PANELS_H
#define PANELS_H

#include "cmd/plot/pen.h"

void draw_panel(struct pen *pen, const struct panel *panel);

#endif
