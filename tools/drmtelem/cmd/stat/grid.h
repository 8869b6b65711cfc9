/* SPDX-License-Identifier: MIT */
/* The table and the CSV of "stat --fields": a row for each device, a column for each path. */
#ifndef GRID_H
#define GRID_H

#include "cmd/stat/report.h"

void grid_print(struct report *report);

#endif
