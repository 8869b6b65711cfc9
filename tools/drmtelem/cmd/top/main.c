// SPDX-License-Identifier: MIT
/* drmtelem top: live graphs, with the clients under them. */
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include <curses.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/stop.h"
#include "cmd/option.h"
#include "cmd/top/top.h"

#define FIRST_UPDATE_NS		(250 * NS_PER_MS)	/* so that a load shows soon */
#define FRAME_NS		(100 * NS_PER_MS)
#define CLIENTS_NS		NS_PER_S		/* a scan of /proc is expensive */
#define SCAN_SLICE_NS		(20 * NS_PER_MS)	/* then the keys and graphs get a turn */
#define LINGER_NS		(10 * NS_PER_S)		/* an unplugged device stays listed */
#define CONTROL(letter)		((letter) & 0x1f)

static const char help[] =
	"Usage: drmtelem top [OPTION...]\n"
	"Show live graphs of load, frequency and memory, and the processes behind them.\n"
	"\nOptions:\n"
	HELP_DEVICE
	"      --interval TIME   time for each column of a graph (default: 1s)\n"
	"      --ascii           draw with ASCII only, whatever the locale\n"
	HELP_HELP
	"\nKeys:\n"
	"  up, down    select a device      r           graph the next memory region\n"
	"  enter       show one, or all     c           hide or show the clients\n"
	"  q           quit                 s           sort them by load or by memory\n"
	"  ctrl-l      draw again           pgup, pgdn  scroll them\n";

enum {
	OPT_INTERVAL = OPT_OWN,
	OPT_ASCII,
};

struct session {
	struct top top;
	struct source *src;
	uint64_t next_update, next_scan, next_frame;
	bool scanning;			/* clients_scan() has more to do */
	bool stale, quit;
};

static void give_up(void)
{
	paint_stop();
	die_failed();
}

/* GPUs go before accelerators. */
static int by_name(const void *a, const void *b)
{
	const struct device *x = (*(struct gpu *const *)a)->dev;
	const struct device *y = (*(struct gpu *const *)b)->dev;

	return (x->accel_minor != UNKNOWN) - (y->accel_minor != UNKNOWN) ?:
	       strverscmp(x->name, y->name) ?: device_compare(x, y);
}

/* List the devices that are present or were just unplugged. The same device stays selected. */
static void list_devices(struct session *session)
{
	struct top *top = &session->top;
	const struct device *selected = top->n_gpus ? top->gpus[top->selected]->dev : NULL;
	struct device *dev;

	top->n_gpus = 0;
	for (size_t i = 0; (dev = source_device(session->src, i)); i++) {
		struct gpu *gpu = dev->priv;

		if (!gpu && dev->present) {
			gpu = gpu_new(dev);
		} else if (gpu && !dev->present && now_ns() - gpu->seen_ns > LINGER_NS) {
			gpu_free(gpu);
			gpu = NULL;
		}
		dev->priv = gpu;
		if (!gpu)
			continue;
		top->gpus = xreallocarray(top->gpus, top->n_gpus + 1, sizeof(void *));
		top->gpus[top->n_gpus++] = gpu;
	}
	if (top->n_gpus)
		qsort(top->gpus, top->n_gpus, sizeof(void *), by_name);
	top->selected = 0;
	for (size_t i = 0; i < top->n_gpus; i++)
		if (top->gpus[i]->dev == selected)
			top->selected = i;
}

static void scan_clients(struct session *session)
{
	struct top *top = &session->top;
	int ret = clients_scan(&top->clients, session->src, now_ns() + SCAN_SLICE_NS);

	session->scanning = ret > 0;
	if (session->scanning)
		return;
	session->stale = true;
	top->notes.len = 0;
	if (ret) {
		buf_printf(&top->notes, "%s\n", failure());
		return;
	}
	clients_explain(&top->clients, &top->notes);
	for (size_t i = 0; i < top->n_gpus; i++)
		clients_explain_device(&top->clients, top->gpus[i]->dev, &top->notes);
}

