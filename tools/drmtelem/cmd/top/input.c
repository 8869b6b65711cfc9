// SPDX-License-Identifier: MIT
#include <curses.h>

#include "base/buf.h"
#include "base/clock.h"
#include "base/stop.h"
#include "cmd/top/input.h"

#define PAUSE_MS	50		/* the bytes of a sequence or a paste come sooner */
#define PASTE_NS	NS_PER_S	/* a paste that pauses for so long has lost its end */

static uint64_t paste_deadline;

static int wait_byte(void)
{
	int byte;

	timeout(PAUSE_MS);
	byte = stop_requested() ? ERR : getch();
	timeout(0);
	return byte;
}

/* A control sequence is its parameters and then a final byte, as in ECMA-48. */
static void read_control_sequence(void)
{
	char text[8] = "";
	size_t len = 0;
	int byte;

	do {
		byte = wait_byte();
		if (len < sizeof(text) - 1)
			text[len++] = (char)byte;
	} while (byte >= ' ' && byte < '@');
	if (!strcmp(text, "200~"))
		paste_deadline = now_ns() + PASTE_NS;
	else if (!strcmp(text, "201~"))
		paste_deadline = 0;
}

/* Read what follows an ESC that curses does not know. Returns false if it is the key itself. */
static bool skip_sequence(void)
{
	int byte = getch();

	if (byte == '[') {
		read_control_sequence();
	} else if (byte == 'O') {
		wait_byte();
	} else if (byte > 0 && byte < 0x80 && strchr("]PX^_", byte)) {
		/* A control string ends with BEL or with ESC and a backslash. */
		while (byte != ERR && byte != '\a' && byte != ESCAPE)
			byte = wait_byte();
		if (byte == ESCAPE)
			wait_byte();
	} else {
		if (byte != ERR)
			ungetch(byte);
		return false;
	}
	return true;
}

bool input_next(struct key *key)
{
	do
		key->code = getch();
	while (key->code == ESCAPE && skip_sequence());
	if (key->code == ERR)
		return false;
	if (key->code == KEY_ENTER)
		key->code = '\n';
	key->pasted = now_ns() < paste_deadline;
	if (key->pasted)
		paste_deadline = now_ns() + PASTE_NS;
	return true;
}

bool input_discard(void)
{
	bool any = false;
	int code;

	while ((code = wait_byte()) != ERR) {
		any |= code != KEY_RESIZE;
		/* It may be the end of a paste. */
		if (code == ESCAPE)
			skip_sequence();
	}
	return any;
}
