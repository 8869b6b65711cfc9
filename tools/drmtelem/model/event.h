/* SPDX-License-Identifier: MIT */
/* What a source gives a command. Each event is one line of a recording. */
#ifndef MODEL_EVENT_H
#define MODEL_EVENT_H

#include "model/field.h"

enum event_type {
	EVENT_SAMPLE,
	EVENT_ADDED,
	EVENT_REMOVED,
	EVENT_LOST,

	EVENT_CPU,			/* these have a context, and only a recording gives them */
	EVENT_CLIENT,
	EVENT_MARK,
	EVENT_TYPES
};

/* The marks that "record" itself writes. */
#define MARK_START	"start"
#define MARK_END	"end"

/* What "record" writes beside the windows. A member that its type lacks is unknown or empty. */
struct context {
	uint64_t time_ns, timestamp_ns;	/* of its end, as in a sample */
	uint64_t window_ns;		/* 0 for a mark */
	char *name;			/* a mark's, or a client's; any bytes */
	double load_percent;		/* the mean of all CPUs, or a client's busiest engine's */

	double busiest_load_percent;	/* these two are of the one CPU with the highest load */
	uint64_t busiest_freq_hz;
	struct dt_parts cpus;		/* named by their numbers */

	uint64_t pid;
	char *user, *cmdline, *cgroup;	/* any bytes, or NULL */
	struct dt_parts engines, regions;
};

/* What it points to is valid until the next source_next(), except that the device stays. */
struct event {
	enum event_type type;
	struct device *device;		/* NULL for EVENT_CPU and EVENT_MARK */
	const struct drmtelem_sample *sample;	/* EVENT_SAMPLE */
	const struct context *context;
	uint64_t count;			/* EVENT_LOST: windows missed before the next sample */
	uint64_t time_ns;		/* on the wall clock, or UNKNOWN */

	/* Only from a recording: its place on the recording's time axis. See timeline.h. */
	int64_t start_ns, end_ns;
	uint64_t run;			/* from 1; it rises where files were joined with cat */
};

/* The "type" of a line of JSON, and the fields of that line. */
const char *event_type_name(enum event_type type);
const struct field *event_fields(enum event_type type);

#endif
