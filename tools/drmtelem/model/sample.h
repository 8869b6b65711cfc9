/* SPDX-License-Identifier: MIT */
/* What a command sees of a device, live or recorded. The sample itself is the library's. */
#ifndef SAMPLE_H
#define SAMPLE_H

#include "base/util.h"
#include "lib/meter.h"

/*
 * Lives as long as its source. A device that is unplugged and comes back with
 * the same bus id and driver is the same struct, though its name may be new.
 */
struct device {
	char *name;			/* "card0" */
	char *bus_id, *driver;		/* any bytes, or NULL */
	uint64_t primary_minor, render_minor, accel_minor;
	uint64_t period_ns, freq_min_hz, freq_max_hz;
	double temperature_celsius, power_watts;	/* from sensors/, or as last recorded */
	char *model;			/* the product's name, once sensors/ has found it */
	void *sensors;			/* for the use of sensors/: a single allocation */
	bool present;
	bool answered;			/* the last source_query() filled in @answer */
	struct drmtelem_sample answer;
	void *priv;			/* for the command's own use; starts as NULL */
	void *link;			/* for the source's own use */
};

/* The nominal length of a window, which is never 0 or unknown. */
uint64_t device_period(const struct device *dev);

/* @dev->priv, which is allocated with @size zeroed bytes on first use. */
void *device_priv(struct device *dev, size_t size);

/* As the library's functions, but these die when memory runs out. */
struct dt_part *parts_add(struct dt_parts *parts, const char *name);
void sample_copy(struct drmtelem_sample *to, const struct drmtelem_sample *from);

/* Add a copy of each of @from's parts to @to. */
void parts_append(struct dt_parts *to, const struct dt_parts *from);

/* Find the part, or add it if there are fewer than @limit. Otherwise returns NULL. */
struct dt_part *parts_need(struct dt_parts *parts, const char *name, size_t limit);

/* Set @sample->slept, given the time asleep in its window or UNKNOWN. */
void sample_set_slept(struct drmtelem_sample *sample, uint64_t asleep_ns);

/* The answer to a query during a sleep. Intervals and closing sleeps have window_suspended_ns. */
bool sample_is_sleep_so_far(const struct drmtelem_sample *sample);

/*
 * If the kernel merged the sleep after @earlier and the window after the resume into @sample,
 * the length of that sleep. Otherwise 0.
 */
uint64_t sample_merged_sleep(const struct drmtelem_sample *sample,
			     const struct drmtelem_sample *earlier);

bool sample_throttled(const struct drmtelem_sample *sample, const struct device *dev);

/*
 * The time asleep in the part of @sample's window that follows @earlier, or UNKNOWN
 * without totals. It is an estimate only if windows were lost between the two.
 */
uint64_t sample_time_asleep(const struct drmtelem_sample *sample,
			    const struct drmtelem_sample *earlier);

/*
 * The time asleep in @window where no totals give it: all of the window, or none. @after_suspend
 * is whether the window before it ended with the device suspended.
 */
uint64_t sample_guess_asleep(const struct drmtelem_sample *window, const struct device *dev,
			     bool after_suspend);

#endif
