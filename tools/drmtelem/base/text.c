// SPDX-License-Identifier: MIT
#include <json.h>

#include "base/text.h"

/*
 * The length of the UTF-8 character at @text, or 0 if it is not one. mbrtowc()
 * would need a UTF-8 locale, which a small board may not have.
 */
static size_t decode(const char *text, uint32_t *code)
{
	static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const unsigned char *at = (const unsigned char *)text;
	size_t len = *at >= 0xf0 ? 4 : *at >= 0xe0 ? 3 : 2;

	*code = *at;
	if (*at < 0x80)
		return 1;
	if (*at < 0xc0 || *at > 0xf4)
		return 0;
	*code &= 0xffU >> (len + 1);
	for (size_t i = 1; i < len; i++) {
		if ((at[i] & 0xc0) != 0x80)
			return 0;
		*code = *code << 6 | (at[i] & 0x3f);
	}
	if (*code < least[len] || *code > 0x10ffff || (*code >= 0xd800 && *code <= 0xdfff))
		return 0;
	return len;
}

/* The C0 and C1 controls, Unicode's line separators, and its bidirectional controls. */
static bool is_control(uint32_t code)
{
	return code < 0x20 || (code >= 0x7f && code < 0xa0) ||
	       (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

static void escape(struct buf *buf, const char *text, uint32_t highest)
{
	while (*text) {
		uint32_t code;
		size_t len = decode(text, &code);

		if (len && code <= highest && !is_control(code)) {
			buf_add(buf, text, len);
			text += len;
		} else {
			buf_printf(buf, "\\x%02x", (unsigned char)*text++);
		}
	}
}

void text_terminal(struct buf *buf, const char *text)
{
	escape(buf, text, UINT32_MAX);
}

void text_ascii(struct buf *buf, const char *text)
{
	escape(buf, text, 0x7f);
}

/* Whether @text needs no escaping in JSON. Nearly every name takes this fast path. */
static bool is_plain(const char *text)
{
	for (; *text; text++)
		if (*text < ' ' || *text > '~' || *text == '"' || *text == '\\')
			return false;
	return true;
}

void text_json(struct buf *buf, const char *text)
{
	struct json_object *string;
	struct buf valid = {};
	const char *json;

	if (!text) {
		buf_puts(buf, "null");
		return;
	}
	if (is_plain(text)) {
		buf_putc(buf, '"');
		buf_puts(buf, text);
		buf_putc(buf, '"');
		return;
	}

	while (*text) {
		uint32_t code;
		size_t len = decode(text, &code);

		if (len)
			buf_add(&valid, text, len);
		else
			buf_puts(&valid, "\xef\xbf\xbd");
		text += len ?: 1;
	}
	string = json_object_new_string(buf_str(&valid));
	json = json_object_to_json_string_ext(string, JSON_C_TO_STRING_NOSLASHESCAPE);
	if (!string || !json)
		out_of_memory();
	/* JSON allows the other controls as they are, but a terminal would obey them. */
	for (size_t len; *json; json += len) {
		uint32_t code;

		len = decode(json, &code);
		if (is_control(code))
			buf_printf(buf, "\\u%04x", code);
		else
			buf_add(buf, json, len);
	}
	json_object_put(string);
	buf_free(&valid);
}

/* Add @text as for a terminal, with @mark before each character of @special. */
static void add_marked(struct buf *buf, const char *text, const char *special, char mark)
{
	struct buf safe = {};

	text_terminal(&safe, text);
	for (text = buf_str(&safe); *text; text++) {
		if (strchr(special, *text))
			buf_putc(buf, mark);
		buf_putc(buf, *text);
	}
	buf_free(&safe);
}

void text_csv(struct buf *buf, const char *text)
{
	char first = text[strspn(text, " ")];
	bool quoted = strpbrk(text, ",;\"");

	if (quoted)
		buf_putc(buf, '"');
	if (first && strchr("=+-@", first))
		buf_putc(buf, '\'');
	if (quoted) {
		add_marked(buf, text, "\"", '"');
		buf_putc(buf, '"');
	} else {
		text_terminal(buf, text);
	}
}

void text_label(struct buf *buf, const char *text)
{
	buf_putc(buf, '"');
	add_marked(buf, text, "\\\"", '\\');
	buf_putc(buf, '"');
}

char *text_cut(char *text, size_t limit)
{
	size_t len = limit;

	if (!text || strlen(text) <= limit)
		return text;
	while (len && limit - len < 3 && (text[len] & 0xc0) == 0x80)
		len--;
	text[len] = '\0';
	return text;
}

size_t text_width(const char *text, size_t len)
{
	size_t width = 0;

	while (len--)
		width += (text[len] & 0xc0) != 0x80;
	return width;
}
