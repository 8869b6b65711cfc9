// SPDX-License-Identifier: MIT
#include <signal.h>

#include <curses.h>

#include "base/error.h"
#include "cmd/top/box.h"
#include "cmd/top/dialog.h"
#include "procs/kill.h"

#define FILTER_LIMIT	256	/* bytes */
#define CONFIRM_WIDTH	60
#define COMMAND_ROWS	3

#define SIGNAL(name, text) { name, { #name, text } }

static const struct {
	int number;
	struct paragraph item;
} signals[] = {
	SIGNAL(SIGTERM, "ask it to end"),
	SIGNAL(SIGKILL, "end it at once"),
	SIGNAL(SIGINT, "interrupt it, as Ctrl-C"),
	SIGNAL(SIGHUP, "hang up"),
	SIGNAL(SIGQUIT, "quit, and dump core"),
	SIGNAL(SIGSTOP, "suspend it"),
	SIGNAL(SIGCONT, "let it go on"),
	SIGNAL(SIGUSR1, NULL),
	SIGNAL(SIGUSR2, NULL),
};

void dialog_open(struct top *top, enum dialog dialog)
{
	const struct client *client = top->in_list ? list_selected(&top->list) : NULL;

	if (dialog == DIALOG_SIGNAL && top->replay) {
		buf_puts(top_message(top, STYLE_WARNING), "a replay cannot send signals");
		return;
	}
	if (dialog == DIALOG_SIGNAL || dialog == DIALOG_DETAILS) {
		if (!client) {
			buf_puts(top_message(top, STYLE_WARNING),
				 "select a client: tab, up or down");
			return;
		}
		client_release(&top->target);
		client_copy(&top->target, client);
	}
	paint_mark_pastes();
	top->dialog = dialog;
	top->choice = dialog == DIALOG_SORT ? (int)top->list.order : 0;
}

static void edit_filter(struct top *top, struct key key)
{
	struct buf *filter = &top->list.filter;

	if (key.code >= ' ' && key.code <= 0xff && key.code != 0x7f) {
		if (filter->len < FILTER_LIMIT)
			buf_putc(filter, (char)key.code);
		return;
	}
	if (key.pasted)
		return;
	if (key.code == KEY_BACKSPACE || key.code == 0x7f || key.code == '\b') {
		/* Remove a whole UTF-8 character. */
		while (filter->len && (filter->data[--filter->len] & 0xc0) == 0x80)
			continue;
	} else if (key.code == CONTROL('U') || key.code == ESCAPE) {
		filter->len = 0;
	}
	if (key.code == '\n' || key.code == ESCAPE || key.code == KEY_DOWN || key.code == '\t')
		top->dialog = DIALOG_NONE;
	if (key.code == KEY_DOWN || key.code == '\t') {
		top->in_list = true;
		list_select(&top->list, 0);
	}
}

/* Only a lone y that was typed while the question was visible means yes. */
static void answer(struct top *top, struct key key)
{
	const char *name = signals[top->choice].item.label;
	const struct client *target = &top->target;
	bool alone = !input_discard();

	top->dialog = DIALOG_NONE;
	if ((key.code != 'y' && key.code != 'Y') || key.pasted || !alone || !paint_fits())
		buf_puts(top_message(top, STYLE_LABEL), "no signal was sent");
	else if (client_kill(target, signals[top->choice].number))
		buf_printf(top_message(top, STYLE_BAD), "cannot send %s to %d: %s", name,
			   (pid_t)target->pid, failure());
	else
		buf_printf(top_message(top, STYLE_GOOD), "sent %s to %d", name, (pid_t)target->pid);
}

static void choose(struct top *top)
{
	if (top->dialog == DIALOG_SIGNAL) {
		/* What came with the Enter was sent before the question could be read. */
		input_discard();
		top->dialog = DIALOG_CONFIRM;
		return;
	}
	if (top->dialog == DIALOG_SORT) {
		top->list.reversed = top->choice == (int)top->list.order && !top->list.reversed;
		top->list.order = top->choice;
	}
	top->dialog = DIALOG_NONE;
}

