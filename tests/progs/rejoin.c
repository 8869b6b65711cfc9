// SPDX-License-Identifier: GPL-2.0-only
/* rejoin TIMES: join and leave the multicast group "sample", TIMES times in a row. */

#include <stdlib.h>

#include "wire.h"

int main(int argc, char **argv)
{
	struct wire_ids ids;
	int fd;

	if (argc != 2)
		errx(2, "usage: rejoin TIMES");

	ids = wire_resolve();
	fd = wire_open(0);
	for (unsigned long left = strtoul(argv[1], NULL, 10); left; left--) {
		wire_option(fd, SOL_NETLINK, NETLINK_ADD_MEMBERSHIP, ids.sample);
		wire_option(fd, SOL_NETLINK, NETLINK_DROP_MEMBERSHIP, ids.sample);
	}

	return 0;
}
