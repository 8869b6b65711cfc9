// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/child.h"
#include "base/clock.h"

static pid_t *pids;		/* of all living children, with a 0 for each free place */
static size_t n_pids;

static pid_t *find(pid_t pid)
{
	for (size_t i = 0; i < n_pids; i++)
		if (pids[i] == pid)
			return &pids[i];
	return NULL;
}

bool is_child(pid_t pid)
{
	return find(pid);
}

static void remember(pid_t pid)
{
	if (!find(0)) {
		pids = array_grow(pids, n_pids, sizeof(pid));
		pids[n_pids++] = 0;
	}
	*find(0) = pid;
}

/* One byte asks for a job, and one byte says that the child is ready for the next. */
static NORETURN void serve(int socket, void (*work)(void *shared), void *shared)
{
	sigset_t all;
	char byte;

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	/* A child that outlives the program must not hold its output or its sockets open. */
	dup2(socket, STDIN_FILENO);
	closefrom(STDIN_FILENO + 1);
	while (send(STDIN_FILENO, "", 1, 0) > 0 && recv(STDIN_FILENO, &byte, 1, 0) > 0)
		work(shared);
	_exit(EXIT_SUCCESS);
}

static void reap(struct child *child)
{
	if (!child->pid)
		return;
	kill(child->pid, SIGKILL);
	TEMP_FAILURE_RETRY(waitpid(child->pid, NULL, 0));
	close(child->socket);
	*find(child->pid) = 0;
	child->pid = 0;
}

static int spawn(struct child *child, void (*work)(void *shared))
{
	int ends[2];
	pid_t pid;

	if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends))
		return -1;
	/* If stdout or stderr was closed, our output must not end up in the socket. */
	child->socket = fcntl(ends[0], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	close(ends[0]);
	pid = child->socket < 0 ? -1 : fork();
	if (!pid)
		serve(ends[1], work, child->shared);
	close(ends[1]);
	if (pid > 0)
		child->pid = pid;
	else if (child->socket >= 0)
		close(child->socket);
	return pid > 0 ? 0 : -1;
}

int child_start(struct child *child, size_t size, void (*work)(void *shared))
{
	void *shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	if (shared == MAP_FAILED)
		return -1;
	*child = (struct child){ .shared = shared, .size = size, .busy = true };
	if (spawn(child, work)) {
		child_end(child);
		return -1;
	}
	remember(child->pid);
	/* Later children must not keep this memory alive. */
	madvise(shared, size, MADV_DONTFORK);
	/* Wait for it, or a slow start would look like a blocked job. */
	child_wait(child, NEVER);
	return 0;
}

void child_ask(struct child *child)
{
	child->busy = child->pid;
	if (child->busy)
		send(child->socket, "", 1, MSG_NOSIGNAL);
}

bool child_wait(struct child *child, uint64_t deadline)
{
	struct pollfd ready = { child->socket, POLLIN, 0 };
	char byte;

	if (!child->busy)
		return true;
	if (TEMP_FAILURE_RETRY(poll(&ready, 1, timeout_ms(deadline))) <= 0)
		return false;
	child->busy = false;
	if (recv(child->socket, &byte, 1, 0) <= 0 || child->killed)
		reap(child);
	return true;
}

void child_kill(struct child *child)
{
	if (child->pid)
		child->killed = !kill(child->pid, SIGKILL);
}

void child_end(struct child *child)
{
	reap(child);
	if (child->shared)
		munmap(child->shared, child->size);
	*child = (struct child){};
}
