// SPDX-License-Identifier: MIT
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/units.h"
#include "procs/proc.h"

#define PATH_SIZE		64
#define READ_SIZE		4096
#define ANCESTORS_LIMIT		64
#define INIT_PID_NAMESPACE	0xeffffffcU	/* its inode: the kernel's PROC_PID_INIT_INO */

struct walk {
	const struct source *src;
	void (*found)(const struct proc_file *file, void *data);
	void *data;
	struct buf text;
	int gaps;
};

/* Replace @text with the file @name of the process. */
static bool read_file(struct buf *text, pid_t pid, const char *name)
{
	char path[2 * PATH_SIZE];
	ssize_t len;
	int fd;

	snprintf(path, sizeof(path), "/proc/%d/%s", pid, name);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return false;
	text->len = 0;
	do {
		buf_reserve(text, READ_SIZE);
		len = read(fd, text->data + text->len, READ_SIZE);
		text->len += len > 0 ? len : 0;
	} while (len > 0);
	close(fd);
	return len == 0;
}

char *proc_name(pid_t pid)
{
	struct buf text = {};
	char *name = NULL;

	if (read_file(&text, pid, "comm") && text.len) {
		text.len--;
		name = xstrdup(buf_str(&text));
	}
	buf_free(&text);
	return name;
}

bool proc_descends_from(pid_t pid, const pid_t *pids, size_t count)
{
	struct buf text = {};
	bool found = false;

	for (int depth = 0; depth < ANCESTORS_LIMIT && pid > 0 && !found; depth++) {
		const char *at = NULL;

		/* "PID (NAME) S PARENT", where NAME may hold brackets too. */
		if (read_file(&text, pid, "stat"))
			at = strrchr(buf_str(&text), ')');
		pid = at && strlen(at) > 4 ? (pid_t)strtol(at + 4, NULL, 10) : 0;
		for (size_t i = 0; i < count; i++)
			found |= pid == pids[i];
	}
	buf_free(&text);
	return found;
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
	uint64_t minor = node->stx_rdev_minor;

	if (node->stx_rdev_major == DRM_MAJOR)
		return minor == dev->primary_minor || minor == dev->render_minor;
	return node->stx_rdev_major == ACCEL_MAJOR && minor == dev->accel_minor;
}

static struct device *device_of(const struct source *src, const struct statx *node)
{
	struct device *dev;

	if (!S_ISCHR(node->stx_mode))
		return NULL;
	for (size_t i = 0; (dev = source_device(src, i)); i++)
		if (dev->present && is_node_of(node, dev))
			break;
	return dev;
}

/* Any other error means that the process or the descriptor has just gone. */
static bool is_denied(struct walk *walk)
{
	if (errno != EACCES && errno != EPERM)
		return false;
	walk->gaps |= PROC_DENIED;
	return true;
}

static void walk_process(struct walk *walk, pid_t pid)
{
	struct proc_file file = { .pid = pid, .fdinfo = &walk->text };
	char path[PATH_SIZE], byte;
	struct statx node;
	DIR *dir;
	int fd;

	snprintf(path, sizeof(path), "/proc/%d/fd", pid);
	dir = opendir(path);
	if (!dir) {
		is_denied(walk);
		return;
	}
	while ((fd = next_number(dir)) >= 0) {
		snprintf(path, sizeof(path), "%d", fd);
		/* From the cache, or a file on a dead NFS server would block us. */
		if (statx(dirfd(dir), path, AT_STATX_DONT_SYNC, STATX_TYPE, &node)) {
			/* Another user's FUSE file refuses even root, but its link can be read. */
			if (readlinkat(dirfd(dir), path, &byte, 1) < 0 && is_denied(walk))
				break;
			continue;
		}
		file.dev = device_of(walk->src, &node);
		if (!file.dev)
			continue;
		snprintf(path, sizeof(path), "fdinfo/%d", fd);
		if (read_file(&walk->text, pid, path))
			walk->found(&file, walk->data);
	}
	closedir(dir);
}

int proc_walk(const struct source *src, void (*found)(const struct proc_file *file, void *data),
	      void *data)
{
	struct walk walk = { .src = src, .found = found, .data = data };
	DIR *dir = access("/proc/self", F_OK) ? NULL : opendir("/proc");
	struct stat namespace;
	pid_t pid;

	if (!dir)
		return fail("cannot read /proc: %s; mount it", strerror(errno));
	if (!stat("/proc/self/ns/pid", &namespace) && namespace.st_ino != INIT_PID_NAMESPACE)
		walk.gaps |= PROC_NAMESPACE;
	/* With hidepid, the processes that would refuse us are not even listed. */
	if (access("/proc/1", F_OK))
		walk.gaps |= PROC_DENIED;

	while ((pid = next_number(dir)) >= 0)
		walk_process(&walk, pid);
	closedir(dir);
	buf_free(&walk.text);
	return walk.gaps;
}
