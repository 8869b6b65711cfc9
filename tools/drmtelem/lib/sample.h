/* SPDX-License-Identifier: MIT */
/*
 * What a sample holds, and the arithmetic on it. Users of the library see the struct
 * only through getters. Our own programs link the library statically and use it directly.
 * A number that is absent is DRMTELEM_UNKNOWN, and an absent load is NaN.
 */
#ifndef DT_SAMPLE_H
#define DT_SAMPLE_H

#include <stdbool.h>

#include <drmtelem.h>

#define DT_NAME_SIZE	32
#define DT_NS_PER_S	UINT64_C(1000000000)

/* An engine or a memory region. The programs use it for a CPU too. */
struct dt_part {
	char name[DT_NAME_SIZE];
	double load_percent;
	uint64_t capacity, window_busy_ns, busy_ns;	/* of an engine */
	uint64_t used_bytes, total_bytes;		/* of a region */
	uint64_t freq_hz;				/* of a CPU */
};

/* Starts zeroed. It never shrinks, so a sample that is reused soon stops allocating. */
struct dt_parts {
	struct dt_part *at;
	size_t count, room;
};

/* Starts zeroed, and ends with dt_sample_release(). */
struct drmtelem_sample {
	/* From the kernel: see enum drmtelem_sample_key. Only numbers may precede @engines. */
	uint64_t seq, timestamp_ns, suspended, window_ns, window_busy_ns, busy_ns, busy_cycles;
	uint64_t freq_hz, freq_limit_hz, busy_source, suspended_ns, unseen_ns, resets;
	struct dt_parts engines, regions;

	/* From dt_sample_derive(). */
	double load_percent;
	uint64_t window_idle_ns;
	uint64_t reports_load;		/* 1 if the device has a load, even if unknown for now */

	uint64_t window_suspended_ns;	/* known only from dt_sample_span() */

	/* Set by the programs. */
	uint64_t time_ns;		/* the window's end on the wall clock */
	bool slept;			/* in the window it did no work, and mostly slept */
};

/* Append a part with unknown numbers and a capacity of 1. Returns NULL if out of memory. */
struct dt_part *dt_parts_add(struct dt_parts *parts, const char *name);
struct dt_part *dt_parts_add_unnamed(struct dt_parts *parts);
struct dt_part *dt_parts_find(const struct dt_parts *parts, const char *name);

/* Returns 0 or -ENOMEM. */
int dt_sample_copy(struct drmtelem_sample *to, const struct drmtelem_sample *from);
void dt_sample_swap(struct drmtelem_sample *a, struct drmtelem_sample *b);
void dt_sample_release(struct drmtelem_sample *sample);

/* @now - @then; unknown if either is, or if the counter went back. */
uint64_t dt_step(uint64_t now, uint64_t then);

/* Limit each engine's busy time to the window, and set its load. Returns the highest load. */
double dt_engines_derive(struct dt_parts *engines, uint64_t window_ns);

/* The same for a whole sample. Its load is the device's own, or else the busiest engine's. */
void dt_sample_derive(struct drmtelem_sample *sample);

/* Whether it has total busy times. A window with unseen work has none. */
bool dt_sample_has_totals(const struct drmtelem_sample *sample);

/* Whether its load is unknown, so that its totals may lack work that was done before its end. */
bool dt_sample_misses_load(const struct drmtelem_sample *sample);

/* No clock and no work: the device slept through the window, or has no clock and was idle. */
bool dt_sample_is_still(const struct drmtelem_sample *sample);

/* Whether the window is a sleep, as far as that shows without an earlier sample. */
bool dt_sample_is_sleep(const struct drmtelem_sample *sample);

/*
 * Make @sample's window start where @earlier's ended, and work it out again from the
 * totals. Its load is unknown if there was unseen work between the two. If it had no
 * clock, as in a sleep, it gets the one that the work in between ran at.
 */
void dt_sample_span(struct drmtelem_sample *sample, const struct drmtelem_sample *earlier);

/* Set @sample's timestamp and totals back to what they were at the start of its window. */
void dt_sample_rewind(struct drmtelem_sample *sample);

#endif
