/* SPDX-License-Identifier: MIT */
/* A recording's CPU, client and mark lines, kept so that any moment's can be found. */
#ifndef CONTEXT_H
#define CONTEXT_H

#include "cmd/top/scene.h"
#include "cmd/top/track.h"

struct contexts *contexts_new(struct spool *spool);
void contexts_free(struct contexts *contexts);

/* Give it each event that has a context, in order. */
void contexts_add(struct contexts *contexts, const struct event *event);

/* Add to @scene the clients and the last mark at @at_ns, and the CPU load before it. */
void contexts_show(struct contexts *contexts, struct scene *scene, int64_t at_ns,
		   int64_t interval_ns);

/* Move @ns to the nearest later mark, or earlier one. Returns false if there is none. */
bool contexts_find_mark(struct contexts *contexts, int64_t *ns, bool later);

#endif
