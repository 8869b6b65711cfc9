// SPDX-License-Identifier: MIT
#include <ctype.h>

#include "base/text.h"
#include "cmd/plot/quote.h"

#define ELLIPSIS "..."

/*
 * gnuplot copies these into an SVG as they are. XML would take the first for a character's
 * number, and forbids the others: the last two are U+FFFE and U+FFFF.
 */
static const struct {
	const char *text, *instead;
} not_for_xml[] = {
	{ "&#x", "\\x26#x" },
	{ "]]>", "]]\\x3e" },
	{ "\xef\xbf\xbe", "\\xef\\xbf\\xbe" },
	{ "\xef\xbf\xbf", "\\xef\\xbf\\xbf" },
};

/* In UTF-8, bytes compare as their characters do. */
static const struct {
	const char *first, *last;
} common[] = {
	{ " ", "\u024f" }, { "\u038e", "\u03a1" }, { "\u03a3", "\u04ff" }, { "\u2010", "\u2027" },
};

static bool escape_rare;

void quote_escape_rare(void)
{
	escape_rare = true;
}

/* Add the character at @text, which is valid UTF-8, and return its length. */
static size_t add_character(struct buf *out, const char *text)
{
	char character[5] = { *text };
	bool keep = !escape_rare;
	size_t len = 1;

	for (; len < 4 && (text[len] & 0xc0) == 0x80; len++)
		character[len] = text[len];
	for (size_t i = 0; i < ARRAY_SIZE(common); i++)
		keep |= strcmp(character, common[i].first) >= 0 &&
			strcmp(character, common[i].last) <= 0;
	if (keep)
		buf_puts(out, character);
	else
		text_ascii(out, character);
	return len;
}

static void add_printable(struct buf *out, const char *text)
{
	struct buf valid = {};

	text_terminal(&valid, text);
	for (text = buf_str(&valid); *text;) {
		size_t i = 0;

		while (i < ARRAY_SIZE(not_for_xml) &&
		       strncmp(text, not_for_xml[i].text, strlen(not_for_xml[i].text)) != 0)
			i++;
		if (i == ARRAY_SIZE(not_for_xml)) {
			text += add_character(out, text);
		} else {
			buf_puts(out, not_for_xml[i].instead);
			text += strlen(not_for_xml[i].text);
		}
	}
	buf_free(&valid);
}

/* Characters from U+3000 on, such as Chinese ones and emoji, are about twice as wide. */
static size_t width_of(const char *text, size_t len)
{
	size_t width = text_width(text, len);

	while (len--)
		width += (unsigned char)text[len] >= 0xe3;
	return width;
}

static const char *skip_width(const char *text, size_t width)
{
	for (size_t seen = 0; *text && (seen < width || (*text & 0xc0) == 0x80); text++)
		seen += width_of(text, 1);
	return text;
}

static void add_shown(struct buf *out, const char *text, size_t limit)
{
	size_t kept = limit - strlen(ELLIPSIS), width;
	struct buf whole = {};

	add_printable(&whole, text);
	text = buf_str(&whole);
	width = width_of(text, whole.len);
	if (width > limit) {
		buf_add(out, text, skip_width(text, kept / 2) - text);
		buf_puts(out, ELLIPSIS);
		text = skip_width(text, width - (kept - kept / 2));
	}
	buf_puts(out, text);
	buf_free(&whole);
}

/*
 * gnuplot runs `commands` and expands @macros before it decodes a string's escapes, so it never
 * sees either. Digits are escaped too, since it would read one as part of the escape before it.
 */
void quote_string(struct buf *script, const char *text, size_t limit)
{
	struct buf shown = {};

	add_shown(&shown, text, limit);
	buf_putc(script, '"');
	for (text = buf_str(&shown); *text; text++) {
		if (isalpha((unsigned char)*text) || *text == ' ')
			buf_putc(script, *text);
		else
			buf_printf(script, "\\%03o", (unsigned char)*text);
	}
	buf_putc(script, '"');
	buf_free(&shown);
}

size_t quote_width(const char *text, size_t limit)
{
	struct buf shown = {};
	size_t width;

	add_shown(&shown, text, limit);
	width = width_of(shown.data, shown.len);
	buf_free(&shown);
	return width;
}
