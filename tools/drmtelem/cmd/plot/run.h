/* SPDX-License-Identifier: MIT */
/* What is kept of one input: a series for each quantity, and the marks. */
#ifndef RUN_H
#define RUN_H

#include "cmd/plot/marks.h"
#include "cmd/plot/series.h"
#include "model/range.h"
#include "model/source.h"

#define RUNS_LIMIT	8		/* there is a colour for each */
#define DEVICES_LIMIT	8
#define PARTS_LIMIT	16		/* engines of a device, and regions */

enum quantity {
	LOAD,
	CLOCK,
	LIMIT,
	ASLEEP,				/* these two are shares of the time, from 0 to 1 */
	THROTTLED,
	ENGINE,				/* these three have a track for each engine or region */
	USED,
	SIZE,
	TEMPERATURE,
	POWER,
	CPU_BUSIEST,
	CPU_MEAN,
	CPU_CLOCK,
};

struct track {
	enum quantity quantity;
	char part[DT_NAME_SIZE];	/* the engine or region, or "" */
	struct series series;
};

/* A device, or the CPUs. */
struct subject {
	const struct device *dev;	/* NULL for the CPUs */
	struct track *tracks;
	size_t count;
	struct drmtelem_sample last;
	uint64_t last_run;		/* the event.run of @last; 0 if no sample continues it */
};

/* Starts zeroed but for @path. */
struct run {
	const char *path;
	struct source *src;
	struct subject devices[DEVICES_LIMIT], cpu;
	size_t n_devices;
	struct marks marks;
	int64_t from_ns, to_ns;		/* the part of the recording's time axis that is drawn */
	int64_t origin_ns;		/* the time that is drawn as 0 */
};

/* Its path, or "stdin". */
const char *run_name(const struct run *run);

/* Read the part of the recording that is in @range. Returns 0 or fail(). */
int run_read(struct run *run, const struct selector *selector, struct range range);

/* Call series_finish() for every track. */
void run_finish(struct run *run, int64_t grain_ns);
void run_free(struct run *run);

/* Returns NULL if @subject is NULL, or has no such values. */
const struct series *subject_series(const struct subject *subject, enum quantity quantity,
				    const char *part);

#endif
