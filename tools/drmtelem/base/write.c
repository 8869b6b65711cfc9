// SPDX-License-Identifier: MIT
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/stop.h"
#include "base/write.h"

int buf_write(struct buf *buf, int fd)
{
	size_t len = buf->len, done = 0;

	buf->len = 0;
	while (done < len) {
		struct pollfd writable = { .fd = fd, .events = POLLOUT };
		ssize_t n = write(fd, buf->data + done, len - done);

		/* Whoever shares the descriptor may have made it non-blocking. */
		if (n < 0 && errno == EAGAIN && poll(&writable, 1, -1) > 0)
			continue;
		if (n >= 0)
			done += n;
		else if (errno != EINTR ||
			 (stop_requested() && (!done || buf->data[done - 1] == '\n')))
			return -1;
	}
	return 0;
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
