// SPDX-License-Identifier: MIT
#include <curses.h>

#include "cmd/top/dialog.h"
#include "cmd/top/keys.h"

#define LARGE_STEP 30	/* intervals */

static void change_interval(struct top *top, bool longer)
{
	static const uint64_t steps_ms[] = {
		50, 100, 200, 500, 1000, 2000, 5000, 10000, 30000, 60000, 300000, 900000, 3600000,
	};

	for (size_t i = 0; i < ARRAY_SIZE(steps_ms); i++) {
		uint64_t ns = steps_ms[longer ? i : ARRAY_SIZE(steps_ms) - 1 - i] * NS_PER_MS;

		if (longer ? ns > top->interval_ns : ns < top->interval_ns) {
			top->interval_ns = ns;
			return;
		}
	}
}

static void enter_list(struct top *top, size_t row)
{
	top->in_list = true;
	top->no_clients = false;
	list_select(&top->list, row);
}

static void leave_list(struct top *top)
{
	top->in_list = false;
	top->only_list = false;
}

/* The selection goes down through the devices, and on through the clients. */
static void move_selection(struct top *top, bool down)
{
	size_t index = selected_index(top), count = top->scene.n_gpus;
	struct list *list = &top->list;

	if (top->in_list && !list->found && list->count)
		list_select(list, list->cursor);
	else if (top->in_list && (down || (list->cursor && list->count)))
		list_select(list, down ? list->cursor + 1 : list->cursor - 1);
	else if (top->in_list)
		top->in_list = top->only_list;
	else if (down ? index + 1 < count : index > 0)
		top->selected = top->scene.gpus[down ? index + 1 : index - 1]->dev;
	else if (down && list->count && !top->no_clients)
		enter_list(top, 0);
}

static void turn_page(struct top *top, bool down)
{
	struct list *list = &top->list;
	size_t page = list->page ?: 1, row = top->in_list ? list->cursor : 0;

	list->first = down ? list->first + page : list->first - min_u64(list->first, page);
	enter_list(top, down ? row + page : row - min_u64(row, page));
}

static void sort_by(struct list *list, int column)
{
	list->order = (column + COLUMNS) % COLUMNS;
	list->reversed = false;
}

static void toggle_zoom(struct top *top)
{
	const struct client *client = top->in_list ? list_selected(&top->list) : NULL;

	if (client)
		top->selected = client->dev;
	top->zoomed = !top->zoomed;
}

/* Undo one thing. */
static void go_back(struct top *top)
{
	if (top->zoomed)
		top->zoomed = false;
	else if (top->list.filter.len)
		top->list.filter.len = 0;
	else
		leave_list(top);
}

static void press_general(struct top *top, int code)
{
	switch (code) {
	case 'q':
	case 'Q':
	case KEY_F(10):
		top->quit = true;
		break;
	case '?':
	case 'h':
	case KEY_F(1):
		dialog_open(top, DIALOG_HELP);
		break;
	case KEY_UP:
	case 'k':
	case KEY_DOWN:
	case 'j':
		move_selection(top, code == KEY_DOWN || code == 'j');
		break;
	case '\n':
		toggle_zoom(top);
		break;
	case ESCAPE:
		go_back(top);
		break;
	case 'r':
		top->region++;
		break;
	case ' ':
	case 'p':
		top->paused = !top->paused;
		break;
	case '+':
	case '=':
	case '-':
		change_interval(top, code != '-');
		break;
	default:
		break;
	}
}

static void press_list(struct top *top, int code)
{
	struct list *list = &top->list;

	switch (code) {
	case '\t':
	case KEY_BTAB:
		if (top->in_list)
			leave_list(top);
		else
			enter_list(top, 0);
		break;
	case 'l':
		if (top->only_list) {
			top->only_list = false;
			break;
		}
		top->only_list = true;
		if (!top->in_list)
			enter_list(top, 0);
		break;
	case 'c':
		leave_list(top);
		top->no_clients = !top->no_clients;
		break;
	case KEY_PPAGE:
	case KEY_NPAGE:
		turn_page(top, code == KEY_NPAGE);
		break;
	case KEY_HOME:
	case KEY_END:
		list->first = code == KEY_HOME ? 0 : list->count;
		enter_list(top, list->first);
		break;
	case 's':
		sort_by(list, list->order == COLUMN_LOAD ? COLUMN_MEMORY : COLUMN_LOAD);
		break;
	case '<':
	case '>':
		sort_by(list, (int)list->order + (code == '>' ? 1 : -1));
		break;
	case 'I':
	case 'R':
		list->reversed = !list->reversed;
		break;
	case 'S':
	case KEY_F(6):
		dialog_open(top, DIALOG_SORT);
		break;
	case '/':
	case 'f':
	case KEY_F(4):
		top->no_clients = false;
		dialog_open(top, DIALOG_FILTER);
		break;
	case 'i':
		dialog_open(top, DIALOG_DETAILS);
		break;
	case 'K':
	case KEY_F(9):
		dialog_open(top, DIALOG_SIGNAL);
		break;
	default:
		break;
	}
}

static void press_replay(struct top *top, struct replay *replay, int code)
{
	switch (code) {
	case KEY_LEFT:
	case KEY_RIGHT:
		replay_step(replay, code == KEY_LEFT ? -1 : 1, top->interval_ns);
		break;
	case KEY_SLEFT:
	case '{':
		replay_step(replay, -LARGE_STEP, top->interval_ns);
		break;
	case KEY_SRIGHT:
	case '}':
		replay_step(replay, LARGE_STEP, top->interval_ns);
		break;
	case 'g':
	case 'G':
		replay_seek(replay, code == 'g' ? 0 : INT64_MAX);
		break;
	case '0' ... '9':
		replay_seek(replay, replay_length(replay) / 10 * (code - '0'));
		break;
	case 'n':
	case 'N':
		if (!replay_seek_mark(replay, code == 'n'))
			buf_printf(top_message(top, STYLE_WARNING), "there is no %s mark%s",
				   code == 'n' ? "later" : "earlier",
				   code == 'n' && replay->reading ? " so far" : "");
		break;
	case '[':
		replay->speed /= replay->speed > SPEED_LEAST ? 2 : 1;
		replay_step(replay, 0, 0);
		break;
	case ']':
		replay->speed *= replay->speed < SPEED_MOST ? 2 : 1;
		replay_step(replay, 0, 0);
		break;
	default:
		break;
	}
}

void keys_press(struct top *top, struct key key)
{
	if (key.code == KEY_RESIZE)
		return;
	if (key.code == CONTROL('L') && !key.pasted) {
		clearok(curscr, true);
	} else if (top->dialog) {
		dialog_press(top, key);
	} else if (!key.pasted) {
		top->message.len = 0;
		press_general(top, key.code);
		press_list(top, key.code);
		if (top->replay)
			press_replay(top, top->replay, key.code);
	}
	top_arrange(top);
}
