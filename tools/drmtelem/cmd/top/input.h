/* SPDX-License-Identifier: MIT */
/* Keys from the terminal, told apart from pasted text and from unknown escape sequences. */
#ifndef INPUT_H
#define INPUT_H

#include "base/util.h"

#define CONTROL(letter)	((letter) & 0x1f)
#define ESCAPE		CONTROL('[')

struct key {
	int code;			/* a byte, or a KEY_ of curses; Enter is '\n' */
	bool pasted;			/* known only if the terminal marks pasted text */
};

/* Returns false if no key is waiting. A resize comes as a key too. */
bool input_next(struct key *key);

/* Discard input until it pauses for a moment. Returns whether there was any. */
bool input_discard(void);

#endif
