/* SPDX-License-Identifier: MIT */
/* What each key does. help.c describes them. */
#ifndef KEYS_H
#define KEYS_H

#include "cmd/top/input.h"
#include "cmd/top/top.h"

void keys_press(struct top *top, struct key key);

#endif
