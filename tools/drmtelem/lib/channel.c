// SPDX-License-Identifier: MIT
/*
 * A netlink socket. libnl makes it, but does not read it: nl_recvmsgs() peeks,
 * allocates for each message, retries after a signal, reports an overrun as a
 * lack of memory and ignores the error at the end of a dump.
 */
#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>

#include <netlink/netlink.h>

#include "internal.h"

/* Twice what the kernel puts in a dump's datagram, and room for 900 engines. */
#define BUFFER_SIZE 65536

int dt_channel_open(struct drmtelem *ctx, struct dt_channel *channel)
{
	int err;

	channel->buffer = malloc(BUFFER_SIZE);
	channel->sock = nl_socket_alloc();
	if (!channel->buffer || !channel->sock) {
		err = -ENOMEM;
	} else {
		/* libnl's own codes lose the cause, such as too many open files. */
		errno = EIO;
		err = nl_connect(channel->sock, NETLINK_GENERIC) ? -errno : 0;
	}
	if (!err)
		return 0;
	dt_channel_close(channel);
	return dt_fail_errno(ctx, err, "open a generic netlink socket");
}

void dt_channel_close(struct dt_channel *channel)
{
	nl_socket_free(channel->sock);
	free(channel->buffer);
	dt_sample_release(&channel->msg.sample);
	*channel = (struct dt_channel){};
}

/* Put the kernel's next message in channel->msg. @flags are those of recv(). */
int dt_channel_next(struct dt_channel *channel, uint16_t family_id, int flags)
{
	while (!channel->cursor.left) {
		struct sockaddr_nl from = {};
		socklen_t from_len = sizeof(from);
		ssize_t len;

		len = recvfrom(nl_socket_get_fd(channel->sock), channel->buffer, BUFFER_SIZE,
			       flags | MSG_TRUNC, (struct sockaddr *)&from, &from_len);
		if (len < 0)
			return -errno;
		/* Port 0 is the kernel's, and no process can send from it. */
		if (from.nl_pid)
			continue;
		if (len > BUFFER_SIZE)
			return -EMSGSIZE;
		channel->cursor.data = channel->buffer;
		channel->cursor.left = len;
	}
	return dt_decode(&channel->cursor, family_id, &channel->msg);
}
