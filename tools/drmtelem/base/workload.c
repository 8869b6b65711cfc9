// SPDX-License-Identifier: MIT
#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "base/stop.h"
#include "base/workload.h"

static const int passed_on[] = { SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2 };

static void block_signals(sigset_t *old)
{
	sigset_t blocked;

	sigemptyset(&blocked);
	for (size_t i = 0; i < ARRAY_SIZE(passed_on); i++)
		sigaddset(&blocked, passed_on[i]);
	sigprocmask(SIG_BLOCK, &blocked, old);
}

int workload_cannot_run(const char *name, int err)
{
	warning("cannot run '%s': %s", name, strerror(err));
	return err == ENOENT ? 127 : 126;
}

static pid_t spawn(char **argv, const sigset_t *mask)
{
	posix_spawnattr_t attr;
	pid_t pid;
	int err;

	posix_spawnattr_init(&attr);
	posix_spawnattr_setsigmask(&attr, mask);
	posix_spawnattr_setflags(&attr, POSIX_SPAWN_SETSIGMASK);
	err = posix_spawnp(&pid, argv[0], NULL, &attr, argv, environ);
	posix_spawnattr_destroy(&attr);
	if (!err)
		return pid;
	exit(workload_cannot_run(argv[0], err));
}

void workload_start(struct workload *workload, char **argv)
{
	sigset_t old;

	/* Hold signals back until there is a child to pass them on to. */
	block_signals(&old);
	stop_on(SIGCHLD);
	*workload = (struct workload){ .pid = spawn(argv, &old) };
	stop_pass_on(workload->pid);
	for (size_t i = 0; i < ARRAY_SIZE(passed_on); i++)
		stop_on(passed_on[i]);
}

bool workload_ended(struct workload *workload)
{
	int status;

	workload->interrupted |= stop_clear_was_end();
	if (!workload->pid || waitpid(workload->pid, &status, WNOHANG) != workload->pid)
		return !workload->pid;
	stop_pass_on(0);
	signal(SIGCHLD, SIG_DFL);
	workload->interrupted |= stop_clear_was_end() || WIFSIGNALED(status);
	workload->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
	workload->pid = 0;
	return true;
}

void workload_block_signals(void)
{
	block_signals(NULL);
	stop_clear();
}
