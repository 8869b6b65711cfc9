// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "cmd/option.h"
#include "cmd/wait/candidate.h"
#include "cmd/wait/unmet.h"

/*
 * While a -d matches no device, sysfs is read this often to see whether it names a device
 * without telemetry. A new device is in sysfs a moment before it is in the family, so it
 * counts as having no telemetry only when two readings in a row find it.
 */
#define LOOK_INTERVAL_NS (2 * NS_PER_S)

static bool any_able(const struct wait *wait)
{
	const struct device *dev;

	for (size_t i = 0; (dev = source_device(wait->src, i)); i++)
		if (candidate_is_able(dev))
			return true;
	return false;
}

void insist_on_able(const struct wait *wait)
{
	const struct device *dev, *unable = NULL;
	const struct candidate *c;

	for (size_t i = 0; (dev = source_device(wait->src, i)); i++) {
		c = dev->priv;
		if (dev->present && c->meter.fed && !unable)
			unable = dev;
	}
	if (!unable || any_able(wait) || !source_complete(wait->src))
		return;
	c = unable->priv;
	candidate_check(wait, unable, &c->meter.reading);
	die("no selected device can report this: %s; see 'drmtelem list'", failure());
}

static bool too_small(const struct wait *wait, const struct device *dev)
{
	for (size_t i = 0; i < wait->n_conditions; i++)
		if (condition_check_size(&wait->conditions[i], dev))
			return true;
	return false;
}

void warn_of_sizes(const struct wait *wait)
{
	const struct device *dev;

	for (size_t i = 0; !wait->all && (dev = source_device(wait->src, i)); i++)
		if (candidate_is_able(dev) && !too_small(wait, dev))
			return;
	for (size_t i = 0; (dev = source_device(wait->src, i)); i++) {
		struct candidate *c = dev->priv;

		if (candidate_is_able(dev) && !c->warned && too_small(wait, dev)) {
			warning("%s; waiting anyway", failure());
			c->warned = true;
		}
	}
}

void look_for_unlisted(const struct wait *wait, struct absences *absences, bool giving_up)
{
	struct unlisted *all = source_unlisted(wait->src);
	bool in_vain = false, awaited = false;

	for (size_t t = 0; t < options.selector.count; t++) {
		const struct selector term = { &options.selector.terms[t], 1 };
		bool missing = !source_has(wait->src, &term);
		const struct unlisted *named = missing ? unlisted_find(all, &term) : NULL;
		struct absence *absence = &absences->at[t];

		if (!named || (named->inode != absence->inode && !giving_up)) {
			absence->inode = named ? named->inode : 0;
			awaited |= missing;
			continue;
		}
		unlisted_fail(named);
		if (!absence->reported)
			warning("%s", failure());
		absence->reported = true;
		in_vain = true;
	}
	unlisted_free(all);
	if (in_vain && !giving_up && (wait->all || !(awaited || any_able(wait))))
		exit(EXIT_FAILURE);
	absences->look_at = now_ns() + LOOK_INTERVAL_NS;
}