/* A text's last row is known only when it is drawn, which limits @choice again. */
static void navigate(struct top *top, int code)
{
	int last = top->dialog == DIALOG_SIGNAL ? (int)ARRAY_SIZE(signals) - 1 :
		   top->dialog == DIALOG_SORT ? COLUMNS - 1 : INT16_MAX;

	if (code == KEY_UP || code == 'k')
		top->choice--;
	else if (code == KEY_DOWN || code == 'j')
		top->choice++;
	else if (code == KEY_PPAGE)
		top->choice -= LINES - 2;
	else if (code == KEY_NPAGE || code == ' ')
		top->choice += LINES - 2;
	else if (code == KEY_HOME || code == KEY_END)
		top->choice = code == KEY_HOME ? 0 : last;
	else if (code == '\n')
		choose(top);
	else if (code == ESCAPE || code == 'q' || code == '?' || code == 'h' || code == 'i')
		top->dialog = DIALOG_NONE;
	top->choice = clamp_int(top->choice, 0, last);
}

void dialog_press(struct top *top, struct key key)
{
	if (top->dialog == DIALOG_FILTER)
		edit_filter(top, key);
	else if (top->dialog == DIALOG_CONFIRM)
		answer(top, key);
	else if (!key.pasted)
		navigate(top, key.code);
}

static void draw_details(struct top *top, struct rect screen)
{
	struct paragraph paragraphs[COLUMNS + 3] = {};
	const struct client *client = &top->target;
	struct buf texts[COLUMNS] = {};

	for (int id = 0; id < COLUMNS; id++) {
		client_columns[id].print(&texts[id], client);
		paragraphs[id].label = client_columns[id].heading;
		paragraphs[id].text = buf_str(&texts[id]);
	}
	paragraphs[COLUMN_COMMAND].text = client->cmdline ?: "-";
	paragraphs[COLUMNS] = (struct paragraph){ "NAME", client->name ?: "-" };
	if (client->sharers)
		paragraphs[COLUMNS + 1] = (struct paragraph){ "SHARED", client->sharers };
	top->choice = box_text(screen, "Client", paragraphs, top->choice);
	for (int id = 0; id < COLUMNS; id++)
		buf_free(&texts[id]);
}

static void draw_sort_menu(const struct top *top, struct rect screen)
{
	struct paragraph items[COLUMNS] = {};

	for (int id = 0; id < COLUMNS; id++)
		items[id].label = client_columns[id].heading;
	items[top->list.order].text = "again to reverse the order";
	box_menu(screen, "Sort by", items, COLUMNS, top->choice);
}

static void draw_signal_menu(const struct top *top, struct rect screen)
{
	struct paragraph items[ARRAY_SIZE(signals)];
	struct buf title = {};

	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		items[i] = signals[i].item;
	buf_printf(&title, "Signal for %d (%s)", (pid_t)top->target.pid,
		   top->target.name ?: "-");
	box_menu(screen, buf_str(&title), items, ARRAY_SIZE(items), top->choice);
	buf_free(&title);
}

static void draw_question(const struct top *top, struct rect screen)
{
	struct rect inside = box_draw(screen, COMMAND_ROWS + 3, CONFIRM_WIDTH, "Confirm",
				      "y sends it, any other key does not");
	struct rect command = { inside.y + 2, inside.x, COMMAND_ROWS, inside.width };
	const struct client *target = &top->target;
	struct pen pen = pen_at(inside, 0);

	pen_print(&pen, STYLE_BAD, "Send %s to %d? [y/N]", signals[top->choice].item.label,
		  (pid_t)target->pid);
	pen = pen_at(inside, 1);
	pen_print(&pen, STYLE_STRONG, "%s, of the user %s", target->name ?: "-",
		  target->user ?: "-");
	if (paint_wrapped(command, 0, STYLE_PLAIN, target->cmdline ?: "") > COMMAND_ROWS) {
		pen = pen_at(command, COMMAND_ROWS);
		pen_glyph(&pen, STYLE_PLAIN, GLYPH_CUT, 1);
	}
}

void dialog_draw(struct top *top, struct rect screen)
{
	if (top->dialog == DIALOG_HELP)
		top->choice = box_text(screen, "Help", help_paragraphs(), top->choice);
	else if (top->dialog == DIALOG_DETAILS)
		draw_details(top, screen);
	else if (top->dialog == DIALOG_SORT)
		draw_sort_menu(top, screen);
	else if (top->dialog == DIALOG_SIGNAL)
		draw_signal_menu(top, screen);
	else if (top->dialog == DIALOG_CONFIRM)
		draw_question(top, screen);
}
