// SPDX-License-Identifier: GPL-2.0-only
/* Run a command on a machine with many processes, which a search of /proc has to look through. */

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"

#define WAKE_NS (NS_PER_S / 4)

struct bystanders {
	unsigned long count, descriptors;
	unsigned long clients, drm_files;	/* the first @clients have @drm_files each */
	unsigned long waking;			/* the first @waking wake; the others only sleep */
	const char *node;
};

/* What is not a DRM file is in turn a device, a directory, a pipe and a socket. */
static void open_descriptors(const struct bystanders *all, unsigned long drm_files)
{
	int kinds[4], ends[2];
	unsigned long i;

	close_range(0, ~0U, 0);
	kinds[0] = open("/dev/null", O_RDWR);
	kinds[1] = open(".", O_RDONLY);
	kinds[2] = pipe(ends) ? -1 : ends[0];
	kinds[3] = socket(AF_UNIX, SOCK_STREAM, 0);
	for (i = 5; i < all->descriptors; i++)
		if ((i < 5 + drm_files ? open(all->node, O_RDWR) : dup(kinds[i % 4])) < 0)
			_exit(1);
}

static pid_t start_one(const struct bystanders *all, unsigned long index)
{
	pid_t pid = fork();
	int status;

	if (!pid) {
		open_descriptors(all, index < all->clients ? all->drm_files : 0);
		raise(SIGSTOP);
		while (index < all->waking)
			sleep_until(clock_ns(CLOCK_MONOTONIC) + WAKE_NS);
		pause();
	}
	if (pid < 0 || waitpid(pid, &status, WUNTRACED) < 0 || !WIFSTOPPED(status))
		errx(1, "cannot start a bystander");

	return pid;
}

void bench_among(char **args)
{
	const struct bystanders all = {
		.count = strtoul(args[0], NULL, 10),
		.descriptors = strtoul(args[1], NULL, 10),
		.clients = strtoul(args[2], NULL, 10),
		.drm_files = strtoul(args[3], NULL, 10),
		.waking = strtoul(args[4], NULL, 10),
		.node = args[5],
	};
	pid_t *pids = calloc(all.count, sizeof(*pids)), command;
	unsigned long i;
	int status;

	if (!pids)
		err(1, "calloc");
	for (i = 0; i < all.count; i++)
		pids[i] = start_one(&all, i);
	for (i = 0; i < all.count; i++)
		kill(pids[i], SIGCONT);

	command = fork();
	if (!command) {
		execvp(args[6], args + 6);
		err(1, "%s", args[6]);
	}
	if (command < 0 || waitpid(command, &status, 0) < 0)
		err(1, "%s", args[6]);

	for (i = 0; i < all.count; i++)
		stop(pids[i]);
	free(pids);
	if (status)
		errx(1, "%s failed", args[6]);
}
