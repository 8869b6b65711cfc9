// SPDX-License-Identifier: MIT
#include <langinfo.h>
#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <wchar.h>

#include <curses.h>
#include <term.h>

#include "base/error.h"
#include "base/text.h"
#include "cmd/top/paint.h"

#define ESCAPE_WAIT_MS	100

/* Mid tones, which can be read on a dark and on a light background. */
static const struct {
	short rich, basic;	/* of 256 colours, and of 8 */
	attr_t attributes;
} styles[] = {
	[STYLE_PLAIN] = { -1, -1, A_NORMAL },
	[STYLE_STRONG] = { -1, -1, A_BOLD },
	[STYLE_FRAME] = { 240, COLOR_BLUE, A_NORMAL },
	[STYLE_LABEL] = { 245, -1, A_NORMAL },
	[STYLE_ACCENT] = { 38, COLOR_CYAN, A_BOLD },
	[STYLE_SELECTED] = { 38, COLOR_CYAN, A_BOLD | A_REVERSE },
	[STYLE_CLOCK] = { 74, COLOR_CYAN, A_NORMAL },
	[STYLE_MEMORY] = { 140, COLOR_MAGENTA, A_NORMAL },
	[STYLE_SLEEP] = { 69, COLOR_BLUE, A_BOLD },
	[STYLE_GOOD] = { 71, COLOR_GREEN, A_NORMAL },
	[STYLE_WARNING] = { 214, COLOR_YELLOW, A_NORMAL },
	[STYLE_BAD] = { 203, COLOR_RED, A_BOLD },
	[STYLE_HEAT] = { 35, COLOR_GREEN, A_NORMAL },
	{ 71, COLOR_GREEN, A_NORMAL },
	{ 107, COLOR_GREEN, A_NORMAL },
	{ 143, COLOR_GREEN, A_NORMAL },
	{ 179, COLOR_YELLOW, A_NORMAL },
	{ 215, COLOR_YELLOW, A_NORMAL },
	{ 209, COLOR_YELLOW, A_NORMAL },
	{ 203, COLOR_RED, A_NORMAL },
};

/* Indexed by enum glyph. The Linux console's fonts have only a few block characters. */
static const wchar_t rich_glyphs[] =
	L" ▁▂▃▄▅▆▇█─│╭╮╰╯━─╌·z●…▲▼";
static const wchar_t console_glyphs[] = L" __░░▒▒██─│┌┐└┘■·-·z*~^v";
static const wchar_t ascii_glyphs[] = L" __::==##-|++++#.-.z*~^v";

static const wchar_t *glyphs;
static struct buf safe;
static wchar_t *wide;		/* the text that widen() was last given */
static SCREEN *screen;

/* Send a control sequence that only some terminals have. */
static void send_extension(const char *name)
{
	const char *sequence = tigetstr(name);

	if (sequence && (intptr_t)sequence != -1)
		putp(sequence);
	fflush(stdout);
}

void paint_mark_pastes(void)
{
	send_extension("BE");
}

void paint_stop(void)
{
	if (!screen || isendwin())
		return;
	send_extension("BD");
	endwin();
}

void paint_start(bool ascii)
{
	const char *no_color = getenv("NO_COLOR"), *name = getenv("TERM") ?: "";

	if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
		die("top needs a terminal; for a file or a pipe, use 'drmtelem watch'");
	setlocale(LC_CTYPE, "");
	if (ascii || strcmp(nl_langinfo(CODESET), "UTF-8") != 0)
		glyphs = ascii_glyphs;
	else
		glyphs = strcmp(name, "linux") != 0 ? rich_glyphs : console_glyphs;

	screen = newterm(NULL, stdout, stdin);
	if (!screen || !cursor_address) {
		paint_stop();
		die("top cannot draw on the terminal '%s'; set TERM, for example to vt100 or xterm",
		    name);
	}
	atexit(paint_stop);
	cbreak();
	noecho();
	curs_set(0);
	keypad(stdscr, true);
	nodelay(stdscr, true);
	meta(stdscr, true);
	set_escdelay(ESCAPE_WAIT_MS);
	paint_mark_pastes();

	if ((no_color && *no_color) || !has_colors())
		return;
	start_color();
	use_default_colors();
	for (size_t i = 1; i < ARRAY_SIZE(styles); i++)
		init_pair((short)i, COLORS >= 256 ? styles[i].rich : styles[i].basic, -1);
}

bool paint_fits(void)
{
	return COLS >= LEAST_WIDTH && LINES >= LEAST_HEIGHT;
}

bool paint_is_ascii(void)
{
	return glyphs == ascii_glyphs;
}

enum style heat(double fraction)
{
	int steps = ARRAY_SIZE(styles) - STYLE_HEAT;

	return STYLE_HEAT + clamp_int((int)(fraction * steps), 0, steps - 1);
}

static short pair_of(enum style style)
{
	return (short)((int)style < COLOR_PAIRS ? style : 0);
}

static void put(struct pen *pen, enum style style, const wchar_t *text, int len, int width)
{
	if (pen->x + width > pen->end)
		return;
	attr_set(styles[style].attributes, pair_of(style), NULL);
	mvaddnwstr(pen->y, pen->x, text, len);
	pen->x += width;
}

