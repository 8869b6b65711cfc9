/* SPDX-License-Identifier: MIT */
/* Adding Perfetto's packets to a buffer. Times are the kernel's CLOCK_MONOTONIC. */
#ifndef PACKET_H
#define PACKET_H

#include "base/buf.h"

/* What the other clocks read at @monotonic_ns; either may be UNKNOWN. A trace starts with this. */
void packet_clocks(struct buf *out, uint64_t monotonic_ns, uint64_t boot_ns, uint64_t wall_ns);

/* A heading, a track of named events, or a counter. Its strings are valid UTF-8. */
struct track_descriptor {
	uint64_t uuid, parent;		/* @parent is 0 at the top */
	const char *name, *description;	/* @description may be NULL */
	int rank;			/* the lowest comes first within @parent */
	bool counter;
	const char *unit;		/* a counter's, or NULL */
	bool shares_axis;		/* with the counters of that unit within @parent */
};

void packet_track(struct buf *out, const struct track_descriptor *descriptor);

/* The track has @value from @at_ns on. */
void packet_value(struct buf *out, uint64_t uuid, uint64_t at_ns, double value);

/* A named moment, and the two ends of a named slice of time. */
void packet_instant(struct buf *out, uint64_t uuid, uint64_t at_ns, const char *name);
void packet_begin(struct buf *out, uint64_t uuid, uint64_t at_ns, const char *name);
void packet_end(struct buf *out, uint64_t uuid, uint64_t at_ns);

/* A value for Perfetto's own track of a GPU's frequency, which needs no descriptor. */
void packet_gpu_frequency(struct buf *out, uint32_t gpu_id, uint64_t at_ns, uint32_t khz);

/* The size of the packet that starts at @data, which one of these functions added. */
size_t packet_size(const char *data);

#endif
