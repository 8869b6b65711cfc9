/* SPDX-License-Identifier: MIT */
/*
 * Entries in the order of their times, which can be found again by time. They are kept in
 * blocks. The first few megabytes of blocks stay in memory; the rest go to a temporary file.
 */
#ifndef TRACK_H
#define TRACK_H

#include <sys/types.h>

#include "base/buf.h"

/* What all tracks of a recording share. Starts as { .fd = -1 }. */
struct spool {
	int fd;
	off_t file_size;
	size_t memory_size;
	bool failed;		/* fail() was called, and entries are missing */
};

/* Zero it and set @spool. */
struct track {
	struct spool *spool;
	struct block *blocks;	/* the full ones */
	size_t n_blocks;
	struct buf open;	/* the block that follows them */
	int64_t last_ns;
	struct buf cache;	/* the block at @cached in the file, unless it is empty */
	off_t cached;
};

struct cursor {
	struct track *track;
	size_t block, offset;
};

/* A time before the last entry's counts as that time. */
void track_add(struct track *track, int64_t ns, const void *data, size_t size);

/*
 * These return an entry's data or NULL: the first entry after @ns, the entry after that, and
 * the last at or before @ns. The data is valid until the next call for the same track.
 */
const void *track_after(struct track *track, int64_t ns, struct cursor *cursor);
const void *track_next(struct cursor *cursor);
const void *track_until(struct track *track, int64_t ns);

void track_free(struct track *track);
void spool_close(struct spool *spool);

#endif
