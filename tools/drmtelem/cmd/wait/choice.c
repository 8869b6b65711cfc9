// SPDX-License-Identifier: MIT
#include <math.h>

#include "base/clock.h"
#include "cmd/wait/candidate.h"
#include "cmd/wait/choice.h"

/* How long a device that meets the conditions waits for one that may prove freer. */
#define RIVAL_WAIT_NS NS_PER_S

static const struct condition *find_condition(const struct wait *wait, enum condition_kind kind)
{
	for (size_t i = 0; i < wait->n_conditions; i++)
		if (wait->conditions[i].kind == kind)
			return &wait->conditions[i];
	return NULL;
}

/* In both ranks, lower is freer. Loads count in whole percents, so that noise does not decide. */
static uint64_t load_rank(const struct facts *facts)
{
	return isnan(facts->load_percent) ? UNKNOWN : (uint64_t)(facts->load_percent + 0.5);
}

/* By the free bytes in the region of @free_above, or without one by all the bytes in use. */
static uint64_t memory_rank(const struct facts *facts, const struct condition *free_above)
{
	const struct dt_parts *regions = &facts->sample->regions;
	uint64_t used = 0;

	if (free_above) {
		/* The condition holds, so the region and its figures are known. */
		const struct dt_part *region = dt_parts_find(regions, free_above->region);

		return UINT64_MAX - (region->total_bytes - region->used_bytes);
	}
	for (size_t i = 0; i < regions->count; i++)
		if (regions->at[i].used_bytes != UNKNOWN)
			used += regions->at[i].used_bytes;
	return used;
}

/* Whether @a is freer than @b. The conditions must hold on both. */
static bool is_freer(const struct wait *wait, const struct facts *a, const struct facts *b)
{
	const struct condition *free_above = find_condition(wait, FREE_ABOVE);
	uint64_t memory_a = memory_rank(a, free_above), memory_b = memory_rank(b, free_above);
	bool memory_first = free_above && !find_condition(wait, LOAD_BELOW);

	/* These wait for a device that is in use, so the first to be seen will do. */
	if (find_condition(wait, LOAD_ABOVE) || find_condition(wait, USED_ABOVE))
		return false;
	if (load_rank(a) == load_rank(b) || (memory_first && memory_a != memory_b))
		return memory_a < memory_b;
	return load_rank(a) < load_rank(b);
}

/* Whether @c may prove freer than @best, once its load is measured or its --for has passed. */
static bool is_rival(const struct wait *wait, const struct candidate *c,
		     const struct candidate *best)
{
	struct facts at_best = c->facts;

	if (isnan(at_best.load_percent) && c->meter.measuring && c->meter.reading.reports_load)
		at_best.load_percent = 0;
	else if (c->met_at > best->met_at + RIVAL_WAIT_NS)
		return false;
	return candidate_holds(wait, c, &at_best) && is_freer(wait, &at_best, &best->facts);
}

static bool has_rival(const struct wait *wait, const struct device *best)
{
	const struct device *dev;

	for (size_t i = 0; (dev = source_device(wait->src, i)); i++)
		if (dev != best && candidate_is_able(dev) && is_rival(wait, dev->priv, best->priv))
			return true;
	return false;
}

/* Put the devices that meet the conditions in @met. Returns when the next one will. */
static uint64_t gather(const struct wait *wait, struct device_list *met, bool *all_met)
{
	uint64_t now = now_ns(), next = NEVER;
	struct device *dev;

	met->count = 0;
	*all_met = true;
	for (size_t i = 0; (dev = source_device(wait->src, i)); i++) {
		const struct candidate *c = dev->priv;

		if (!candidate_is_able(dev))
			continue;
		if (c->met_at > now) {
			next = min_u64(next, c->met_at);
			*all_met = false;
		} else {
			met->at = xreallocarray(met->at, met->count + 1, sizeof(void *));
			met->at[met->count++] = dev;
		}
	}
	return next;
}

uint64_t choose(const struct wait *wait, bool giving_up, struct device_list *chosen)
{
	bool all_met;
	uint64_t next = gather(wait, chosen, &all_met), deadline;
	const struct candidate *best;

	if (!chosen->count)
		return next;
	if (wait->all)
		return all_met && source_complete(wait->src) ? 0 : next;

	best = chosen->at[0]->priv;
	for (size_t i = 1; i < chosen->count; i++) {
		const struct candidate *c = chosen->at[i]->priv;

		if (is_freer(wait, &c->facts, &best->facts)) {
			chosen->at[0] = chosen->at[i];
			best = c;
		}
	}
	chosen->count = 1;
	deadline = best->met_at + RIVAL_WAIT_NS;
	if (!giving_up && now_ns() < deadline && has_rival(wait, chosen->at[0]))
		return min_u64(next, deadline);
	return 0;
}
