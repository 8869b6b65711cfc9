// SPDX-License-Identifier: GPL-2.0-only
/*
 * crowd SUBSCRIBERS WINDOWS: open SUBSCRIBERS sockets, and check that each gets WINDOWS
 * consecutive windows, although one more socket never reads and so overruns. There must be
 * exactly one device.
 */

#include <stdlib.h>
#include <sys/resource.h>

#include "wire.h"

struct subscriber {
	int fd;
	uint64_t seq;
};

int main(int argc, char **argv)
{
	static struct wire_buffer buf;
	unsigned long count, windows, i;
	struct subscriber *crowd;
	struct wire_ids ids;
	struct rlimit files;
	int stalled;

	if (argc != 3)
		errx(2, "usage: crowd SUBSCRIBERS WINDOWS");

	count = strtoul(argv[1], NULL, 10);
	windows = strtoul(argv[2], NULL, 10);
	crowd = calloc(count, sizeof(*crowd));
	files = (struct rlimit) { count + 64, count + 64 };
	if (!crowd || setrlimit(RLIMIT_NOFILE, &files))
		err(1, "set-up");

	ids = wire_resolve();
	stalled = wire_open(ids.sample);
	wire_option(stalled, SOL_SOCKET, SO_RCVBUF, 1);

	/*
	 * Use large buffers: the first sockets have a backlog by the time that the last
	 * one joins.
	 */
	for (i = 0; i < count; i++) {
		crowd[i].fd = wire_open(0);
		wire_option(crowd[i].fd, SOL_SOCKET, SO_RCVBUFFORCE, 16 << 20);
	}
	for (i = 0; i < count; i++)
		wire_option(crowd[i].fd, SOL_NETLINK, NETLINK_ADD_MEMBERSHIP, ids.sample);

	for (i = 0; i < count * windows; i++) {
		struct subscriber *s = &crowd[i % count];
		uint64_t seq;

		if (wire_notification(s->fd, &buf, 0))
			errx(1, "subscriber %lu overran", i % count);

		seq = wire_get(&buf.first, DRM_TELEMETRY_A_SAMPLE_SEQ);
		if (s->seq && seq != s->seq + 1)
			errx(1, "subscriber %lu got window %ju after %ju", i % count,
			     (uintmax_t)seq, (uintmax_t)s->seq);
		s->seq = seq;
	}

	if (wire_notification(stalled, &buf, MSG_DONTWAIT) != -ENOBUFS)
		errx(1, "the stalled subscriber never overran, so nothing was proved");
	free(crowd);

	return 0;
}
