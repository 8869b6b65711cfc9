// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/buf.h"
#include "base/temporary.h"

/* Not /tmp, which is often in memory. */
const char *temporary_directory(void)
{
	const char *chosen = getenv("TMPDIR");

	return chosen && *chosen ? chosen : "/var/tmp";
}

int temporary_open(void)
{
	struct buf path = {};
	int fd;

	buf_printf(&path, "%s/drmtelem.XXXXXX", temporary_directory());
	fd = mkostemp(path.data, O_CLOEXEC);
	if (fd >= 0)
		unlink(path.data);
	buf_free(&path);
	return fd;
}
