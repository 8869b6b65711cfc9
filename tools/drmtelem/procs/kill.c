// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/error.h"
#include "procs/kill.h"

/*
 * An open /proc/PID serves as a pidfd, and keeps referring to the process that it was opened
 * for. Unlike pidfd_open(), it is right even if /proc is that of another PID namespace.
 */
int client_kill(const struct client *client, int signo)
{
	char path[READING_PATH_SIZE];
	int pidfd, err = 0;
	uint64_t started;

	if (client->start_ticks == UNKNOWN)
		return fail("its start time could not be read");
	snprintf(path, sizeof(path), "/proc/%d", (pid_t)client->pid);
	pidfd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (pidfd < 0)
		return fail("%s", errno == ENOENT ? "it has ended" : strerror(errno));

	/* If the pid is still the client's now, it was at the time of open() too. */
	started = proc_stat((pid_t)client->pid, PROC_START_TIME);
	if (started != client->start_ticks)
		err = ESRCH;
	else if (syscall(SYS_pidfd_send_signal, pidfd, signo, NULL, 0))
		err = errno;
	close(pidfd);
	return err ? fail("%s", err == ESRCH ? "it has ended" : strerror(err)) : 0;
}
