/* SPDX-License-Identifier: MIT */
/* The wait itself. */
#ifndef LOOP_H
#define LOOP_H

#include "cmd/wait/wait.h"

/*
 * Wait until the conditions are met, and put the devices in @chosen, which starts zeroed.
 * If there is a command, their candidates then hold claims. Returns false after --timeout.
 */
bool wait_loop(const struct wait *wait, struct device_list *chosen);

#endif
