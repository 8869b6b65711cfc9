// SPDX-License-Identifier: GPL-2.0-only
/*
 * late-opener main|thread|sharer PATH: at each SIGUSR1, swap one descriptor between /dev/null and
 * PATH, and then create the file "swapped". It starts by writing the pid to signal to "opener".
 *
 * The main thread does that, or else sleeps for good while another thread does, or another
 * process that shares its table of descriptors.
 */

#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static sigset_t signals;

static int swap(void *path)
{
	int fd = open("/dev/null", O_RDONLY), signo;
	FILE *file = fopen("opener", "w");

	if (!file || fprintf(file, "%d\n", getpid()) < 0 || fclose(file))
		err(1, "opener");
	for (int turn = 0; !sigwait(&signals, &signo); turn++) {
		close(fd);
		if (open(turn % 2 ? "/dev/null" : path, O_RDONLY) != fd)
			errx(1, "the descriptor has another number");
		close(creat("swapped", 0600));
	}

	return 1;
}

static void *swap_in_thread(void *path)
{
	_exit(swap(path));
}

int main(int argc, char **argv)
{
	static char stack[1 << 18] __attribute__((aligned(16)));
	pthread_t thread;

	if (argc != 3)
		return 2;
	sigemptyset(&signals);
	sigaddset(&signals, SIGUSR1);
	sigprocmask(SIG_BLOCK, &signals, NULL);

	if (!strcmp(argv[1], "main"))
		return swap(argv[2]);
	if (!strcmp(argv[1], "thread") && pthread_create(&thread, NULL, swap_in_thread, argv[2]))
		errx(1, "cannot start a thread");
	if (!strcmp(argv[1], "sharer") &&
	    clone(swap, stack + sizeof(stack), CLONE_FILES, argv[2]) < 0)
		err(1, "clone");
	pause();

	return 0;
}
