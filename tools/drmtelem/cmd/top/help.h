/* SPDX-License-Identifier: MIT */
/* The text that the key ? shows. */
#ifndef HELP_H
#define HELP_H

#include "base/util.h"

/* An array of these ends with {}. One without a @text is a heading. */
struct paragraph {
	const char *label, *text;
};

const struct paragraph *help_paragraphs(void);

#endif