static void update(struct session *session)
{
	struct top *top = &session->top;
	uint64_t now = now_ns();

	list_devices(session);
	for (size_t i = 0; i < top->n_gpus; i++)
		if (gpu_update(top->gpus[i], session->src))
			give_up();
	if (top->n_gpus && !top->no_clients && now + FRAME_NS >= session->next_scan) {
		session->next_scan = top->clients.scanned_ns ? now + CLIENTS_NS : now;
		session->scanning = true;
	}
	session->next_update = max_u64(session->next_update + top->interval_ns, now);
	session->stale = true;
}

static void follow_hotplug(struct session *session)
{
	enum source_status status;
	struct event event;

	while ((status = source_next(session->src, 0, &event)) == SOURCE_EVENT) {
		struct gpu *gpu;

		list_devices(session);
		gpu = event.device->priv;
		if (gpu && gpu_update(gpu, session->src))
			give_up();
		session->stale = true;
	}
	if (status == SOURCE_ERROR)
		give_up();
	session->quit |= status == SOURCE_END;
}

static void press(struct session *session, int key)
{
	struct top *top = &session->top;

	switch (key) {
	case 'q':
	case 'Q':
	case KEY_F(10):
		session->quit = true;
		break;
	case KEY_UP:
	case 'k':
		top->selected -= top->selected > 0;
		break;
	case KEY_DOWN:
	case 'j':
		top->selected += top->selected + 1 < top->n_gpus;
		break;
	case KEY_ENTER:
	case '\n':
		top->zoomed = !top->zoomed;
		break;
	case CONTROL('['):
		top->zoomed = false;
		break;
	case 'r':
		top->region++;
		break;
	case 'c':
		top->no_clients = !top->no_clients;
		clients_free(&top->clients);
		session->scanning = !top->no_clients;
		break;
	case 's':
		top->order = top->order == CLIENTS_BY_LOAD ? CLIENTS_BY_MEMORY : CLIENTS_BY_LOAD;
		break;
	case KEY_PPAGE:
		top->first_client -= min_u64(top->first_client, 2);
		break;
	case KEY_NPAGE:
		top->first_client += 2;
		break;
	case CONTROL('L'):
		clearok(curscr, true);
		break;
	default:
		break;
	}
	session->stale = true;
	session->next_frame = 0;
}

static void run(struct session *session)
{
	struct pollfd fds[] = {
		{ STDIN_FILENO, POLLIN, 0 },
		{ source_fd(session->src), POLLIN, 0 },
	};
	int key;

	update(session);
	session->next_update = now_ns() + min_u64(session->top.interval_ns, FIRST_UPDATE_NS);
	for (;;) {
		/* curses reports a resize as a key. */
		while (!session->quit && (key = getch()) != ERR)
			press(session, key);
		follow_hotplug(session);
		if (session->quit || fds[0].revents & (POLLHUP | POLLERR | POLLNVAL))
			return;
		if (now_ns() >= session->next_update)
			update(session);
		if (session->scanning)
			scan_clients(session);
		if (session->stale && now_ns() >= session->next_frame) {
			screen_draw(&session->top);
			session->stale = false;
			session->next_frame = now_ns() + FRAME_NS;
		}
		poll(fds, ARRAY_SIZE(fds), session->scanning ? 0 :
		     timeout_ms(min_u64(session->next_update,
					session->stale ? session->next_frame : NEVER)));
	}
}

int main(int argc, char **argv)
{
	static const struct option longs[] = {
		{ "interval", required_argument, NULL, OPT_INTERVAL },
		{ "ascii", no_argument, NULL, OPT_ASCII },
		OPTION_DEVICE, OPTION_HELP, {}
	};
	struct session session = { .top.interval_ns = NS_PER_S };
	struct top *top = &session.top;
	bool ascii = false;
	int opt;

	while ((opt = option_next(argc, argv, "d:h", longs, help)) != -1) {
		if (opt == OPT_INTERVAL)
			top->interval_ns = option_interval("--interval", optarg);
		else
			ascii = true;
	}

	/* Do this before curses starts, so that it does not install its own handlers. */
	stop_on_interrupt();
	stop_on(SIGQUIT);
	session.src = options_source((struct live_options){ .mode = LIVE_HOTPLUG });
	paint_start(ascii);
	run(&session);
	stop_clear();
	paint_stop();

	free(top->gpus);
	clients_free(&top->clients);
	buf_free(&top->notes);
	source_close(session.src, gpu_free);
	return EXIT_SUCCESS;
}
