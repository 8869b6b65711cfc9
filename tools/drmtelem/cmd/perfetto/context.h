/* SPDX-License-Identifier: MIT */
/* The cpu, client and mark lines of a recording as tracks. */
#ifndef PERFETTO_CONTEXT_H
#define PERFETTO_CONTEXT_H

#include "base/buf.h"
#include "model/event.h"

struct context_tracks *context_tracks_new(struct buf *out);

/* Give it every event, in order. */
void context_tracks_add(struct context_tracks *tracks, const struct event *event);

/* End every track where its last line ends, and free @tracks. */
void context_tracks_finish(struct context_tracks *tracks);

#endif
