// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "sensors/child.h"

/* After this time, a result that nobody has collected is of no use. */
#define ABANDONED_NS (10 * NS_PER_S)

struct child {
	struct child *next;
	char *device;
	uint64_t started_ns;
	pid_t pid;
	int pipe;
};

static struct child *children;

static struct child **find(const struct device *dev)
{
	struct child **at = &children;

	while (*at && strcmp((*at)->device, dev->name) != 0)
		at = &(*at)->next;
	return at;
}

static bool has_ended(const struct child *child, uint64_t deadline)
{
	struct pollfd ready = { child->pipe, POLLIN, 0 };

	return TEMP_FAILURE_RETRY(poll(&ready, 1, timeout_ms(deadline))) > 0;
}

/* Remove a child that has ended. Returns whether it wrote a result. */
static bool reap(struct child **at, struct sensor_values *values)
{
	struct child *child = *at;
	bool complete = read(child->pipe, values, sizeof(*values)) == sizeof(*values);

	TEMP_FAILURE_RETRY(waitpid(child->pid, NULL, 0));
	close(child->pipe);
	*at = child->next;
	free(child->device);
	free(child);
	return complete;
}

/* Those of devices that were unplugged */
static void reap_abandoned(void)
{
	struct sensor_values unused;

	for (struct child **at = &children; *at;) {
		if (now_ns() - (*at)->started_ns > ABANDONED_NS && has_ended(*at, 0))
			reap(at, &unused);
		else
			at = &(*at)->next;
	}
}

static NORETURN void run(int pipe, struct sensor_values (*read_values)(const void *arg),
			 const void *arg)
{
	struct sensor_values values;
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	/* A child that outlives the program must not hold its output or its sockets open. */
	dup2(pipe, STDIN_FILENO);
	closefrom(STDIN_FILENO + 1);
	values = read_values(arg);
	_exit(write(STDIN_FILENO, &values, sizeof(values)) < 0);
}

bool child_start(const struct device *dev, struct sensor_values (*read_values)(const void *arg),
		 const void *arg)
{
	struct child *child;
	int ends[2];
	pid_t pid;

	reap_abandoned();
	if (*find(dev))
		return true;
	if (pipe2(ends, O_CLOEXEC))
		return false;
	pid = fork();
	if (!pid)
		run(ends[1], read_values, arg);
	close(ends[1]);
	if (pid < 0) {
		close(ends[0]);
		return false;
	}
	child = xzalloc(sizeof(*child));
	*child = (struct child){ children, xstrdup(dev->name), now_ns(), pid, ends[0] };
	children = child;
	return true;
}

bool child_collect(const struct device *dev, uint64_t patience_ns, struct sensor_values *values)
{
	struct child **at = find(dev);

	return *at && has_ended(*at, (*at)->started_ns + patience_ns) && reap(at, values);
}
