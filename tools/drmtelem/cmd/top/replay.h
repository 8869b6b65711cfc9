/* SPDX-License-Identifier: MIT */
/*
 * Playing a recording. It is read once, in slices between the keys, into tracks. Each scene
 * is made from those, so it depends on the position and not on how that was reached.
 */
#ifndef REPLAY_H
#define REPLAY_H

#include "cmd/top/context.h"
#include "model/range.h"

#define SPEED_LEAST	0.125
#define SPEED_MOST	4096

struct replay {
	double speed;
	bool reading;			/* more may follow replay_length() */
	bool changed;			/* since the last replay_scene() */

	/* Private. */
	const char *path;
	struct source *src;
	struct range range;
	struct spool spool;
	struct contexts *contexts;
	struct buf warnings;
	bool any_sample;
	bool seeking_from;		/* no key has overruled --from, and it is yet to be read */
	int64_t wanted_ns;		/* the position; it may be past what has been read */
	uint64_t stepped_ns;		/* now_ns() of the last step; 0 while it is stopped */
};

/* Reads at least up to the first sample. Returns NULL after fail(). */
struct replay *replay_open(const char *path, const struct selector *selector,
			   const struct range *range);

/* Also prints the warnings about the file, so give the terminal back first. */
void replay_close(struct replay *replay);

/* Read and play what is due, and set @again to when more will be. Returns 0 or fail(). */
int replay_work(struct replay *replay, uint64_t interval_ns, bool paused, uint64_t *again);

/* Replace @scene with the one at the position, with @points points. Returns 0 or fail(). */
int replay_scene(struct replay *replay, struct scene *scene, uint64_t interval_ns, int points);

int64_t replay_position(const struct replay *replay);
int64_t replay_length(const struct replay *replay);

/* A time outside the recording means its start or its end. */
void replay_seek(struct replay *replay, int64_t ns);
void replay_step(struct replay *replay, int intervals, uint64_t interval_ns);

/* Go to the next mark, or the previous one. Returns false if there is none. */
bool replay_seek_mark(struct replay *replay, bool later);

#endif
