/* SPDX-License-Identifier: MIT */
/* How close each device is to meeting the conditions. A device's @priv is its candidate. */
#ifndef CANDIDATE_H
#define CANDIDATE_H

#include "cmd/wait/wait.h"

struct candidate {
	struct dt_meter meter;
	struct facts facts;
	bool able;		/* it has reported all that the conditions need */
	bool warned;		/* by warn_of_sizes() */
	bool claimed;		/* by another process; always false unless that matters */
	int claim;		/* the descriptor of our own claim, after candidate_claim() */
	uint64_t met_at;	/* when they will have held for long enough, or NEVER */
	uint64_t ask_at;	/* when to query it, as it sends nothing while asleep */
	uint64_t probe_at;	/* when to look for a claim on it again, or NEVER */
};

/* Start afresh with a device that is there at the start, or has just been plugged in. */
void candidate_enter(const struct wait *wait, struct device *dev);
void candidate_free(void *priv);

/* Returns 0 if @dev has all that the wait needs, or else fail() with what it lacks. */
int candidate_check(const struct wait *wait, const struct device *dev,
		    const struct drmtelem_sample *sample);
bool candidate_is_able(const struct device *dev);

/* Whether the conditions hold on @c, if @facts are true of it. */
bool candidate_holds(const struct wait *wait, const struct candidate *c, const struct facts *facts);

/* Take in a new sample, which is the answer to a query or else a notification. */
void candidate_judge(const struct wait *wait, struct device *dev,
		     const struct drmtelem_sample *sample, bool queried);

/* Query @dev and look for a claim, if either is due. Returns when the next is due. */
uint64_t candidate_refresh(const struct wait *wait, struct device *dev);

/* Claim @dev. Returns false if another process was first, or the conditions no longer hold. */
bool candidate_claim(const struct wait *wait, struct device *dev);

#endif
