// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "procs/reader.h"

#define STALL_NS	(50 * NS_PER_MS)	/* then a new reader takes the remaining reads */
#define BLOCKED_NS	NS_PER_S		/* then the round ends without this read */
#define KEPT_LIMIT	32	/* stalled readers in a group; any more are killed */
#define ALIVE_LIMIT	64	/* the same, with those that SIGKILL has not ended */

static struct reading *readings;
static struct reader idle;

/* A request is a struct reading. A reply is done_ns and then the text. */
static NORETURN void serve(int socket)
{
	struct reading request;
	struct buf reply = {};
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	/* A reader that outlives the program must not hold its pipes open. */
	dup2(socket, STDIN_FILENO);
	closefrom(STDIN_FILENO + 1);
	send(STDIN_FILENO, "", 1, 0);
	while (recv(STDIN_FILENO, &request, sizeof(request), 0) > 0) {
		reply.len = 0;
		buf_spaces(&reply, sizeof(request.done_ns));
		request.done_ns = request.read(&reply, request.path) ? now_ns() : 0;
		memcpy(reply.data, &request.done_ns, sizeof(request.done_ns));
		send(STDIN_FILENO, reply.data, min_u64(reply.len, READING_LIMIT), 0);
	}
	_exit(EXIT_SUCCESS);
}

/* Only for a reader that is not in a read, and so dies at once. */
static void reap(struct reader *reader)
{
	if (!reader->pid)
		return;
	kill(reader->pid, SIGKILL);
	TEMP_FAILURE_RETRY(waitpid(reader->pid, NULL, 0));
	close(reader->socket);
	reader->pid = 0;
}

/* Wait until @deadline for the reply, or the reader's death. Returns whether the read is over. */
static bool collect(struct reading *reading, uint64_t deadline)
{
	struct pollfd ready = { reading->reader.socket, POLLIN, 0 };
	const ssize_t head = sizeof(reading->done_ns);
	static char reply[READING_LIMIT];
	ssize_t len;

	if (!reading->reader.pid)
		return true;
	if (TEMP_FAILURE_RETRY(poll(&ready, 1, timeout_ms(deadline))) <= 0)
		return false;
	len = recv(ready.fd, reply, sizeof(reply), 0);
	if (len >= head) {
		reading->blocked = false;
		memcpy(&reading->done_ns, reply, head);
		buf_add(&reading->text, reply + head, len - head);
	}
	if (len >= head && !idle.pid && !reading->killed)
		idle = reading->reader;
	else
		reap(&reading->reader);
	reading->reader.pid = 0;
	return true;
}

static void abandon(struct reading *reading, uint64_t deadline)
{
	if (reading->reader.pid)
		reading->killed = !kill(reading->reader.pid, SIGKILL);
	collect(reading, deadline);
}

static void __attribute__((destructor)) end_readers(void)
{
	uint64_t deadline = now_ns() + STALL_NS;

	for (struct reading *reading = readings; reading; reading = reading->next)
		abandon(reading, deadline);
	reap(&idle);
}

static int start_reader(void)
{
	int ends[2], socket;
	char ready;
	pid_t pid;

	if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends))
		return -1;
	pid = fork();
	if (!pid)
		serve(ends[1]);
	close(ends[1]);
	/* If stdout or stderr was closed, our output must not end up in the socket. */
	socket = pid < 0 ? -1 : fcntl(ends[0], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	close(ends[0]);
	if (socket < 0)
		return -1;
	/* Wait for it, or a slow start would look like a stalled read. */
	TEMP_FAILURE_RETRY(recv(socket, &ready, 1, 0));
	idle = (struct reader){ pid, socket };
	return 0;
}

static int ask(struct reading *reading)
{
	size_t stalled = 0;

	for (const struct reading *other = readings; other; other = other->next)
		stalled += other->reader.pid && other->group == reading->group;
	if (!idle.pid && start_reader())
		return fail("cannot start a process to read /proc: %s", strerror(errno));
	reading->asked_ns = now_ns();
	if (stalled >= ALIVE_LIMIT)
		return 0;
	reading->reader = idle;
	idle.pid = 0;
	send(reading->reader.socket, reading, sizeof(*reading), MSG_NOSIGNAL);
	if (!collect(reading, reading->asked_ns + STALL_NS) && stalled >= KEPT_LIMIT)
		abandon(reading, now_ns() + STALL_NS);
	return 0;
}

void readings_begin(void)
{
	for (struct reading **at = &readings, *reading; (reading = *at);) {
		bool kept = reading->wanted && now_ns() < reading->keep_until_ns;

		if (!reading->wanted)
			abandon(reading, 0);
		reading->wanted = false;
		if (reading->reader.pid || kept) {
			at = &reading->next;
			continue;
		}
		*at = reading->next;
		buf_free(&reading->text);
		free(reading);
	}
}

struct reading *readings_add(read_fn *read, const char *path, const void *group)
{
	struct reading **at = &readings;

	while (*at && strcmp((*at)->path, path) != 0)
		at = &(*at)->next;
	if (!*at) {
		*at = xzalloc(sizeof(**at));
		**at = (struct reading){ .blocked = true, .read = read, .group = group };
		snprintf((*at)->path, sizeof((*at)->path), "%s", path);
	}
	(*at)->wanted = true;
	return *at;
}

int readings_run(uint64_t deadline)
{
	struct reading *reading;

	for (reading = readings; reading; reading = reading->next) {
		if (reading->asked_ns)
			continue;
		if (ask(reading))
			return -1;
		if (now_ns() >= deadline)
			return 1;
	}
	for (reading = readings; reading; reading = reading->next) {
		uint64_t limit = reading->asked_ns + BLOCKED_NS;

		if (!collect(reading, min_u64(limit, deadline)) && deadline < limit)
			return 1;
	}
	return 0;
}
