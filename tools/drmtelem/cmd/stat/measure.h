/* SPDX-License-Identifier: MIT */
#ifndef MEASURE_H
#define MEASURE_H

#include "cmd/stat/cpu.h"
#include "model/source.h"

/*
 * Run the command @argv, and add all that the live source @src sends meanwhile to
 * its devices' summaries, and the CPUs' load to @cpu. Returns the exit status to pass on.
 */
int measure_command(struct source *src, char **argv, struct cpu_loads *cpu);

#endif
