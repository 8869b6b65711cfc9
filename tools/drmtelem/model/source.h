/* SPDX-License-Identifier: MIT */
/*
 * Where a command's samples come from: the kernel or a recording. A source shows
 * only the selected devices. Its errors are in failure().
 *
 *	while (source_next(src, NEVER, &event) == SOURCE_EVENT)
 *		...
 */
#ifndef SOURCE_H
#define SOURCE_H

#include "model/event.h"
#include "model/selector.h"
#include "model/unlisted.h"

enum source_status {
	SOURCE_ERROR = -1,
	SOURCE_END,			/* the recording ended, or a stop was requested */
	SOURCE_EVENT,
	SOURCE_TIMEOUT,			/* the deadline passed, or some other signal came */
};

enum live_mode {
	LIVE_SNAPSHOT,			/* no events: only source_query() */
	LIVE_HOTPLUG,			/* devices that come and go */
	LIVE_WINDOWS,			/* and each window, but none that is stale */
	LIVE_INTERVALS,			/* or a sample that spans each @interval_ns */
};

struct live_options {
	enum live_mode mode;
	uint64_t interval_ns;
	const struct selector *selector;	/* must outlast the source */
	bool may_match_nothing;		/* else a -d without a device is a failure */
};

struct device_list {
	struct device **at;
	size_t count;
};

/* Private to the two kinds of source, whose own structs start with it. */
struct source {
	enum source_status (*next)(struct source *src, uint64_t deadline, struct event *event);
	void (*release)(struct source *src);
	const struct selector *selector;
	struct device_list all, selected;
};

/* Each returns NULL after fail(). A @path of "-" is stdin. */
struct source *source_live(const struct live_options *options);
struct source *source_recording(const char *path, const struct selector *selector);

/* Every device, in the family or not, only for source_device(). Returns NULL after fail(). */
struct source *source_sysfs(const struct selector *selector);

/* @free_priv gets each device's @priv that is not NULL. */
void source_close(struct source *src, void (*free_priv)(void *priv));

/*
 * Wait for an event until @deadline: a time of now_ns(), 0 or NEVER. The devices
 * that a live source starts with get no EVENT_ADDED, and a recorded one need not:
 * a command knows a new device by its NULL @priv.
 */
enum source_status source_next(struct source *src, uint64_t deadline, struct event *event);

/* The devices seen so far, unplugged ones too; NULL past the last. */
struct device *source_device(const struct source *src, size_t index);

/* Orders two struct device by bus id and driver, which stay the same after a replug. */
int device_compare(const void *a, const void *b);

/* Whether a device that is plugged in matches the one -d in @term; and whether each -d has one. */
bool source_has(const struct source *src, const struct selector *term);
bool source_complete(const struct source *src);

/* Prefix failure() with the file's name and the present line's number. Recordings only. */
void source_blame_line(const struct source *src);

/*
 * lines_keep() and lines_rewind(). The devices stay, with their @priv, and a warning about
 * damage is not repeated. Recordings only.
 */
int source_keep(struct source *src);
int source_rewind(struct source *src);

/* The devices that sysfs has and the family lacks, for unlisted_free(). Live sources only. */
struct unlisted *source_unlisted(const struct source *src);

/* What to poll once source_next() has timed out. Live sources only. */
int source_fd(const struct source *src);

/*
 * Put @dev's last window, or its sleep so far, in @dev->answer. Returns 1, 0 if the
 * device is gone, or -1. The second asks every device, and returns 0 or -1. Live sources only.
 */
int source_query(struct source *src, struct device *dev);
int source_query_all(struct source *src);

/* As source_query_all(), but by drmtelem_measure(), for the @wanted devices; NULL is all. */
int source_measure(struct source *src, bool (*wanted)(const struct device *dev));

/*
 * The kernel sends a sleep only when it ends, so a stream of LIVE_WINDOWS that just stopped
 * would lack it. At the end, call this until it returns false. It gives the samples that
 * cover each device's sleep up to now; drmtelem-json(5) describes them.
 */
bool source_close_sleeps(struct source *src, struct event *event);

/* dt_sample_is_stale() and dt_meter_feed(), for a sample that has just come from a live source. */
bool source_is_stale(const struct source *src, const struct device *dev,
		     const struct drmtelem_sample *sample);
bool source_feed(const struct source *src, const struct device *dev, struct dt_meter *meter,
		 const struct drmtelem_sample *sample);

/* The rest is for the two kinds of source. */

/* Add a device, of which nothing else is known yet, to src->all. */
struct device *source_add_device(struct source *src, const char *name, const char *bus_id,
				 const char *driver);

/* Add @dev to src->selected if it matches, and tell whether it does. */
bool source_select(struct source *src, struct device *dev);

void device_rename(struct device *dev, const char *name);

#endif
