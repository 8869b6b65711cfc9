// SPDX-License-Identifier: MIT
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/stop.h"
#include "base/write.h"

/* Remove the last @len bytes that we wrote, if @fd is a file that still ends with them. */
static void take_back(int fd, off_t len)
{
	int err = errno;
	off_t end = lseek(fd, 0, SEEK_CUR);
	struct stat file;

	if (len && !fstat(fd, &file) && file.st_size == end && !ftruncate(fd, end - len))
		lseek(fd, end - len, SEEK_SET);
	errno = err;
}

/* The output may end before or after @data, and with @is_text after any of its lines. */
static int write_out(int fd, const char *data, size_t len, bool is_text)
{
	size_t done = 0, whole = 0;

	while (done < len) {
		struct pollfd writable = { .fd = fd, .events = POLLOUT };
		ssize_t n = write(fd, data + done, len - done);
		const char *newline;

		/* A process that shares the descriptor may have made it non-blocking. */
		if (n < 0 && errno == EAGAIN && poll(&writable, 1, -1) > 0)
			continue;
		if (n >= 0) {
			newline = is_text ? memrchr(data + done, '\n', n) : NULL;
			whole = newline ? (size_t)(newline + 1 - data) : whole;
			done += n;
		} else if (errno != EINTR || (stop_requested() && done == whole)) {
			take_back(fd, (off_t)(done - whole));
			return -1;
		}
	}
	return 0;
}

int write_whole(int fd, const char *data, size_t len)
{
	return write_out(fd, data, len, false);
}

int buf_write(struct buf *buf, int fd)
{
	size_t len = buf->len;

	buf->len = 0;
	return write_out(fd, buf->data, len, true);
}

const char *write_remedy(int err)
{
	return err == ENOSPC || err == EDQUOT ? "; free some space or write elsewhere" : "";
}

void buf_print(struct buf *buf)
{
	if (!buf_write(buf, STDOUT_FILENO) || errno == EINTR)
		return;
	if (errno == EPIPE)
		exit(EXIT_SUCCESS);
	die("cannot write to standard output: %s%s", strerror(errno), write_remedy(errno));
}
