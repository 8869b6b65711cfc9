// SPDX-License-Identifier: MIT
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/units.h"
#include "procs/proc.h"
#include "procs/wake.h"

#define DIR_SIZE		40
#define READ_SIZE		4096
#define STAT_STATE		3		/* fields of /proc/PID/stat */
#define INIT_PID_NAMESPACE	0xeffffffcU	/* its inode: the kernel's PROC_PID_INIT_INO */

static bool read_file(struct buf *text, const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t len;

	if (fd < 0)
		return false;
	do {
		buf_reserve(text, READ_SIZE);
		len = read(fd, text->data + text->len, READ_SIZE);
		text->len += len > 0 ? len : 0;
	} while (len > 0 && text->len < READING_LIMIT);
	close(fd);
	return len >= 0;
}

/* A name service on the network can block too. */
static bool read_user(struct buf *text, const char *uid)
{
	const struct passwd *user = getpwuid(strtoul(uid, NULL, 10));

	buf_puts(text, user ? user->pw_name : uid);
	return true;
}

/* A short file without its last newline, to be freed, or NULL. */
static PRINTF(1, 2) char *read_short(const char *path_format, ...)
{
	char path[READING_PATH_SIZE], *copy = NULL;
	struct buf text = {};
	va_list args;

	va_start(args, path_format);
	vsnprintf(path, sizeof(path), path_format, args);
	va_end(args);
	if (read_file(&text, path) && text.len)
		copy = must(strndup(text.data, text.len - 1));
	buf_free(&text);
	return copy;
}

char *proc_name(pid_t pid)
{
	return read_short("/proc/%d/comm", pid);
}

char *proc_words(const struct reading *reading)
{
	size_t len = reading->done_ns ? reading->text.len : 0;
	char *words;

	while (len && !reading->text.data[len - 1])
		len--;
	words = len ? xzalloc(len + 1) : NULL;
	for (size_t i = 0; i < len; i++)
		words[i] = (char)(reading->text.data[i] ?: ' ');
	return words;
}

/* Each line is "ID:CONTROLLERS:PATH". Use systemd's v1 hierarchy, v2, or else the first line. */
char *proc_cgroup(struct reading *reading)
{
	const char *text = buf_str(&reading->text);
	const char *at = strstr(text, ":name=systemd:/") ?: strstr(text, "::/") ?: text;

	at = strchr(at, '/');
	return at ? must(strndup(at, strcspn(at, "\n"))) : NULL;
}

/* Field 2 is the name in brackets, and may hold brackets and spaces itself. */
static const char *stat_field(const char *stat, int field)
{
	const char *at = stat ? strrchr(stat, ')') : NULL;

	for (int i = 2; at && i < field; i++)
		at = strchr(at + 1, ' ');
	return at ? at + 1 : "";
}

uint64_t proc_stat_parse(const char *stat, enum proc_stat field)
{
	const char *text = stat_field(stat, field);

	return *text ? strtoull(text, NULL, 10) : UNKNOWN;
}

uint64_t proc_stat(pid_t pid, enum proc_stat field)
{
	char *stat = read_short("/proc/%d/stat", pid);
	uint64_t number = proc_stat_parse(stat, field);

	free(stat);
	return number;
}

static bool main_thread_ended(pid_t pid)
{
	char *stat = read_short("/proc/%d/stat", pid);
	bool zombie = *stat_field(stat, STAT_STATE) == 'Z';

	free(stat);
	return zombie;
}

/* The next entry of @dir that is a number, or -1. */
static int next_number(DIR *dir)
{
	const struct dirent *entry;
	uint64_t number;

	while ((entry = readdir(dir)))
		if (!parse_count(entry->d_name, &number))
			return (int)number;
	return -1;
}

static bool is_node_of(const struct statx *node, const struct device *dev)
{
	return dt_is_node(node->stx_rdev_major, node->stx_rdev_minor, dev->primary_minor,
			  dev->render_minor, dev->accel_minor);
}

static struct device *device_of(const struct source *src, const struct statx *node)
{
	struct device *dev;

	for (size_t i = 0; (dev = source_device(src, i)); i++)
		if (dev->present && is_node_of(node, dev))
			break;
	return dev;
}

/* An amdgpu partition is a device without a driver. Its fdinfo names the GPU in drm-pdev. */
static bool lacks_driver(const struct statx *node)
{
	char path[READING_PATH_SIZE];

	snprintf(path, sizeof(path), "/sys/dev/char/%d:%u/device/driver", DRM_MAJOR,
		 node->stx_rdev_minor);
	return access(path, F_OK);
}

