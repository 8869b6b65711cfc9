// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "base/stop.h"
#include "base/write.h"
#include "cmd/plot/gnuplot.h"

#define READ_SIZE 65536

static int read_all(int fd, struct buf *out)
{
	for (;;) {
		ssize_t n;

		buf_reserve(out, READ_SIZE);
		n = pread(fd, out->data + out->len, READ_SIZE, (off_t)out->len);
		if (n <= 0)
			return n ? fail("cannot read gnuplot's output: %s", strerror(errno)) : 0;
		out->len += n;
	}
}

/* Run gnuplot with @fds as its stdin, stdout and stderr. Returns its wait status, or fail(). */
static int spawn_and_wait(const int fds[3])
{
	char name[] = "gnuplot", no_startup_files[] = "--default-settings";
	posix_spawn_file_actions_t actions;
	int err, status;
	pid_t pid;

	/* gnuplot reads GNUTERM as a command. */
	if (setenv("LC_ALL", "C.UTF-8", 1) || setenv("GNUTERM", "unknown", 1) ||
	    posix_spawn_file_actions_init(&actions))
		out_of_memory();
	for (int i = 0; i < 3; i++)
		if (posix_spawn_file_actions_adddup2(&actions, fds[i], i))
			out_of_memory();
	err = posix_spawnp(&pid, name, &actions, NULL, (char *[]){ name, no_startup_files, NULL },
			   environ);
	posix_spawn_file_actions_destroy(&actions);
	if (err)
		return fail("cannot run gnuplot: %s; install it (gnuplot-nox), %s", strerror(err),
			    "or copy the recording to a machine that has it");

	stop_pass_on(pid);
	do {
		err = waitpid(pid, &status, 0) < 0 ? errno : 0;
	} while (err == EINTR);
	stop_pass_on(0);
	return err ? fail("cannot wait for gnuplot: %s", strerror(err)) : status;
}

/* An error quotes the script first, and gives the reason last. */
static const char *last_line(struct buf *text)
{
	const char *line;

	while (text->len && isspace((unsigned char)text->data[text->len - 1]))
		text->len--;
	line = strrchr(buf_str(text), '\n') ?: text->data;
	return line + strspn(line, " \t\n");
}

static int judge(int status, const struct buf *picture, const char *message)
{
	if (WIFSIGNALED(status))
		return fail("gnuplot was killed: %s", strsignal(WTERMSIG(status)));
	if (status)
		return fail("gnuplot failed with status %d: %s", WEXITSTATUS(status),
			    *message ? message : "it gave no reason");
	if (!picture->len)
		return fail("gnuplot drew nothing: %s", *message ? message : "it gave no reason");
	if (*message)
		warning("gnuplot: %s", message);
	return 0;
}

/* With files in memory in place of pipes, neither program can block the other. */
int gnuplot_run(const struct buf *script, struct buf *picture)
{
	struct buf messages = {};
	int fds[3], ret = 0;

	for (int i = 0; i < 3; i++) {
		fds[i] = memfd_create("gnuplot", MFD_CLOEXEC);
		if (fds[i] < 0)
			ret = fail("cannot make a file for gnuplot: %s", strerror(errno));
	}
	if (!ret && (write_whole(fds[0], script->data, script->len) || lseek(fds[0], 0, SEEK_SET)))
		ret = fail("cannot write gnuplot's script: %s", strerror(errno));
	if (!ret)
		ret = spawn_and_wait(fds);
	if (ret >= 0)
		ret = read_all(fds[1], picture) ?: read_all(fds[2], &messages) ?:
		      judge(ret, picture, last_line(&messages));

	for (int i = 0; i < 3; i++)
		close(fds[i]);
	buf_free(&messages);
	return ret;
}
