// SPDX-License-Identifier: MIT
/*
 * With the objects of drmtelem, this makes a drmtelem that talks to the mock kernel,
 * in the scenario $MOCK_SCENARIO, and finds one client on the first device.
 *
 * It never sees the host's own GPUs. The mock's bus ids match none of them, so a device has
 * sensors only in a made-up /sys, or in $MOCK_PARENT, which stands for its parent in sysfs.
 */
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../mock/kernel.h"
#include "procs/clients.h"

/* For the linker's --wrap. */
int mock_poll(struct pollfd *fds, nfds_t count, int timeout_ms) __asm__("__wrap_poll");
int real_poll(struct pollfd *fds, nfds_t count, int timeout_ms) __asm__("__real_poll");
int mock_scan(struct clients *clients, const struct source *src, uint64_t deadline)
	__asm__("__wrap_clients_scan");
char *mock_parent(const struct device *dev) __asm__("__wrap_sysfs_parent");
char *real_parent(const struct device *dev) __asm__("__real_sysfs_parent");
typeof(unlisted_scan) no_unlisted __asm__("__wrap_unlisted_scan");

/* The first time that the program would block it gets the scenario, and then a Ctrl-C. */
static void play_or_stop(void)
{
	static int calls;
	siginfo_t child;

	/* "stat" blocks until its command ends, or a signal comes. */
	if (!waitid(P_ALL, 0, &child, WEXITED | WNOWAIT) || errno != ECHILD)
		return;
	if (calls++)
		raise(SIGINT);
	else
		mock_play();
}

static void __attribute__((constructor)) choose_scenario(void)
{
	mock_scenario = getenv("MOCK_SCENARIO") ?: "full";
	mock_on_block = play_or_stop;
}

/* Only "watch" polls its stdout. */
int mock_poll(struct pollfd *fds, nfds_t count, int timeout_ms)
{
	if (fds->fd != STDOUT_FILENO)
		return real_poll(fds, count, timeout_ms);
	play_or_stop();
	return 0;
}

char *mock_parent(const struct device *dev)
{
	const char *dir = getenv("MOCK_PARENT");

	return dir ? xstrdup(dir) : real_parent(dev);
}

struct unlisted *no_unlisted(void)
{
	return NULL;
}

int mock_scan(struct clients *clients, const struct source *src, uint64_t deadline)
{
	struct client *client;

	if (clients->count)
		return 0;
	client = xzalloc(sizeof(*client));
	client->dev = source_device(src, 0);
	client->has_stats = true;
	client->name = xstrdup("game");
	client->user = xstrdup("player");
	client->cmdline = xstrdup("game --fast");
	client->cgroup = xstrdup("/game.scope");
	client->shared_with = xstrdup("1 2");
	*parts_add(&client->engines, "") = (struct dt_part){ .name = "e1", .capacity = 1 };
	*parts_add(&client->regions, "") = (struct dt_part){ .name = "vram" };
	clients->at = client;
	clients->count = 1;
	return 0;
}
