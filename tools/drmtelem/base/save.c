// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/save.h"
#include "base/write.h"

/* A device, a pipe or one of our descriptors is added to, never replaced. */
static bool is_stream(const char *path, const struct stat *file)
{
	return !S_ISREG(file->st_mode) || !strncmp(path, "/dev/std", 8) ||
	       !strncmp(path, "/dev/fd/", 8) || !strncmp(path, "/proc/self/fd/", 14);
}

/* Returns 0 or an errno, having closed @fd. */
static int write_and_close(struct buf *text, int fd)
{
	int err;

	if (fd < 0)
		return errno;
	err = buf_write(text, fd) ? errno : 0;
	return close(fd) && !err ? errno : err;
}

static int replace(struct buf *text, const char *path, const struct stat *like)
{
	struct buf temp = {};
	int fd, err;

	/* Beside the target, with an ending that a collector of *.prom passes over. */
	buf_printf(&temp, "%s.XXXXXX", path);
	fd = mkostemp(temp.data, O_CLOEXEC);
	err = write_and_close(text, fd);
	/* Only root can give a file away, and only to a user that its namespace has. */
	if (!err && chown(temp.data, like->st_uid, like->st_gid) && errno != EPERM &&
	    errno != EINVAL)
		err = errno;
	if (!err && (chmod(temp.data, like->st_mode & 0777) || rename(temp.data, path)))
		err = errno;
	if (err && fd >= 0)
		unlink(temp.data);
	buf_free(&temp);
	return err;
}

static int result(const char *path, int err)
{
	return err ? fail("cannot write %s: %s%s", path, strerror(err), write_remedy(err)) : 0;
}

int save_text(struct buf *text, const char *path)
{
	mode_t mask = umask(0);
	struct stat file;
	int err;

	umask(mask);
	if (stat(path, &file)) {
		file = (struct stat){ .st_mode = 0666 & ~mask, .st_uid = -1, .st_gid = -1 };
		err = replace(text, path, &file);
	} else if (is_stream(path, &file)) {
		err = write_and_close(text, open(path, O_WRONLY | O_APPEND | O_CLOEXEC));
	} else {
		char *target = realpath(path, NULL);

		err = target ? replace(text, target, &file) : errno;
		free(target);
	}
	return result(path, err);
}

int save_check(const char *path)
{
	struct stat file;
	char *target;
	int err;

	if (!stat(path, &file)) {
		if (S_ISDIR(file.st_mode))
			return result(path, EISDIR);
		if (access(path, W_OK))
			return result(path, errno);
		if (is_stream(path, &file))
			return 0;
	}
	target = realpath(path, NULL) ?: xstrdup(path);
	err = access(dirname(target), W_OK) ? errno : 0;
	free(target);
	return result(path, err);
}

bool save_overwrites(const char *output, const char *input)
{
	struct stat in, out;

	if (!strcmp(output, "-") || stat(output, &out) ||
	    (!strcmp(input, "-") ? fstat(STDIN_FILENO, &in) : stat(input, &in)))
		return false;
	return S_ISREG(in.st_mode) && in.st_dev == out.st_dev && in.st_ino == out.st_ino;
}
