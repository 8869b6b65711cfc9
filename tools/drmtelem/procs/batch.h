/* SPDX-License-Identifier: MIT */
/*
 * The reads that a reader is given at once, in memory that it shares with the program. So a read
 * costs no switch between processes, and if one blocks, the results before it are still there.
 */
#ifndef BATCH_H
#define BATCH_H

#include <stdatomic.h>

#include "base/buf.h"

#define BATCH_SIZE		32
#define READING_PATH_SIZE	64
#define READING_LIMIT		32768	/* bytes; a longer text is cut */

/* Add the text that @path names to @text. Returns false on failure. */
typedef bool read_fn(struct buf *text, const char *path);

struct batch_item {
	read_fn *read;
	char path[READING_PATH_SIZE];

	/* The result */
	bool succeeded;
	uint64_t ended_ns;
	size_t offset, len;		/* in the batch's @text */
};

struct batch {
	unsigned int count;
	atomic_uint progress;		/* for batch_done() and batch_stop() */
	uint64_t cpu_ns;		/* the reader adds its CPU time after each batch */
	struct batch_item items[BATCH_SIZE];
	char text[BATCH_SIZE * READING_LIMIT];
};

/* The reader's job. @progress must be 0. */
void batch_read(void *shared);

/* The number of items that have their results. */
unsigned int batch_done(struct batch *batch);

/* The same, but the reader goes no further than the item that it is at, whose index this is. */
unsigned int batch_stop(struct batch *batch);

#endif
