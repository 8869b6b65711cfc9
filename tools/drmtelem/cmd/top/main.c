// SPDX-License-Identifier: MIT
/* drmtelem top: graphs with the clients under them, live or from a recording. */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include <curses.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/stop.h"
#include "cmd/option.h"
#include "cmd/top/keys.h"
#include "cmd/top/live.h"
#include "cmd/top/panes.h"

#define FRAME_NS (100 * NS_PER_MS)

static const char help[] =
	"Usage: drmtelem top [OPTION...]\n"
	"Show live graphs of load, frequency and memory, and the processes behind them.\n"
	"\nOptions:\n"
	HELP_DEVICE
	"      --interval TIME   time for each column of a graph (default: 1s)\n"
	"  -i, --input FILE      replay a recording; - is stdin\n"
	"      --from WHEN       start at a time in the recording, such as 1.5s, or at a mark\n"
	"      --ascii           draw with ASCII only, whatever the locale\n"
	HELP_HELP
	"\nKeys:\n"
	"  ?           list all the keys            q           quit\n"
	"  up, down    select a device or client    enter       show one device, or all\n"
	"  l           show only the clients        /           filter them\n"
	"  <, >        sort them by another column  K           send one a signal\n"
	"  space       pause                        +, -        change the interval\n"
	"  left, right seek in a recording          n, N        go to the next or previous mark\n"
	"\nExamples:\n"
	"  drmtelem top\n"
	"  drmtelem top --input run.jsonl --from level2 --interval 100ms\n";

enum {
	OPT_INTERVAL = OPT_OWN,
	OPT_ASCII,
};

static int work(struct top *top, struct live *live, uint64_t *again)
{
	if (top->replay)
		return replay_work(top->replay, top->interval_ns, top->paused, again);
	return live_work(live, top->interval_ns, !top->no_clients, again);
}

static bool has_new_scene(const struct top *top, const struct live *live)
{
	return top->replay ? top->replay->changed : live->changed && !top->paused;
}

/* A replay's scene depends on the interval and the width too, so it is always made anew. */
static int draw(struct top *top, struct live *live)
{
	int err = 0;

	if (top->replay)
		err = replay_scene(top->replay, &top->scene, top->interval_ns,
				   clamp_int(COLS, 1, HISTORY));
	else if (has_new_scene(top, live))
		live_scene(live, &top->scene);
	top_arrange(top);
	screen_draw(top);
	return err;
}

/* Returns 0 or fail(). */
static int run(struct top *top, struct live *live)
{
	struct pollfd fds[] = {
		{ STDIN_FILENO, POLLIN, 0 },
		{ top->replay ? -1 : source_fd(live->src), POLLIN, 0 },
	};
	uint64_t again, next_frame = 0;
	bool pressed = true;
	struct key key;

	while (!top->quit && !stop_requested() &&
	       !(fds[0].revents & (POLLHUP | POLLERR | POLLNVAL))) {
		if (work(top, live, &again))
			return -1;
		if (pressed || (has_new_scene(top, live) && now_ns() >= next_frame)) {
			if (draw(top, live))
				return -1;
			next_frame = now_ns() + FRAME_NS;
		}
		/* A fast replay has no use for steps between two frames. */
		if (top->replay && again)
			again = max_u64(again, next_frame);
		if (has_new_scene(top, live))
			again = min_u64(again, next_frame);
		/* curses may hold keys or a resize that poll() does not see. */
		pressed = input_next(&key);
		if (!pressed && poll(fds, ARRAY_SIZE(fds), timeout_ms(again)))
			pressed = input_next(&key);
		for (bool more = pressed; more; more = !top->quit && input_next(&key))
			keys_press(top, key);
	}
	return 0;
}

/* If the recording comes from stdin, the keys must come from the terminal itself. */
static struct replay *open_recording(const char *path)
{
	bool from_stdin = !strcmp(path, "-");
	struct replay *replay;
	int tty;

	if (from_stdin && isatty(STDIN_FILENO))
		die_usage("--input - needs a recording on stdin, but that is a terminal");
	replay = replay_open(path, &options.selector, &options.range);
	if (!replay)
		die_failed();
	tty = from_stdin ? open("/dev/tty", O_RDWR | O_CLOEXEC) : -1;
	if (tty >= 0) {
		dup2(tty, STDIN_FILENO);
		close(tty);
	}
	return replay;
}

int main(int argc, char **argv)
{
	static const struct option longs[] = {
		{ "interval", required_argument, NULL, OPT_INTERVAL },
		{ "input", required_argument, NULL, 'i' },
		{ "ascii", no_argument, NULL, OPT_ASCII },
		OPTION_DEVICE, OPTION_FROM, OPTION_HELP, {}
	};
	static struct top top = { .interval_ns = NS_PER_S, .list.order = COLUMN_LOAD };
	static struct live live;
	const char *input = NULL;
	bool ascii = false;
	int opt, err;

	while ((opt = option_next(argc, argv, "d:i:h", longs, help)) != -1) {
		if (opt == OPT_INTERVAL)
			top.interval_ns = option_interval("--interval", optarg);
		else if (opt == OPT_ASCII)
			ascii = true;
		else if (input)
			die_usage("top replays one recording; join several with cat");
		else
			input = optarg;
	}
	if (options.range.from.text && !input)
		die_usage("--from needs --input");

	/* Do this before curses starts, so that it does not install its own handlers. */
	stop_on_interrupt();
	stop_on(SIGQUIT);
	if (input)
		top.replay = open_recording(input);
	else
		live.src = options_source((struct live_options){ .mode = LIVE_HOTPLUG });
	paint_start(ascii);
	err = run(&top, &live);
	stop_clear();
	paint_stop();

	scene_clear(&top.scene);
	list_free(&top.list);
	client_release(&top.target);
	buf_free(&top.message);
	if (top.replay)
		replay_close(top.replay);
	if (err)
		die_failed();
	live_close(&live);
	return EXIT_SUCCESS;
}
