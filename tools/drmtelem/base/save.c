// SPDX-License-Identifier: MIT
/*
 * The folder may belong to another user, who can change what a name in it means at any
 * time. So each name is looked up once, and all that follows works on descriptors.
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/save.h"
#include "base/write.h"

#define LINKS_LIMIT 40

/* Where a path leads: to @name in the folder @dir. Both descriptors are O_PATH. */
struct target {
	int dir, fd;		/* @fd is -1, and @file zeroed, if there is no such file yet */
	struct buf name;
	struct stat file;
	bool is_stream;		/* a device, a FIFO or /dev/fd/N: added to, never replaced */
};

static int fail_with(int err)
{
	return fail("%s%s", strerror(err), write_remedy(err));
}

/* Fill in @fd and @file for @name. Returns 0, or -1 with errno set. */
static int look_up(struct target *to, int flags)
{
	close(to->fd);
	to->file = (struct stat){};
	to->fd = openat(to->dir, buf_str(&to->name), O_PATH | O_CLOEXEC | flags);
	return to->fd < 0 ? -1 : fstat(to->fd, &to->file);
}

/* Refuse a symbolic link, a FIFO or a device that another user may have put there. */
static int check_owner(const struct target *to)
{
	mode_t mode = to->file.st_mode;
	const char *kind = S_ISLNK(mode) ? "symbolic link" : S_ISFIFO(mode) ? "FIFO" : "device";
	struct stat owned = to->file, root = {};

	/* A terminal belongs to its user, but the folder that it is in is root's. */
	if (S_ISCHR(mode) && owned.st_uid)
		fstatat(to->dir, "", &owned, AT_EMPTY_PATH);
	/* In a user namespace, root's files may show another uid. */
	stat("/", &root);
	if (owned.st_uid && owned.st_uid != root.st_uid && owned.st_uid != geteuid())
		return fail("the %s '%s' belongs to another user (uid %u)", kind, to->name.data,
			    owned.st_uid);
	if (to->file.st_nlink > 1)
		return fail("the %s '%s' has a hard link, which another user may have made", kind,
			    to->name.data);
	return 0;
}

/* Walk @path as the kernel would, but check each symbolic link. @path is PATH_MAX long. */
static int walk(struct target *to, char *path)
{
	for (int links = 0;;) {
		size_t len = strcspn(path, "/") ?: *path == '/';
		const char *rest = path + len;
		char link[PATH_MAX];
		struct statfs fs;
		ssize_t n;

		to->name.len = 0;
		buf_add(&to->name, len ? path : ".", len ?: 1);
		if (look_up(to, O_NOFOLLOW))
			return errno == ENOENT && !*rest ? 0 : fail_with(errno);
		if (S_ISLNK(to->file.st_mode) && check_owner(to))
			return -1;
		/* Only the kernel can follow a link such as /proc/self/fd/1. */
		to->is_stream = S_ISLNK(to->file.st_mode) && !fstatfs(to->fd, &fs) &&
				fs.f_type == PROC_SUPER_MAGIC;
		if (to->is_stream && look_up(to, 0))
			return fail_with(errno);

		if (S_ISLNK(to->file.st_mode)) {
			n = readlinkat(to->fd, "", link, sizeof(link));
			if (n < 0 || ++links > LINKS_LIMIT)
				return fail_with(n < 0 ? errno : ELOOP);
			if (n + strlen(rest) >= PATH_MAX)
				return fail_with(ENAMETOOLONG);
			memmove(path + n, rest, strlen(rest) + 1);
			memcpy(path, link, n);
		} else if (*rest) {
			close(to->dir);
			*to = (struct target){ .dir = to->fd, .fd = -1, .name = to->name };
			rest += strspn(rest, "/");
			memmove(path, rest, strlen(rest) + 1);
		} else {
			return 0;
		}
	}
}

/* Returns 0 or fail(). Either way, end with finish(). */
static int find(struct target *to, const char *path)
{
	char copy[PATH_MAX];

	*to = (struct target){ .dir = AT_FDCWD, .fd = -1 };
	if (snprintf(copy, sizeof(copy), "%s", path) >= PATH_MAX)
		return fail_with(ENAMETOOLONG);
	if (walk(to, copy))
		return -1;
	if (S_ISDIR(to->file.st_mode))
		return fail_with(EISDIR);
	if (to->fd < 0 || to->is_stream || S_ISREG(to->file.st_mode))
		return 0;
	to->is_stream = true;
	return check_owner(to);
}