void pen_glyph(struct pen *pen, enum style style, enum glyph glyph, int count)
{
	while (count-- > 0)
		put(pen, style, &glyphs[glyph], 1, 1);
}

/* Put @text in wide[], escaped for the terminal. Returns its width in columns. */
static int widen(const char *text)
{
	int width = 0;
	size_t len;

	safe.len = 0;
	(paint_is_ascii() ? text_ascii : text_terminal)(&safe, text);
	wide = xreallocarray(wide, safe.len + 1, sizeof(*wide));
	len = mbstowcs(wide, buf_str(&safe), safe.len);
	wide[len <= safe.len ? len : 0] = L'\0';
	for (wchar_t *at = wide; *at; at++) {
		if (wcwidth(*at) < 0)
			*at = L'?';
		width += wcwidth(*at);
	}
	return width;
}

int paint_width(const char *text)
{
	return widen(text);
}

/* The number of characters at the start of @text that fit in @room columns; sets their @width. */
static int fitting(const wchar_t *text, int room, int *width)
{
	int len = 0;

	for (*width = 0; text[len] && *width + wcwidth(text[len]) <= room; len++)
		*width += wcwidth(text[len]);
	return len;
}

static void put_cut(struct pen *pen, enum style style, int width)
{
	bool cut = width > pen->end - pen->x;
	int len = fitting(wide, pen->end - pen->x - cut, &width);

	put(pen, style, wide, len, width);
	pen_glyph(pen, style, GLYPH_CUT, cut);
}

static int PRINTF(1, 0) format(const char *fmt, va_list args)
{
	char *text;
	int width;

	if (vasprintf(&text, fmt, args) < 0)
		out_of_memory();
	width = widen(text);
	free(text);
	return width;
}

void pen_print(struct pen *pen, enum style style, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	put_cut(pen, style, format(fmt, args));
	va_end(args);
}

void pen_last(struct pen *pen, enum style style, const char *fmt, ...)
{
	struct pen last = *pen;
	va_list args;
	int width;

	va_start(args, fmt);
	width = format(fmt, args);
	va_end(args);
	if (width > pen->end - pen->x)
		return;
	pen->end -= width;
	last.x = pen->end;
	put_cut(&last, style, width);
}

void pen_tail(struct pen *pen, enum style style, const char *text)
{
	int width = widen(text);
	const wchar_t *at = wide;

	pen_glyph(pen, style, GLYPH_CUT, width > pen->end - pen->x);
	while (*at && width > pen->end - pen->x)
		width -= wcwidth(*at++);
	put(pen, style, at, (int)wcslen(at), width);
}

void pen_cell(struct pen *pen, enum style style, int width, const char *text)
{
	struct pen cell = { pen->y, pen->x, clamp_int(pen->x + abs(width), 0, pen->end) };
	int used = widen(text);

	if (width > used)
		cell.x += width - used;
	put_cut(&cell, style, used);
	pen->x += abs(width) + 1;
}

int paint_wrapped(struct rect rect, int row, enum style style, const char *text)
{
	int rows = 0, width;

	widen(text);
	for (const wchar_t *at = wide; *at; rows++, row++) {
		int len = fitting(at, rect.width, &width) ?: 1, word = len;
		struct pen pen = pen_at(rect, row);

		while (at[len] && word && at[word] != L' ')
			word--;
		len = word ?: len;
		if (row >= 0 && row < rect.height)
			put(&pen, style, at, len, width);
		at += len + (at[len] == L' ');
	}
	return rows ?: 1;
}

void paint_blank(struct pen pen)
{
	pen_glyph(&pen, STYLE_PLAIN, GLYPH_LEVEL, pen.end - pen.x);
}

void paint_select(struct pen pen)
{
	mvchgat(pen.y, pen.x, pen.end - pen.x, styles[STYLE_SELECTED].attributes,
		pair_of(STYLE_SELECTED), NULL);
}

void pen_meter(struct pen *pen, enum style style, int width, double fraction)
{
	struct pen bar = *pen;

	for (int i = 0; i < width && !isnan(fraction); i++) {
		double at = (i + 0.5) / width;

		if (at > fraction)
			pen_glyph(&bar, STYLE_FRAME, GLYPH_TROUGH, 1);
		else
			pen_glyph(&bar, style == STYLE_HEAT ? heat(at) : style, GLYPH_BAR, 1);
	}
	pen->x += width > 0 ? width + 1 : 0;
}

struct pen pen_at(struct rect rect, int row)
{
	return (struct pen){ rect.y + row, rect.x, rect.x + rect.width };
}

struct rect paint_frame(struct rect rect, enum style style)
{
	for (int row = 0; row < rect.height; row++) {
		enum glyph corner = row ? GLYPH_BOTTOM_LEFT : GLYPH_TOP_LEFT;
		bool edge = !row || row == rect.height - 1;
		struct pen pen = pen_at(rect, row);

		pen_glyph(&pen, style, edge ? corner : GLYPH_DOWN, 1);
		pen_glyph(&pen, style, GLYPH_ACROSS, edge ? rect.width - 2 : 0);
		pen.x = pen.end - 1;
		pen_glyph(&pen, style, edge ? corner + 1 : GLYPH_DOWN, 1);
	}
	return (struct rect){ rect.y + 1, rect.x + 2, rect.height - 2, rect.width - 4 };
}
