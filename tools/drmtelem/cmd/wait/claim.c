// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "cmd/wait/claim.h"
#include "sensors/sysfs.h"

/* The command inherits the claim at or above this descriptor. Shell scripts use 3 to 9. */
#define FIRST_CLAIM_FD	32

/* How often to try for a claim, a millisecond apart, while only shared locks are in the way. */
#define TAKE_ATTEMPTS	50

/* Returns -1 if the device has been unplugged. */
static int open_directory(const struct device *dev)
{
	struct buf path = {};
	int fd;

	sysfs_class_dir(&path, dev);
	fd = open(buf_str(&path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (fd < 0 && (errno != ENOENT || access(dirname(path.data), F_OK)))
		die("cannot open %s, where claims on %s are kept: %s", path.data, dev->name,
		    strerror(errno));
	buf_free(&path);
	return fd;
}

static bool try_lock(const struct device *dev, int fd, int kind)
{
	if (!flock(fd, kind | LOCK_NB))
		return true;
	if (errno != EWOULDBLOCK)
		die("cannot lock the sysfs directory of %s: %s", dev->name, strerror(errno));
	return false;
}

/* The lock is shared, so that two waiters that look at once do not see each other as claims. */
bool claim_exists(const struct device *dev)
{
	int fd = open_directory(dev);
	bool claimed;

	if (fd < 0)
		return true;
	claimed = !try_lock(dev, fd, LOCK_SH);
	close(fd);
	return claimed;
}

int claim_take(const struct device *dev)
{
	int fd = open_directory(dev);

	if (fd < 0)
		return -1;
	for (int i = 0; i < TAKE_ATTEMPTS; i++) {
		if (try_lock(dev, fd, LOCK_EX))
			return fd;
		if (claim_exists(dev))
			break;
		/* Another waiter is inside claim_exists(). */
		sleep_ns(NS_PER_MS);
	}
	close(fd);
	return -1;
}

void claim_drop(int claim)
{
	close(claim);
}

/*
 * An inherited descriptor alone would end the claim too early if the command closed it, as
 * ssh does, and too late if the command left a child behind. So this process, the keeper,
 * holds a copy until the command has ended, and then unlocks all the copies at once.
 */
static NORETURN void keep(int claim, int pidfd)
{
	struct pollfd command = { .fd = 0, .events = POLLIN };

	prctl(PR_SET_NAME, "drmtelem-claim");
	/* Hold nothing else open: a reader of the command's output waits for the pipe to close. */
	dup2(pidfd, command.fd);
	dup2(claim, 1);
	closefrom(2);
	while (poll(&command, 1, -1) < 0)
		;
	flock(1, LOCK_UN);
	_exit(EXIT_SUCCESS);
}

/* Exits with 0 or an errno. The second fork spares the command a child that it did not start. */
static NORETURN void start_keeper(int claim, int pidfd)
{
	sigset_t all;
	pid_t keeper;

	/* No signal for the command's process group or cgroup may end or stop the keeper first. */
	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	setsid();
	keeper = fork();
	if (!keeper)
		keep(claim, pidfd);
	_exit(keeper < 0 ? errno : 0);
}

/* Returns 0 or an errno. */
static int spawn_keeper(int claim, int pidfd)
{
	/* If SIGCHLD is ignored, waitpid() gets no status. */
	sighandler_t inherited = signal(SIGCHLD, SIG_DFL);
	pid_t child = fork();
	int status, err;

	if (!child)
		start_keeper(claim, pidfd);
	if (child < 0 || waitpid(child, &status, 0) < 0)
		err = errno;
	else
		err = WIFEXITED(status) ? WEXITSTATUS(status) : EINTR;
	/* This also discards the SIGCHLD, if that is blocked and so still pending. */
	signal(SIGCHLD, inherited);
	return err;
}

void claim_keep(int claim)
{
	int inherited = fcntl(claim, F_DUPFD, FIRST_CLAIM_FD);
	int pidfd = inherited < 0 ? -1 : (int)syscall(SYS_pidfd_open, getpid(), 0);
	int err = pidfd < 0 ? errno : spawn_keeper(inherited, pidfd);

	if (err)
		die("cannot start the process that keeps the claim: %s", strerror(err));
	close(pidfd);
	close(claim);
}
