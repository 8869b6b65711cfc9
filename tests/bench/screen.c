// SPDX-License-Identifier: GPL-2.0-only
/* Measure the CPU time that a full-screen monitor takes in a second, with its children. */

#include <errno.h>
#include <poll.h>
#include <pty.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"

#define PATIENCE_MS	60000
#define QUIET_MS	300	/* top draws twice in a refresh, and that must count as one frame */

/* Read one frame, which ends when the terminal is quiet. Returns whether it contains @text. */
static bool read_frame(int terminal, const char *text)
{
	struct pollfd ready = { terminal, POLLIN, 0 };
	static char frame[1 << 16];
	size_t len = 0;

	while (len < sizeof(frame) && poll(&ready, 1, len ? QUIET_MS : PATIENCE_MS) > 0) {
		ssize_t got = read(terminal, frame + len, sizeof(frame) - len);

		if (got <= 0)
			errx(1, "a monitor has ended early: %.*s", (int)len, frame);
		len += got;
	}
	if (!len)
		errx(1, "a monitor draws nothing");

	return memmem(frame, len, text, strlen(text));
}

/* Returns the time at which the first frame after @seconds from now has been drawn. */
static uint64_t read_frames(int terminal, const char *seconds)
{
	uint64_t end_ns = clock_ns(CLOCK_MONOTONIC) + strtod(seconds, NULL) * NS_PER_S;

	while (clock_ns(CLOCK_MONOTONIC) < end_ns)
		read_frame(terminal, "");

	return clock_ns(CLOCK_MONOTONIC);
}

/* The monitor has a session of its own, and its children live as long as it does. */
static uint64_t session_cpu_ns(pid_t session)
{
	uint64_t total = 0;
	clockid_t clock;
	glob_t found;
	size_t i;

	if (glob("/proc/[0-9]*", GLOB_NOSORT, NULL, &found))
		errx(1, "cannot list /proc");
	for (i = 0; i < found.gl_pathc; i++) {
		pid_t pid = strtol(basename(found.gl_pathv[i]), NULL, 10);

		if (getsid(pid) == session && !clock_getcpuclockid(pid, &clock))
			total += clock_ns(clock);
	}
	globfree(&found);

	return total;
}

/* The measurement starts and ends just after a frame, so that it spans whole refreshes. */
void bench_screen(char **args)
{
	const struct winsize size = { .ws_row = 40, .ws_col = 160 };
	uint64_t start_ns, end_ns, cpu_ns;
	int terminal, frames = 0;
	pid_t pid = forkpty(&terminal, NULL, NULL, &size);

	if (pid < 0)
		err(1, "forkpty");
	if (!pid) {
		setenv("TERM", "xterm", 1);
		execvp(args[3], args + 3);
		err(1, "%s", args[3]);
	}

	while (!read_frame(terminal, program_invocation_short_name))
		if (++frames > 100)
			errx(1, "%s does not list the clients", args[3]);
	start_ns = read_frames(terminal, args[1]);
	cpu_ns = session_cpu_ns(pid);
	end_ns = read_frames(terminal, args[2]);
	cpu_ns = session_cpu_ns(pid) - cpu_ns;
	stop(pid);

	report(args[0], "cpu_per_s", 1e9 * cpu_ns / (end_ns - start_ns));
}
