/* SPDX-License-Identifier: MIT */
/* The "client" lines: when to scan /proc, and which clients to write. */
#ifndef BUSIEST_H
#define BUSIEST_H

#include "cmd/record/beat.h"
#include "cmd/record/file.h"
#include "procs/clients.h"

/* Starts zeroed, and ends with clients_free(). */
struct busiest {
	struct clients clients;
	bool off;			/* by an option, or after a failure */
	bool worked;			/* some device may have worked since the last scan */
	struct beat beat;		/* of the scans */
	uint64_t next_ns;		/* the earliest time for the next step */
};

/* Give it each sample. */
void busiest_note(struct busiest *busiest, const struct drmtelem_sample *sample);

/* When busiest_step() is due. Both times may be NEVER. */
struct beat busiest_next(const struct busiest *busiest);

/* Do a short part of a scan. Returns whether it is complete, so that busiest_write() is due. */
bool busiest_step(struct busiest *busiest, const struct source *src);
void busiest_write(struct busiest *busiest, const struct source *src, struct file *file);

#endif
