// SPDX-License-Identifier: MIT
/* The live half of "stat": a child process, and the windows that cover its life. */
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cmd/stat/measure.h"
#include "cmd/stat/summary.h"

#define LAST_WINDOW_PERIODS 4

static int take(const struct event *event)
{
	struct summary *summary = summary_of(event->device);

	if (event->type == EVENT_SAMPLE) {
		/* A query can overtake the notifications. */
		if (summary->has_last && event->sample->timestamp_ns <= summary->last.timestamp_ns)
			return 0;
		summary->bridge = true;
	}
	return summary_take(summary, event);
}

/* Take events until @deadline, or just the next if @once. Returns 0 or -1. */
static int take_events(struct source *src, uint64_t deadline, bool once)
{
	enum source_status status;
	struct event event;

	do {
		status = source_next(src, deadline, &event);
		if (status == SOURCE_EVENT && take(&event))
			return -1;
	} while (status == SOURCE_EVENT && !once);
	return status == SOURCE_ERROR ? -1 : 0;
}

/*
 * As source_query(). Unseen work that ended long ago can have cost the last window
 * its totals, so in that case let a few periods pass for one that has them.
 */
static int query_totals(struct source *src, struct device *dev, const struct sample **sample)
{
	int ret = source_query(src, dev, sample);

	for (int i = 0; ret > 0 && i < LAST_WINDOW_PERIODS; i++) {
		if (!sample_reports_load(*sample) || sample_has_totals(*sample) ||
		    (*sample)->suspended)
			break;
		sleep_ns(device_period(dev));
		ret = source_query(src, dev, sample);
	}
	return ret;
}

static void begin(struct source *src)
{
	const struct sample *sample;
	struct device *dev;

	for (size_t i = 0; (dev = source_device(src, i)); i++) {
		int ret = query_totals(src, dev, &sample);

		if (ret < 0 || (ret && summary_start_after(summary_of(dev), sample)))
			die_failed();
	}
}

/* The command's last work is in the window that is still open: wait for that. */
static int finish(struct source *src)
{
	uint64_t *ends = NULL, ended = now_ns();
	int ret = take_events(src, 0, false);
	const struct sample *sample;
	struct device *dev;
	size_t count;

	for (count = 0; ret >= 0 && (dev = source_device(src, count)); count++) {
		ret = source_query(src, dev, &sample);
		ends = xreallocarray(ends, count + 1, sizeof(*ends));
		ends[count] = ret > 0 && !sample->suspended ? sample->timestamp_ns + 1 : 0;
		/* A sleep has no end to wait for: count it as far as it has come. */
		if (ret > 0 && sample->suspended)
			ret = take(&(struct event){ .device = dev, .sample = sample });
	}
	for (size_t i = 0; i < count; i++) {
		const struct summary *summary = summary_of(source_device(src, i));
		uint64_t deadline = ended + LAST_WINDOW_PERIODS * device_period(summary->dev) +
				    NS_PER_S;

		while (ret >= 0 && summary->dev->present && summary->last.timestamp_ns < ends[i] &&
		       now_ns() < deadline)
			ret = take_events(src, deadline, true);
	}
	free(ends);
	return ret < 0 ? -1 : 0;
}

static pid_t spawn(char **argv, const sigset_t *mask)
{
	posix_spawnattr_t attr;
	pid_t child;
	int err;

	posix_spawnattr_init(&attr);
	posix_spawnattr_setsigmask(&attr, mask);
	posix_spawnattr_setflags(&attr, POSIX_SPAWN_SETSIGMASK);
	err = posix_spawnp(&child, argv[0], NULL, &attr, argv, environ);
	posix_spawnattr_destroy(&attr);
	if (!err)
		return child;
	warning("cannot run '%s': %s", argv[0], strerror(err));
	/* As a shell does. */
	exit(err == ENOENT ? 127 : 126);
}

/* Deal with one signal. Returns the child's status once it has ended, else -1. */
static int take_signal(int fd, pid_t child)
{
	struct signalfd_siginfo info;
	int status;

	if (read(fd, &info, sizeof(info)) != sizeof(info))
		return -1;
	/* The terminal sends its keys to the child as well, but a hangup only to the leader. */
	if (info.ssi_signo != SIGCHLD && (info.ssi_code != SI_KERNEL || info.ssi_signo == SIGHUP))
		kill(child, (int)info.ssi_signo);
	if (waitpid(child, &status, WNOHANG) != child)
		return -1;
	return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

int measure_command(struct source *src, char **argv)
{
	static const int caught[] = { SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2 };
	struct pollfd fds[] = { { .events = POLLIN }, { .fd = source_fd(src), .events = POLLIN } };
	int status = -1, err = 0;
	sigset_t blocked, old;
	pid_t child;

	/* They stay blocked, so that even a second Ctrl-C does not cost the report. */
	sigemptyset(&blocked);
	for (size_t i = 0; i < ARRAY_SIZE(caught); i++)
		sigaddset(&blocked, caught[i]);
	signal(SIGCHLD, SIG_DFL);
	sigprocmask(SIG_BLOCK, &blocked, &old);
	fds[0].fd = signalfd(-1, &blocked, SFD_CLOEXEC);
	if (fds[0].fd < 0)
		die("cannot follow signals: %s", strerror(errno));

	begin(src);
	child = spawn(argv, &old);
	while (status < 0) {
		/* If the samples fail, the command still runs to its end. */
		err = err ?: take_events(src, 0, false);
		if (poll(fds, err ? 1 : 2, -1) > 0 && fds[0].revents)
			status = take_signal(fds[0].fd, child);
	}
	close(fds[0].fd);

	if (!err && !finish(src))
		return status;
	warning("the report ends early: %s", failure());
	return status ?: EXIT_FAILURE;
}
