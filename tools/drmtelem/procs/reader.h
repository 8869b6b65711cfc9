/* SPDX-License-Identifier: MIT */
/*
 * Reads that may block for ever, such as that of a hung GPU's fdinfo. Child processes,
 * the readers, do them. Reads are done in rounds: begin, add each one, then run.
 */
#ifndef READER_H
#define READER_H

#include "base/child.h"
#include "procs/batch.h"

struct reading {
	bool blocked;			/* there is no result yet */
	uint64_t done_ns;		/* when @text was read; 0 if it was not */
	struct buf text;
	uint64_t keep_until_ns;		/* set it, and rounds until then reuse this result */

	/* Private. */
	struct reading *next, *next_stalled;
	read_fn *read;
	char path[READING_PATH_SIZE];
	const void *group;
	struct child reader;		/* while the read is stalled */
	uint64_t asked_ns;
	bool wanted;			/* in this round */
};

/* Free the last round's readings. One that still blocks or is kept stays if it is added again. */
void readings_begin(void);

/* Each @group has its own limit of blocked readers, so that it cannot starve the others. */
struct reading *readings_add(read_fn *read, const char *path, const void *group);

/* Returns 0 when the round is over, 1 if @deadline came first and it must run again, or fail(). */
int readings_run(uint64_t deadline);

/* The CPU time that all readers have used so far. */
uint64_t readers_cpu_ns(void);

#endif
