/* SPDX-License-Identifier: MIT */
#ifndef MEASURE_H
#define MEASURE_H

#include "model/source.h"

/*
 * Run the command @argv, and add all that the live source @src sends meanwhile to
 * its devices' summaries. Returns the exit status to pass on.
 */
int measure_command(struct source *src, char **argv);

#endif