/* Free @to and return @result. If that is negative, put @path before failure(). */
static int finish(struct target *to, const char *path, int result)
{
	close(to->fd);
	close(to->dir);
	buf_free(&to->name);
	return result < 0 ? fail("cannot write %s: %s", path, failure()) : result;
}

/* Open the very file that was checked, whatever has its name by now. */
static int reopen(const struct target *to, int flags)
{
	char path[32];

	snprintf(path, sizeof(path), "/proc/self/fd/%d", to->fd);
	return open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC | flags);
}

/* Only root can give a file away, and only to a user that its namespace has. Keep what we can. */
static int copy_owner_and_mode(int fd, const struct stat *old)
{
	if (fchown(fd, old->st_uid, old->st_gid) && fchown(fd, -1, old->st_gid) && errno != EPERM &&
	    errno != EINVAL)
		return -1;
	return fchmod(fd, old->st_mode & 0777);
}

/* Put a new file that holds @text in the target's place. Returns it, or -1 with errno set. */
static int replace(const struct target *to, struct buf *text)
{
	bool empty = !text->len;
	char temp[64];
	int fd, err;

	/* A collector of *.prom ignores this name. */
	snprintf(temp, sizeof(temp), ".drmtelem-%d-%llx", getpid(), (unsigned long long)now_ns());
	fd = openat(to->dir, temp, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
		    to->fd < 0 ? 0666 : 0600);
	if (fd < 0)
		return -1;
	if (!buf_write(text, fd) && (to->fd < 0 || !copy_owner_and_mode(fd, &to->file)) &&
	    (empty || !fsync(fd)) && !renameat(to->dir, temp, to->dir, to->name.data))
		return fd;
	err = errno;
	unlinkat(to->dir, temp, 0);
	close(fd);
	errno = err;
	return -1;
}

int save_text(struct buf *text, const char *path)
{
	struct target to;
	int fd, result;

	if (find(&to, path))
		return finish(&to, path, -1);
	fd = to.is_stream ? reopen(&to, O_APPEND) : replace(&to, text);
	result = fd < 0 || (to.is_stream && buf_write(text, fd)) ? fail_with(errno) : 0;
	if (fd >= 0 && close(fd) && !result)
		result = fail_with(errno);
	return finish(&to, path, result);
}

static int check_writable(const struct target *to)
{
	return to->fd >= 0 && faccessat(to->dir, to->name.data, W_OK, 0) ? fail_with(errno) : 0;
}

int save_open(const char *path)
{
	struct target to;
	int fd;

	if (find(&to, path) || check_writable(&to))
		return finish(&to, path, -1);
	/* Only root could give a new file to the same owner, so others write in place. */
	if (!to.is_stream && to.file.st_nlink == 1 && geteuid() && to.file.st_uid != geteuid()) {
		fd = reopen(&to, O_TRUNC);
		return finish(&to, path, fd < 0 ? fail_with(errno) : fd);
	}
	/* Truncating the old file would write through a hard link. */
	fd = to.is_stream ? reopen(&to, O_APPEND) : replace(&to, &(struct buf){});
	/* But we may not be allowed to write the folder, or the file may be a mount point. */
	if (fd < 0 && (errno == EACCES || errno == EBUSY) && to.file.st_nlink == 1)
		fd = reopen(&to, O_TRUNC);
	return finish(&to, path, fd < 0 ? fail_with(errno) : fd);
}

int save_check(const char *path)
{
	struct target to;

	if (find(&to, path) || check_writable(&to))
		return finish(&to, path, -1);
	if (!to.is_stream && faccessat(to.dir, ".", W_OK, 0))
		return finish(&to, path, fail_with(errno));
	return finish(&to, path, 0);
}

bool save_overwrites(const char *output, const char *input)
{
	struct stat in, out;

	if (!strcmp(output, "-") || stat(output, &out) ||
	    (!strcmp(input, "-") ? fstat(STDIN_FILENO, &in) : stat(input, &in)))
		return false;
	return S_ISREG(in.st_mode) && in.st_dev == out.st_dev && in.st_ino == out.st_ino;
}
