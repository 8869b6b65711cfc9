/* SPDX-License-Identifier: MIT */
/* What a command sees of a device, live or recorded. An absent number is UNKNOWN. */
#ifndef SAMPLE_H
#define SAMPLE_H

#include "base/util.h"

#define NAME_SIZE		32
#define DEFAULT_PERIOD_NS	(50 * NS_PER_MS)

/*
 * Lives as long as its source. A device that is unplugged and comes back with
 * the same bus id and driver is the same struct, though its name may be new.
 */
struct device {
	char *name;			/* "card0" */
	char *bus_id, *driver;		/* any bytes, or NULL */
	uint64_t primary_minor, render_minor, accel_minor;
	uint64_t period_ns, freq_min_hz, freq_max_hz;
	bool present;
	void *priv;			/* the command's; starts as NULL */
	void *link;			/* the source's */
};

struct engine {
	char name[NAME_SIZE];
	double load_percent;
	uint64_t capacity, window_busy_ns, busy_ns;
};

struct region {
	char name[NAME_SIZE];
	uint64_t used_bytes, total_bytes;
};

/* Starts zeroed, and ends with sample_free(). */
struct sample {
	uint64_t seq;
	uint64_t time_ns;		/* the window's end on the wall clock */
	uint64_t timestamp_ns;		/* and on the kernel's monotonic clock; always known */
	uint64_t window_ns;		/* always known */
	bool suspended;
	double load_percent;		/* device-wide, else the busiest engine's, else NaN */
	uint64_t window_busy_ns, window_idle_ns, busy_ns, busy_cycles;
	uint64_t freq_hz, freq_limit_hz;
	const char *busy_source;	/* from drmtelem_busy_source_name(), or NULL */
	uint64_t suspended_ns;		/* total time asleep */
	uint64_t window_suspended_ns;	/* known only from sample_span() */
	uint64_t unseen_ns;		/* total time with work that the busy totals lack */
	uint64_t resets;
	struct engine *engines;
	struct region *regions;
	size_t n_engines, n_regions;
	size_t engine_room, region_room;
	uint64_t pid;			/* these two only in a process's share: see clients.h */
	char *name;
};

/* The nominal length of a window, which is never 0 or unknown. */
uint64_t device_period(const struct device *dev);

/* For sources: append a part, of whose @name NAME_SIZE - 1 bytes are kept. */
struct engine *sample_add_engine(struct sample *sample, const char *name);
struct region *sample_add_region(struct sample *sample, const char *name);

/* For sources: clamp the busy times, and work out the loads and the idle time. */
void sample_derive(struct sample *sample);

const struct engine *sample_engine(const struct sample *sample, const char *name);
const struct region *sample_region(const struct sample *sample, const char *name);

/* Whether it has total busy times, which a window with unseen work lacks. */
bool sample_has_totals(const struct sample *sample);

/* Whether the device has a load, though it may be unknown in this window. */
bool sample_reports_load(const struct sample *sample);

/* Whether the load is unknown in the window, and the totals may lack work done before its end. */
bool sample_misses_load(const struct sample *sample);

/* No clock and no work: the device slept through the window, or has no clock and was idle. */
bool sample_is_still(const struct sample *sample);

bool sample_throttled(const struct sample *sample, const struct device *dev);

void sample_copy(struct sample *to, const struct sample *from);
void sample_free(struct sample *sample);

/*
 * Stretch or shrink @sample's window to start where @earlier ended, from the totals.
 * Its load is unknown if there was unseen work between the two.
 */
void sample_span(struct sample *sample, const struct sample *earlier);

/*
 * The time asleep in as much of @sample's window as follows @earlier, or UNKNOWN
 * without totals. It is an estimate only if windows were lost between the two.
 */
uint64_t sample_time_asleep(const struct sample *sample, const struct sample *earlier);

/* Turn @sample's timestamp and totals into those at the start of its window. */
void sample_rewind(struct sample *sample);

/* @now - @then, or UNKNOWN if either is, or if the counter went back. */
uint64_t counter_step(uint64_t now, uint64_t then);

#endif
