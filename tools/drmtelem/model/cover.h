/* SPDX-License-Identifier: MIT */
/*
 * The whole windows that cover a stretch of time, such as a command's life. Only a sleep is cut,
 * at both ends. The events have the forms that drmtelem-json(5) gives for a recording.
 *
 *	cover_begin(), cover_take() as often as needed, cover_end(), cover_free()
 */
#ifndef COVER_H
#define COVER_H

#include "model/source.h"

/* Set the first three members, and zero the rest. */
struct cover {
	struct source *src;		/* of LIVE_WINDOWS */
	int (*take)(void *arg, const struct event *event);	/* returns 0 or fail() */
	void *arg;

	bool interrupted;		/* a signal asked the program to end; callers may set it */
	struct track *tracks;		/* in the order of source_device() */
	size_t count;
	bool ending;
	struct drmtelem_sample sample;
};

/* These return 0, or -1 if the source or @take failed. */

/*
 * Start now. Each device's @answer is then the sample that its first window will follow. This
 * passes on no event, and may wait a few periods for a device that has had unseen work.
 */
int cover_begin(struct cover *cover);

/* Pass on events until @deadline, or until a signal comes. */
int cover_take(struct cover *cover, uint64_t deadline);

/* Pass on all events that are queued. This withdraws any request to stop; see @interrupted. */
int cover_take_queued(struct cover *cover);

/* End now, and wait for the windows that are still open: once @interrupted, a second at most. */
int cover_end(struct cover *cover);

/* After cover_end(): whether @dev's last window is missing because a signal ended the wait. */
bool cover_cut_short(struct cover *cover, const struct device *dev);

void cover_free(struct cover *cover);

#endif
