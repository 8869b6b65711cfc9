/* SPDX-License-Identifier: MIT */
/* The pipe to which other processes write the names of marks, one to a line. */
#ifndef MARKS_H
#define MARKS_H

#include <sys/types.h>

#include "base/buf.h"

#define MARKS_VARIABLE	"DRMTELEM_MARK"
#define MARKS_PER_S	1000

struct marks {
	char path[48];			/* for writers */
	int fd;				/* to poll */
	uint64_t dropped;		/* marks beyond MARKS_PER_S */

	/* Private. */
	int pipe;
	pid_t holder;			/* a child whose PID is in @path, or 0 */
	int to_holder;			/* a socket; the child ends when it is closed */
	struct buf name;		/* the line so far */
	uint64_t second, count;		/* the present second, and its number of marks */
};

/* Make the pipe, and put its path in the environment. Returns 0 or fail(). */
int marks_open(struct marks *marks);

/* Call @take with each name that has arrived. It does not block, even under a flood. */
void marks_read(struct marks *marks, void (*take)(void *arg, char *name), void *arg);

void marks_close(struct marks *marks);

#endif
