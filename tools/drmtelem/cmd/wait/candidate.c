// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "cmd/wait/candidate.h"
#include "cmd/wait/claim.h"

/* No event tells that a claim has begun or ended, so each device is probed this often. */
#define PROBE_INTERVAL_NS (100 * NS_PER_MS)

int candidate_check(const struct wait *wait, const struct device *dev,
		    const struct drmtelem_sample *sample)
{
	/* A server's display chip is always idle, and would get every job that has to wait. */
	if (wait->command && !wait->src->selector->count && dev->render_minor == UNKNOWN &&
	    dev->accel_minor == UNKNOWN)
		return fail("%s has no render node, so only -d can give it a command", dev->name);
	for (size_t i = 0; i < wait->n_conditions; i++)
		if (condition_check(&wait->conditions[i], dev, sample))
			return -1;
	return 0;
}

bool candidate_holds(const struct wait *wait, const struct candidate *c, const struct facts *facts)
{
	for (size_t i = 0; i < wait->n_conditions; i++)
		if (!condition_holds(&wait->conditions[i], facts))
			return false;
	return !c->claimed;
}

void candidate_judge(const struct wait *wait, struct device *dev,
		     const struct drmtelem_sample *sample, bool queried)
{
	struct candidate *c = dev->priv;
	uint64_t now = now_ns(), half_period = device_period(dev) / 2;
	bool was_measuring = c->meter.measuring;

	/* Ignore a notification that is no newer than the answer to an earlier query. */
	if (!queried && c->meter.fed && sample->timestamp_ns <= c->meter.reading.timestamp_ns)
		return;
	c->able = c->able || !candidate_check(wait, dev, sample);
	c->facts.sample = &c->meter.reading;
	c->facts.asleep = queried && sample->suspended && sample->window_ns > half_period;
	if (source_feed(wait->src, dev, &c->meter, sample))
		c->facts.load_percent = c->meter.reading.load_percent;
	/* A sleeping device is idle, even if unseen work before the sleep left it no totals. */
	if (c->facts.asleep && !c->meter.measuring && isnan(c->facts.load_percent))
		c->facts.load_percent = 0;

	if (candidate_holds(wait, c, &c->facts))
		c->met_at = min_u64(c->met_at, now + wait->for_ns);
	else
		c->met_at = NEVER;

	/* Query until the load covers only the sleep. After that, only memory can change. */
	if (sample->suspended && (!c->facts.asleep || was_measuring || c->meter.measuring))
		c->ask_at = now + half_period + NS_PER_MS;
	else if (sample->suspended && wait->on_memory)
		c->ask_at = min_u64(now + NS_PER_S, c->met_at > now ? c->met_at : NEVER);
	else
		c->ask_at = NEVER;
}

static void ask(const struct wait *wait, struct device *dev)
{
	struct candidate *c = dev->priv;
	int ret = source_query(wait->src, dev);

	if (ret < 0)
		die_failed();
	if (ret) {
		candidate_judge(wait, dev, &dev->answer, true);
	} else {
		c->met_at = NEVER;
		c->ask_at = NEVER;
	}
}

void candidate_enter(const struct wait *wait, struct device *dev)
{
	struct candidate *c = device_priv(dev, sizeof(*c));

	dt_meter_release(&c->meter);
	*c = (struct candidate){
		.facts.load_percent = NAN,
		.met_at = NEVER,
		.probe_at = wait->unclaimed ? 0 : NEVER,
	};
	ask(wait, dev);
}

bool candidate_is_able(const struct device *dev)
{
	return dev->present && ((const struct candidate *)dev->priv)->able;
}

void candidate_free(void *priv)
{
	dt_meter_release(&((struct candidate *)priv)->meter);
	free(priv);
}

static void set_claimed(const struct wait *wait, struct device *dev, bool claimed)
{
	struct candidate *c = dev->priv;
	bool released = c->claimed && !claimed;

	c->claimed = claimed;
	c->probe_at = now_ns() + PROBE_INTERVAL_NS;
	if (claimed)
		c->met_at = NEVER;
	else if (released)
		ask(wait, dev);
}

uint64_t candidate_refresh(const struct wait *wait, struct device *dev)
{
	const struct candidate *c = dev->priv;

	if (c->ask_at <= now_ns())
		ask(wait, dev);
	/* A device that may be chosen now is probed now. */
	if (wait->unclaimed && min_u64(c->probe_at, c->met_at) <= now_ns())
		set_claimed(wait, dev, claim_exists(dev));
	return min_u64(c->ask_at, c->probe_at);
}

bool candidate_claim(const struct wait *wait, struct device *dev)
{
	struct candidate *c = dev->priv;

	c->claim = claim_take(dev);
	if (c->claim < 0) {
		set_claimed(wait, dev, true);
		return false;
	}
	/*
	 * A sleeping device's figures can be a second old. An answer also proves that the
	 * device has not been unplugged, and its name given to another, before the claim.
	 */
	ask(wait, dev);
	if (c->met_at != NEVER)
		return true;
	claim_drop(c->claim);
	return false;
}
