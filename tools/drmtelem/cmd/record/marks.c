// SPDX-License-Identifier: MIT
/*
 * Writers open an unnamed pipe through /proc/PID/fd. Unlike a FIFO, it leaves nothing behind
 * after SIGKILL, and opening it never blocks. Unlike a descriptor, its path reaches any process.
 */
#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/text.h"
#include "cmd/record/marks.h"

#define NAME_LIMIT	256	/* bytes */
#define READS_LIMIT	16	/* in one call */
#define PID_SIZE	16	/* as text */

/* Without a writer the pipe polls as hung up all the time, so wait only for changes. */
static int watch_pipe(const struct marks *marks, int operation)
{
	struct epoll_event event = { .events = EPOLLIN | EPOLLET };

	return epoll_ctl(marks->fd, operation, marks->pipe, &event);
}

/* Keep only @pipe, send our PID to the socket @parent, and stay until that is closed. */
static NORETURN void hold(int pipe, int parent)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {};
	char pid[PID_SIZE] = {};
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	/* The user can trace a dumpable process, so close the netlink sockets first. */
	_exit(dup2(parent, STDIN_FILENO) < 0 || close_range(STDIN_FILENO + 1, pipe - 1, 0) ||
	      close_range(pipe + 1, ~0U, 0) || syscall(SYS_capset, &header, none) ||
	      prctl(PR_SET_DUMPABLE, 1) || readlink("/proc/self", pid, sizeof(pid) - 1) < 0 ||
	      write(STDIN_FILENO, pid, sizeof(pid)) < 0 || read(STDIN_FILENO, pid, 1) < 0);
}

/*
 * After setcap(8) we are not dumpable, and our user cannot open anything in our /proc/PID/fd.
 * So start a child without capabilities that holds the pipe, and put its PID in @pid.
 */
static int start_holder(struct marks *marks, char *pid)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return -1;
	marks->holder = fork();
	if (!marks->holder)
		hold(marks->pipe, ends[1]);
	close(ends[1]);
	marks->to_holder = ends[0];
	/* A child that fails sends nothing. The recording can go on, with our own PID in @pid. */
	return marks->holder < 0 || read(ends[0], pid, PID_SIZE) < 0 ? -1 : 0;
}

int marks_open(struct marks *marks)
{
	char pid[PID_SIZE] = {};
	int ends[2];

	*marks = (struct marks){ .fd = epoll_create1(EPOLL_CLOEXEC), .pipe = -1 };
	/* Not getpid(): /proc may belong to another PID namespace. */
	if (readlink("/proc/self", pid, sizeof(pid) - 1) < 0)
		return fail("cannot read /proc: %s; mount it", strerror(errno));
	if (!pipe2(ends, O_CLOEXEC | O_NONBLOCK)) {
		/* Take a high number, so that a stale path names no file if our PID is reused. */
		marks->pipe = fcntl(ends[0], F_DUPFD_CLOEXEC,
				    (int)min_u64(getdtablesize(), 1024) * 7 / 8);
		close(ends[0]);
		close(ends[1]);
	}
	if (marks->fd < 0 || marks->pipe < 0 || watch_pipe(marks, EPOLL_CTL_ADD) ||
	    (prctl(PR_GET_DUMPABLE) != 1 && start_holder(marks, pid)))
		return fail("cannot make a pipe for marks: %s", strerror(errno));
	snprintf(marks->path, sizeof(marks->path), "/proc/%s/fd/%d", pid, marks->pipe);
	if (setenv(MARKS_VARIABLE, marks->path, true))
		out_of_memory();
	return 0;
}

static bool is_allowed(struct marks *marks)
{
	uint64_t second = now_ns() / NS_PER_S;

	marks->count = second == marks->second ? marks->count + 1 : 1;
	marks->second = second;
	marks->dropped += marks->count > MARKS_PER_S;
	return marks->count <= MARKS_PER_S;
}

static void end_line(struct marks *marks, void (*take)(void *arg, char *name), void *arg)
{
	struct buf *name = &marks->name;

	while (name->len && name->data[name->len - 1] == '\r')
		name->len--;
	if (name->len && is_allowed(marks)) {
		buf_str(name);
		text_cut(name->data, NAME_LIMIT);
		take(arg, name->data);
	}
	name->len = 0;
}

void marks_read(struct marks *marks, void (*take)(void *arg, char *name), void *arg)
{
	struct epoll_event event;
	char data[4096];
	ssize_t len;

	epoll_wait(marks->fd, &event, 1, 0);
	for (int reads = 0; reads < READS_LIMIT; reads++) {
		len = read(marks->pipe, data, sizeof(data));
		/* The last writer has closed the pipe, and may have left out the newline. */
		if (!len)
			end_line(marks, take, arg);
		if (len <= 0)
			return;
		for (ssize_t i = 0; i < len; i++) {
			/* A NUL would end the name. 0xff is printed as U+FFFD. */
			if (data[i] == '\n')
				end_line(marks, take, arg);
			else if (marks->name.len <= NAME_LIMIT)
				buf_putc(&marks->name, (char)(data[i] ?: '\xff'));
		}
	}
	/* Have the next poll report what is left. */
	watch_pipe(marks, EPOLL_CTL_MOD);
}

void marks_close(struct marks *marks)
{
	close(marks->pipe);
	close(marks->fd);
	buf_free(&marks->name);
	if (marks->holder) {
		close(marks->to_holder);
		waitpid(marks->holder, NULL, 0);
	}
}
