// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/temporary.h"
#include "base/write.h"
#include "cmd/top/track.h"

#define BLOCK_SIZE	((size_t)16 << 10)
#define MEMORY_LIMIT	((size_t)4 << 20)

struct entry {
	int64_t ns;
	uint64_t size;		/* with this header, and padded to keep the next one aligned */
	char data[];
};

struct block {
	int64_t last_ns;
	size_t size;
	char *data;		/* NULL if it is in the file */
	off_t offset;
};

static void spool_fail(struct spool *spool)
{
	if (!spool->failed)
		fail("a long recording needs a temporary file in %s: %s; set TMPDIR",
		     temporary_directory(), strerror(errno));
	spool->failed = true;
}

static void spool_write(struct spool *spool, const char *data, size_t size)
{
	if (spool->failed)
		return;
	if (spool->fd < 0)
		spool->fd = temporary_open();
	if (spool->fd < 0 || write_whole(spool->fd, data, size))
		spool_fail(spool);
	spool->file_size += (off_t)size;
}

static void close_block(struct track *track)
{
	struct spool *spool = track->spool;
	struct block block = { track->last_ns, track->open.len, NULL, spool->file_size };

	if (spool->memory_size < MEMORY_LIMIT) {
		block.data = memcpy(xzalloc(block.size), track->open.data, block.size);
		spool->memory_size += block.size;
	} else {
		spool_write(spool, track->open.data, block.size);
	}
	track->blocks = xreallocarray(track->blocks, track->n_blocks + 1, sizeof(block));
	track->blocks[track->n_blocks++] = block;
	track->open.len = 0;
}

void track_add(struct track *track, int64_t ns, const void *data, size_t size)
{
	size_t padding = -size % sizeof(int64_t);
	struct entry entry = { ns, sizeof(entry) + size + padding };

	if (track->open.len && ns < track->last_ns)
		entry.ns = track->last_ns;
	/* Closing it only now means that the open block always has the last entry. */
	if (track->open.len >= BLOCK_SIZE)
		close_block(track);
	buf_add(&track->open, (const char *)&entry, sizeof(entry));
	buf_add(&track->open, data, size);
	buf_spaces(&track->open, padding);
	track->last_ns = entry.ns;
}

/* The entry at @offset in a block, or NULL past its end. */
static const struct entry *entry_at(struct track *track, size_t index, size_t offset)
{
	const struct block *block = index < track->n_blocks ? &track->blocks[index] : NULL;
	struct buf *cache = &track->cache;

	if (offset >= (block ? block->size : track->open.len) || track->spool->failed)
		return NULL;
	if (!block || block->data)
		return (const void *)((block ? block->data : track->open.data) + offset);
	if (!cache->len || track->cached != block->offset) {
		cache->len = 0;
		buf_reserve(cache, block->size);
		errno = EIO;
		if (TEMP_FAILURE_RETRY(pread(track->spool->fd, cache->data, block->size,
					     block->offset)) != (ssize_t)block->size) {
			spool_fail(track->spool);
			return NULL;
		}
		cache->len = block->size;
		track->cached = block->offset;
	}
	return (const void *)(cache->data + offset);
}

/* The first block that has an entry after @ns, or else the open one. */
static size_t find_block(const struct track *track, int64_t ns)
{
	size_t low = 0, high = track->n_blocks;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (track->blocks[middle].last_ns > ns)
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}

/* Move @cursor past its block's entries up to @ns. Returns the last of those, or NULL. */
static const void *pass(struct cursor *cursor, int64_t ns)
{
	const struct entry *entry;
	const void *last = NULL;

	while ((entry = entry_at(cursor->track, cursor->block, cursor->offset)) &&
	       entry->ns <= ns) {
		cursor->offset += entry->size;
		last = entry->data;
	}
	return last;
}

const void *track_next(struct cursor *cursor)
{
	const struct entry *entry = entry_at(cursor->track, cursor->block, cursor->offset);

	if (!entry && cursor->block < cursor->track->n_blocks) {
		cursor->offset = 0;
		entry = entry_at(cursor->track, ++cursor->block, 0);
	}
	cursor->offset += entry ? entry->size : 0;
	return entry ? entry->data : NULL;
}

const void *track_after(struct track *track, int64_t ns, struct cursor *cursor)
{
	*cursor = (struct cursor){ track, find_block(track, ns), 0 };
	pass(cursor, ns);
	return track_next(cursor);
}

const void *track_until(struct track *track, int64_t ns)
{
	struct cursor cursor = { track, find_block(track, ns), 0 };
	const void *last = pass(&cursor, ns);

	if (last || !cursor.block)
		return last;
	cursor.block--;
	return pass(&cursor, ns);
}

void track_free(struct track *track)
{
	for (size_t i = 0; i < track->n_blocks; i++)
		free(track->blocks[i].data);
	free(track->blocks);
	buf_free(&track->open);
	buf_free(&track->cache);
}

void spool_close(struct spool *spool)
{
	if (spool->fd >= 0)
		close(spool->fd);
}
