/* SPDX-License-Identifier: MIT */
/* Adding Perfetto's packets to a buffer. Times are the kernel's CLOCK_MONOTONIC. */
#ifndef PACKET_H
#define PACKET_H

#include "base/buf.h"

/* What the other clocks read at @monotonic_ns; either may be UNKNOWN. A trace starts with this. */
void packet_clocks(struct buf *out, uint64_t monotonic_ns, uint64_t boot_ns, uint64_t wall_ns);

void packet_track(struct buf *out, uint64_t uuid, const char *name);

/* The track has @value from @at_ns on. */
void packet_value(struct buf *out, uint64_t uuid, uint64_t at_ns, double value);

/* The size of the packet that starts at @data, which one of these functions added. */
size_t packet_size(const char *data);

#endif