static struct reading *add_file(const char *task, const char *name, const struct device *dev)
{
	char path[READING_PATH_SIZE];

	snprintf(path, sizeof(path), "%s/%s", task, name);
	return readings_add(read_file, path, dev);
}

static void add_descriptor(struct proc_walk *walk, struct descriptor found, const char *task,
			   int fd)
{
	char name[sizeof("fdinfo/-2147483648")];
	struct stat owner;

	/* The directory belongs to the effective user. */
	if (stat(task, &owner))
		return;
	/* Read first: if the pid is reused meanwhile, the start time is not the newer process's. */
	snprintf(name, sizeof(name), "/proc/%d", found.pid);
	found.stat = add_file(name, "stat", found.dev);
	snprintf(name, sizeof(name), "%u", owner.st_uid);
	found.user = readings_add(read_user, name, NULL);
	found.cmdline = add_file(task, "cmdline", found.dev);
	found.cgroup = add_file(task, "cgroup", found.dev);
	snprintf(name, sizeof(name), "fdinfo/%d", fd);
	found.fdinfo = fdinfo_would_wake(found.dev) ? NULL : add_file(task, name, found.dev);
	walk->at = xreallocarray(walk->at, walk->count + 1, sizeof(found));
	walk->at[walk->count++] = found;
}

/* Any other error means that the process or the descriptor has just gone. */
static bool is_denied(void)
{
	return errno == EACCES || errno == EPERM;
}

/* Look through the directory @task. Returns how many descriptors it has, or -1 if it refuses. */
static int walk_task(struct proc_walk *walk, const struct source *src, pid_t pid, const char *task)
{
	char path[READING_PATH_SIZE], byte;
	int fd, count = 0;
	struct statx node;
	DIR *dir;

	snprintf(path, sizeof(path), "%s/fd", task);
	dir = opendir(path);
	if (!dir)
		return is_denied() ? -1 : 0;
	while (count >= 0 && (fd = next_number(dir)) >= 0) {
		count++;
		snprintf(path, sizeof(path), "%d", fd);
		/* Use cached attributes, or a file on a dead NFS server would block us. */
		if (statx(dirfd(dir), path, AT_STATX_DONT_SYNC, STATX_TYPE, &node)) {
			/* Another user's FUSE file refuses even root, but its link can be read. */
			if (readlinkat(dirfd(dir), path, &byte, 1) < 0 && is_denied())
				count = -1;
		} else if (S_ISCHR(node.stx_mode)) {
			struct descriptor found = { .dev = device_of(src, &node), .pid = pid };

			if (found.dev || (node.stx_rdev_major == DRM_MAJOR && lacks_driver(&node)))
				add_descriptor(walk, found, task, fd);
		}
	}
	closedir(dir);
	return count;
}

/* Once the main thread has ended, only the other threads show the descriptors. */
static void walk_process(struct proc_walk *walk, const struct source *src, pid_t pid)
{
	char task[DIR_SIZE];
	DIR *threads;
	int count, tid;

	snprintf(task, sizeof(task), "/proc/%d", pid);
	count = walk_task(walk, src, pid, task);
	if (count <= 0 && main_thread_ended(pid)) {
		snprintf(task, sizeof(task), "/proc/%d/task", pid);
		threads = opendir(task);
		count = 0;
		while (threads && !count && (tid = next_number(threads)) >= 0) {
			snprintf(task, sizeof(task), "/proc/%d/task/%d", pid, tid);
			count = tid == pid ? 0 : walk_task(walk, src, pid, task);
		}
		if (threads)
			closedir(threads);
	}
	if (count < 0)
		walk->gaps |= PROC_DENIED;
}

int proc_walk(struct proc_walk *walk, const struct source *src)
{
	DIR *dir = access("/proc/self", F_OK) ? NULL : opendir("/proc");
	struct stat namespace;
	pid_t pid;

	if (!dir)
		return fail("cannot read /proc: %s; mount it", strerror(errno));
	*walk = (struct proc_walk){ .started_ns = now_ns() };
	if (!stat("/proc/self/ns/pid", &namespace) && namespace.st_ino != INIT_PID_NAMESPACE)
		walk->gaps |= PROC_NAMESPACE;
	/* With hidepid, the processes that would refuse us are not even listed. */
	if (access("/proc/1", F_OK))
		walk->gaps |= PROC_DENIED;

	readings_begin();
	while ((pid = next_number(dir)) >= 0)
		walk_process(walk, src, pid);
	closedir(dir);
	return 0;
}
