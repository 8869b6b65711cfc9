/* SPDX-License-Identifier: MIT */
/* Which of the devices that meet the conditions to take. */
#ifndef CHOICE_H
#define CHOICE_H

#include "cmd/wait/wait.h"

/*
 * Put the freest device in @chosen, or all of them for --all, and return 0. If the choice
 * cannot be made yet, return when to try again, which may be NEVER. With @giving_up, a
 * device that may yet prove freer is not waited for.
 */
uint64_t choose(const struct wait *wait, bool giving_up, struct device_list *chosen);

#endif
