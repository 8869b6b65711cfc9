// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "cmd/option.h"
#include "cmd/wait/candidate.h"
#include "cmd/wait/choice.h"
#include "cmd/wait/claim.h"
#include "cmd/wait/loop.h"
#include "cmd/wait/unmet.h"

static void take_event(const struct wait *wait, struct absences *absences,
		       const struct event *event)
{
	struct candidate *c = event->device->priv;

	if (event->type == EVENT_SAMPLE) {
		candidate_judge(wait, event->device, event->sample, false);
	} else if (event->type == EVENT_ADDED) {
		candidate_enter(wait, event->device);
		/* If the family's module is reloaded, the device leaves it but not sysfs. */
		for (size_t t = 0; t < options.selector.count; t++)
			absences->at[t].inode = 0;
		/* Without -d, keep waiting: a suitable device may still be plugged in. */
		if (options.selector.count)
			insist_on_able(wait);
	} else {
		/* The device was unplugged or windows were lost, so --for starts again. */
		c->met_at = NEVER;
	}
	if (event->type != EVENT_SAMPLE)
		warn_of_sizes(wait);
}

/* Claim all or none, so that two waiters with --all cannot each hold what the other needs. */
static bool claim_all(const struct wait *wait, const struct device_list *chosen)
{
	size_t taken = 0;

	while (taken < chosen->count && candidate_claim(wait, chosen->at[taken]))
		taken++;
	if (taken == chosen->count)
		return true;
	while (taken--)
		claim_drop(((struct candidate *)chosen->at[taken]->priv)->claim);
	return false;
}

/* Returns 0 if the wait is over, or else the time at which to call it again. */
static uint64_t review(const struct wait *wait, bool giving_up, struct device_list *chosen)
{
	uint64_t next = NEVER, choose_at;
	struct device *dev;

	for (size_t i = 0; (dev = source_device(wait->src, i)); i++)
		if (candidate_is_able(dev))
			next = min_u64(next, candidate_refresh(wait, dev));
	/* A failed claim rules that device out, and the next best is tried at once. */
	while (!(choose_at = choose(wait, giving_up, chosen))) {
		if (!wait->command || claim_all(wait, chosen))
			return 0;
		/* It may also have brought a query forward, so do not sleep after this round. */
		next = now_ns();
	}
	return min_u64(next, choose_at);
}

static bool follow(const struct wait *wait, struct absences *absences, uint64_t give_up,
		   struct device_list *chosen)
{
	for (;;) {
		bool giving_up = now_ns() >= give_up;
		uint64_t next = review(wait, giving_up, chosen);
		enum source_status status;
		struct event event;

		if (!next)
			return true;
		if (giving_up) {
			look_for_unlisted(wait, absences, true);
			return false;
		}
		if (!source_complete(wait->src))
			next = min_u64(next, absences->look_at);
		status = source_next(wait->src, min_u64(next, give_up), &event);
		/* For --for or a command, read all queued samples: one may break the conditions. */
		while (status == SOURCE_EVENT) {
			take_event(wait, absences, &event);
			if (!(wait->for_ns || wait->command) || now_ns() >= give_up)
				break;
			status = source_next(wait->src, 0, &event);
		}
		if (status == SOURCE_ERROR)
			die_failed();
		/* Wait for an empty socket, which cannot hold the event of a new device. */
		if (status == SOURCE_TIMEOUT && now_ns() >= absences->look_at &&
		    !source_complete(wait->src))
			look_for_unlisted(wait, absences, false);
	}
}

bool wait_loop(const struct wait *wait, struct device_list *chosen)
{
	uint64_t give_up = wait->timeout_ns == NEVER ? NEVER : now_ns() + wait->timeout_ns;
	struct absences absences = { .at = xzalloc(options.selector.count * sizeof(*absences.at)) };
	struct device *dev;
	bool met;

	for (size_t i = 0; (dev = source_device(wait->src, i)); i++)
		candidate_enter(wait, dev);
	insist_on_able(wait);
	warn_of_sizes(wait);
	met = follow(wait, &absences, give_up, chosen);
	free(absences.at);
	return met;
}
