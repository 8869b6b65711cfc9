/* SPDX-License-Identifier: MIT */
/* The boxes that dialogs draw over the middle of the screen. */
#ifndef BOX_H
#define BOX_H

#include "cmd/top/help.h"
#include "cmd/top/paint.h"

/* Draw an empty box with room for @height rows of @width columns, at most. Returns that room. */
struct rect box_draw(struct rect screen, int height, int width, const char *title,
		     const char *keys);

/* Paragraphs that are scrolled by @scroll rows. Returns @scroll, limited to what there is. */
int box_text(struct rect screen, const char *title, const struct paragraph *paragraphs, int scroll);

/* A line for each of @count items, of which @choice is selected. */
void box_menu(struct rect screen, const char *title, const struct paragraph *items, int count,
	      int choice);

#endif
