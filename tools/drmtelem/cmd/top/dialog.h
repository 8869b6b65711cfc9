/* SPDX-License-Identifier: MIT */
/* The dialogs: the filter, the help, a client's details, and the menus to sort and to signal. */
#ifndef DIALOG_H
#define DIALOG_H

#include "cmd/top/input.h"
#include "cmd/top/top.h"

/* If it cannot be opened, the message says why. */
void dialog_open(struct top *top, enum dialog dialog);
void dialog_press(struct top *top, struct key key);
void dialog_draw(struct top *top, struct rect screen);

#endif
