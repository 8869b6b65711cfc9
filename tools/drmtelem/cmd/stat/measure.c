// SPDX-License-Identifier: MIT
/* The live half of "stat": a child process, and the windows that cover its life. */
#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/stop.h"
#include "cmd/stat/measure.h"
#include "cmd/stat/summary.h"

#define LAST_WINDOW_PERIODS	4
/* After a signal, wait for the last window only until this long after the command's end. */
#define HURRIED_WAIT_NS		NS_PER_S

static int take(const struct event *event)
{
	struct summary *summary = summary_of(event->device);

	if (event->type == EVENT_SAMPLE) {
		/* A query may already have given a later sample than this one. */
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
 * As source_query(). A window has no totals if it had unseen work, however long ago that
 * ended. In that case, wait a few periods for a window that has them.
 */
static int query_totals(struct source *src, struct device *dev)
{
	const struct drmtelem_sample *answer = &dev->answer;
	int ret = source_query(src, dev);

	for (int i = 0; ret > 0 && i < LAST_WINDOW_PERIODS; i++) {
		if (!answer->reports_load || dt_sample_has_totals(answer) || answer->suspended)
			break;
		sleep_ns(device_period(dev));
		ret = source_query(src, dev);
	}
	return ret;
}

static void begin(struct source *src)
{
	struct device *dev;

	for (size_t i = 0; (dev = source_device(src, i)); i++) {
		int ret = query_totals(src, dev);

		if (ret < 0 || (ret && summary_start_after(summary_of(dev), &dev->answer)))
			die_failed();
	}
}

/* Mark the command's end in each device's answer. A sleep is counted up to now. */
static int mark_end(struct source *src)
{
	int err = take_events(src, 0, false) ?: source_query_all(src);
	struct device *dev;

	for (size_t i = 0; !err && (dev = source_device(src, i)); i++)
		if (dev->answered && dev->answer.suspended)
			err = take(&(struct event){ .device = dev, .sample = &dev->answer });
	return err;
}

/* The command's last work is in the window that is still open: wait for that. */
static int await_last_window(struct source *src, struct device *dev, uint64_t ended, bool *hurried)
{
	struct summary *summary = summary_of(dev);
	int err = 0;

	while (!err && dev->present && dev->answered && !dev->answer.suspended &&
	       summary->last.timestamp_ns <= dev->answer.timestamp_ns) {
		uint64_t deadline = ended + LAST_WINDOW_PERIODS * device_period(dev) + NS_PER_S;

		if (stop_requested()) {
			*hurried = true;
			stop_clear();
		}
		if (*hurried)
			deadline = ended + HURRIED_WAIT_NS;
		if (now_ns() >= deadline) {
			summary->cut_short = *hurried;
			break;
		}
		err = take_events(src, deadline, true);
	}
	return err;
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

/* Clear the request to stop, and return whether it was a signal that asks a program to end. */
static bool asked_to_end(void)
{
	int signo = stop_requested();

	stop_clear();
	return signo && signo != SIGCHLD && signo != SIGUSR1 && signo != SIGUSR2;
}

/* Take samples until @child ends. If they fail, set @err and let it run on. Returns its status. */
static int follow(struct source *src, pid_t child, int *err, bool *hurried)
{
	int status;

	for (*hurried = asked_to_end(); waitpid(child, &status, WNOHANG) != child;
	     *hurried |= asked_to_end()) {
		if (*err)
			pause();
		else
			*err = take_events(src, NEVER, false);
	}
	stop_pass_on(0);
	signal(SIGCHLD, SIG_DFL);
	/* SIGCHLD can have replaced the signal in stop_requested(), so look at the status too. */
	*hurried |= asked_to_end() || WIFSIGNALED(status);
	return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

int measure_command(struct source *src, char **argv)
{
	static const int passed_on[] = { SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2 };
	sigset_t blocked, old;
	int status, err = 0;
	struct device *dev;
	uint64_t ended;
	bool hurried;
	pid_t child;

	/* This can take a few periods. There is nothing to report yet, so a signal may kill us. */
	begin(src);

	/* Hold signals back until there is a child to pass them on to. */
	sigemptyset(&blocked);
	for (size_t i = 0; i < ARRAY_SIZE(passed_on); i++)
		sigaddset(&blocked, passed_on[i]);
	sigprocmask(SIG_BLOCK, &blocked, &old);
	stop_on(SIGCHLD);
	child = spawn(argv, &old);
	stop_pass_on(child);
	for (size_t i = 0; i < ARRAY_SIZE(passed_on); i++)
		stop_on(passed_on[i]);
	status = follow(src, child, &err, &hurried);

	ended = now_ns();
	err = err ?: mark_end(src);
	for (size_t i = 0; !err && (dev = source_device(src, i)); i++)
		err = await_last_window(src, dev, ended, &hurried);

	/* Block them again, so that another Ctrl-C does not cost the report. */
	sigprocmask(SIG_BLOCK, &blocked, NULL);
	stop_clear();
	if (!err)
		return status;
	warning("the report ends early: %s", failure());
	return status ?: EXIT_FAILURE;
}
