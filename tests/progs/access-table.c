// SPDX-License-Identifier: GPL-2.0-only
/*
 * access-table PARAMETER ENABLED [MEMSTAT GPU_LOAD]: print what each kind of user can read
 * under each value of telemetry_access.
 *
 * PARAMETER is that parameter's file in sysfs. ENABLED is the 'enabled' file of a
 * simulated device, which is plugged in and out to cause notifications. MEMSTAT and
 * GPU_LOAD are the file views of another device, which stays plugged in.
 */

#include <grp.h>
#include <linux/capability.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "wire.h"

#define NOBODY 65534

enum { ROOT, USER, PERFMON, USERNS_ROOT, OTHER_NETNS, IDENTITIES };

static const char *const identities[] = { "root", "user", "perfmon", "userns-root", "other-netns" };

/* A child process fills this in. It shares this memory and its descriptors with the parent. */
struct attempt {
	const char *query, *dump, *memstat, *gpu_load;
	int mgmt, sample;
};

static struct wire_ids ids;
static struct wire_buffer buf;
static const char *memstat;
static uint64_t device_id;
static int gpu_load;

static void must(int ret, const char *what)
{
	if (ret)
		errx(1, "%s failed", what);
}

static void become(int identity)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct caps[2] = {};

	if (identity == OTHER_NETNS)
		must(unshare(CLONE_NEWNET), "unshare");
	if (identity == ROOT || identity == OTHER_NETNS)
		return;

	must(prctl(PR_SET_KEEPCAPS, 1) || setgroups(0, NULL) || setgid(NOBODY) || setuid(NOBODY),
	     "setuid");
	if (identity == PERFMON) {
		caps[CAP_TO_INDEX(CAP_PERFMON)].effective = CAP_TO_MASK(CAP_PERFMON);
		caps[CAP_TO_INDEX(CAP_PERFMON)].permitted = CAP_TO_MASK(CAP_PERFMON);
	}
	must(syscall(SYS_capset, &header, caps), "capset");

	/* Creating a user namespace gives the process every capability within it. */
	if (identity == USERNS_ROOT)
		must(unshare(CLONE_NEWUSER), "unshare");
}

static void count(struct nlmsghdr *nlh, void *messages)
{
	++*(int *)messages;
}

/* Try both commands. Returns "yes" if both are answered, "no" if both are refused, else "wrong". */
static const char *ask(int fd, bool dump)
{
	static const int cmds[] = { DRM_TELEMETRY_CMD_DEV_GET, DRM_TELEMETRY_CMD_SAMPLE_GET };
	int i, answers = 0, refusals = 0;

	for (i = 0; i < 2; i++) {
		int messages = 0, ret;

		if (dump)
			wire_send(fd, ids.family, cmds[i], NLM_F_DUMP, NULL, 0);
		else
			wire_send_id(fd, ids.family, cmds[i], device_id);

		ret = wire_reply(fd, &buf, count, &messages);
		answers += !ret && messages;
		refusals += ret == -EPERM && !messages &&
			    strstr(buf.extack, "drm.telemetry_access");
	}

	return answers == 2 ? "yes" : refusals == 2 ? "no" : "wrong";
}

static const char *read_file(int fd)
{
	if (pread(fd, buf.bytes, sizeof(buf.bytes), 0) > 0)
		return "yes";

	return errno == EPERM ? "no" : "wrong";
}

static void attempt_as(int identity, struct attempt *attempt)
{
	pid_t pid = syscall(SYS_clone, CLONE_FILES | SIGCHLD, 0, 0, 0, 0);
	int status, fd;

	if (pid) {
		must(pid < 0 || waitpid(pid, &status, 0) < 0 || status, identities[identity]);
		return;
	}

	become(identity);
	fd = wire_open(0);
	attempt->query = ask(fd, false);
	attempt->dump = ask(fd, true);
	if (memstat) {
		attempt->memstat = read_file(open(memstat, O_RDONLY));
		attempt->gpu_load = read_file(gpu_load);
	}
	attempt->mgmt = wire_open(ids.mgmt);
	attempt->sample = wire_open(ids.sample);
	_exit(0);
}

static const char *heard(int fd)
{
	int ret = wire_notification(fd, &buf, MSG_DONTWAIT);

	close(fd);

	return ret == -EAGAIN ? "no" : ret ? "wrong" : "yes";
}

/* Wait for two samples of the device: by then, the first has been offered to every socket. */
static void await_samples(void)
{
	int fd = wire_open(ids.sample), seen = 0;

	while (seen < 2)
		seen += !wire_notification(fd, &buf, 0) &&
			wire_get(&buf.first, DRM_TELEMETRY_A_SAMPLE_ID) == device_id;
	close(fd);
}

static void note_id(struct nlmsghdr *nlh, void *data)
{
	device_id = wire_get(nlh, DRM_TELEMETRY_A_DEV_ID);
}

int main(int argc, char **argv)
{
	static const char *const settings[] = { "perfmon", "host", "all" };
	struct attempt *attempts = mmap(NULL, IDENTITIES * sizeof(*attempts),
					PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	int fd, s, i;

	if (argc != 3 && argc != 5)
		errx(2, "usage: access-table PARAMETER ENABLED [MEMSTAT GPU_LOAD]");

	/* Only root can open files in debugfs, so test a descriptor that root has opened. */
	memstat = argv[3];
	if (memstat)
		gpu_load = open(argv[4], O_RDONLY);
	must(gpu_load < 0 || attempts == MAP_FAILED, "set-up");

	ids = wire_resolve();
	fd = wire_open(0);
	wire_send(fd, ids.family, DRM_TELEMETRY_CMD_DEV_GET, NLM_F_DUMP, NULL, 0);
	must(wire_reply(fd, &buf, note_id, NULL), "dump");

	printf("setting who query dump mgmt sample%s\n", memstat ? " memstat gpu_load" : "");
	for (s = 0; s < 3; s++) {
		if (write_setting(argv[1], settings[s])) {
			printf("%s refused\n", settings[s]);
			continue;
		}

		for (i = 0; i < IDENTITIES; i++)
			attempt_as(i, &attempts[i]);

		must(write_setting(argv[2], "1") || write_setting(argv[2], "0"), "replug");
		await_samples();

		for (i = 0; i < IDENTITIES; i++) {
			const struct attempt *a = &attempts[i];

			printf("%s %s %s %s %s %s", settings[s], identities[i], a->query, a->dump,
			       heard(a->mgmt), heard(a->sample));
			if (memstat)
				printf(" %s %s", a->memstat, a->gpu_load);
			putchar('\n');
		}
	}

	return 0;
}
