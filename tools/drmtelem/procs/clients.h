/* SPDX-License-Identifier: MIT */
/* Each process's share of each device, from one walk of /proc to the next. */
#ifndef CLIENTS_H
#define CLIENTS_H

#include "base/buf.h"
#include "model/source.h"

/* All that a process has open on a device. */
struct client {
	struct device *dev;
	uint64_t pid;
	char *name;			/* any bytes, or NULL */
	uint64_t time_ns, window_ns;
	double load_percent;		/* the busiest engine's */
	struct dt_parts engines, regions;
	bool has_stats;
};

enum client_order {
	CLIENTS_BY_LOAD,
	CLIENTS_BY_MEMORY,
};

/* Starts zeroed, and ends with clients_free(). */
struct clients {
	struct client *at;
	size_t count;

	struct open_file *files;
	size_t n_files;
	uint64_t scanned_ns;
	int gaps;
};

/* Loads span the time since the last scan, and are unknown after the first. 0 or fail(). */
int clients_scan(struct clients *clients, const struct source *src);
void clients_sort(struct clients *clients, enum client_order order);
void clients_free(struct clients *clients);

/* Add a line to @notes for each reason why processes may be missing, */
void clients_explain(const struct clients *clients, struct buf *notes);

/* and one if @dev's lack figures. Returns whether it has any clients. */
bool clients_explain_device(const struct clients *clients, const struct device *dev,
			    struct buf *notes);

/* "render 40.0%, copy 2.0%" and "vram 1.5GiB", without what is unused; safe to print. */
void client_engines(struct buf *buf, const struct client *client);
void client_regions(struct buf *buf, const struct client *client);

#endif
