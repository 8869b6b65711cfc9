// SPDX-License-Identifier: MIT
#include "cmd/top/box.h"

#define TEXT_WIDTH	76
#define MENU_WIDTH	36
#define LABEL_WIDTH	11

struct rect box_draw(struct rect screen, int height, int width, const char *title,
		     const char *keys)
{
	struct rect box, inside;
	struct pen pen;

	box.height = clamp_int(height + 2, 0, screen.height);
	box.width = clamp_int(width + 4, 0, screen.width);
	box.y = (screen.height - box.height) / 2;
	box.x = (screen.width - box.width) / 2;
	for (int row = 0; row < box.height; row++) {
		/* The margin takes the rest of a wide character that the frame would split. */
		pen = pen_at(box, row);
		pen.x -= pen.x > 0;
		pen.end += pen.end < screen.width;
		paint_blank(pen);
	}
	inside = paint_frame(box, STYLE_ACCENT);
	pen = pen_at(inside, -1);
	pen_print(&pen, STYLE_STRONG, " %s ", title);
	pen = pen_at(inside, inside.height);
	pen_print(&pen, STYLE_LABEL, " %s ", keys);
	return inside;
}

/* Draw from @row of @area on. Returns the number of rows that all of it takes. */
static int draw_paragraphs(const struct paragraph *at, struct rect area, int row)
{
	struct rect text = { area.y, area.x + LABEL_WIDTH, area.height, area.width - LABEL_WIDTH };
	int first = row;

	for (; at->label; at++) {
		paint_wrapped(area, row, at->text ? STYLE_ACCENT : STYLE_STRONG, at->label);
		row += paint_wrapped(text, row, STYLE_PLAIN, at->text ?: "");
	}
	return row - first;
}

int box_text(struct rect screen, const char *title, const struct paragraph *paragraphs, int scroll)
{
	struct rect nowhere = { .width = clamp_int(TEXT_WIDTH, 0, screen.width - 4) };
	int rows = draw_paragraphs(paragraphs, nowhere, 0);
	struct rect inside = box_draw(screen, rows, TEXT_WIDTH, title, "esc closes");
	struct pen foot = pen_at(inside, inside.height);

	scroll = clamp_int(scroll, 0, rows - inside.height);
	draw_paragraphs(paragraphs, inside, -scroll);
	if (rows - scroll > inside.height)
		pen_last(&foot, STYLE_WARNING, " down: %d more ", rows - scroll - inside.height);
	return scroll;
}

void box_menu(struct rect screen, const char *title, const struct paragraph *items, int count,
	      int choice)
{
	struct rect inside = box_draw(screen, count, MENU_WIDTH, title,
				      "enter chooses, esc cancels");
	int first = clamp_int(choice - inside.height / 2, 0, count - inside.height);

	for (int row = 0; row < inside.height; row++) {
		struct pen line = pen_at(inside, row), pen = line;

		pen_cell(&pen, STYLE_STRONG, -8, items[first + row].label);
		pen_print(&pen, STYLE_LABEL, "%s", items[first + row].text ?: "");
		if (first + row != choice)
			continue;
		paint_select(line);
		line.x--;
		pen_print(&line, STYLE_ACCENT, ">");
	}
}
