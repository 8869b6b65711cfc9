// SPDX-License-Identifier: MIT
/* drmtelem wait: wait until a device meets some conditions. */
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/text.h"
#include "base/write.h"
#include "cmd/commands.h"
#include "cmd/wait/condition.h"

static const char help[] =
	"Usage: drmtelem wait CONDITION... [OPTION...]\n"
	"Wait until all the conditions hold on one device, then print its name.\n"
	"\nConditions:\n"
	"  --load-above N               the load is over N percent\n"
	"  --load-below N               the load is under N percent\n"
	"  --used-above REGION=SIZE|N%  more than this is in use in the region\n"
	"  --free-above REGION=SIZE|N%  more than this is free in the region\n"
	"  --suspended                  the device is asleep\n"
	"\nOptions:\n"
	HELP_DEVICE
	"      --for TIME        the conditions must hold for TIME without a break\n"
	"      --timeout TIME    give up after TIME, with exit status 124\n"
	"      --all             require the conditions on every device that reports them\n"
	HELP_HELP
	"\nExamples:\n"
	"  drmtelem wait --load-below 10 --for 2s && ./bench\n"
	"  card=$(drmtelem wait --free-above vram=8G --timeout 1h)\n";

enum {
	OPT_FOR = OPT_OWN,
	OPT_TIMEOUT,
	OPT_ALL,
	OPT_CONDITION,		/* plus its kind */
};

/*
 * While a -d matches no device, sysfs is read this often to see whether it names a device
 * without telemetry. A new device is in sysfs a moment before it is in the family, so it
 * counts as having no telemetry only when two readings in a row find it.
 */
#define LOOK_INTERVAL_NS (2 * NS_PER_S)

/* The state of a -d that matches no device in the family. */
struct absence {
	uint64_t inode;		/* of its device in sysfs at the last reading, or 0 */
	bool reported;
};

struct wait {
	struct condition *conditions;
	size_t n_conditions;
	bool on_memory, all;
	uint64_t for_ns, timeout_ns;
	struct source *src;
	struct absence *absences;	/* one for each -d */
	uint64_t look_at;
};

/* How close a device is to meeting the conditions. */
struct candidate {
	struct dt_meter meter;
	struct facts facts;
	bool able;		/* it has reported all that the conditions need */
	bool warned;		/* by warn_of_sizes() */
	uint64_t met_at;	/* when they will have held for long enough, or NEVER */
	uint64_t ask_at;	/* when to query it, as it sends nothing while asleep */
};

static void add_condition(struct wait *wait, enum condition_kind kind, const char *value)
{
	struct condition condition = { .kind = kind };

	if (kind == LOAD_ABOVE || kind == LOAD_BELOW) {
		const char *name = kind == LOAD_ABOVE ? "--load-above" : "--load-below";

		condition.percent = option_percent(name, value);
		if (condition.percent == (kind == LOAD_ABOVE ? 100 : 0))
			die_usage("%s %s can never hold: load is from 0 to 100", name, value);
	} else if (kind != SUSPENDED) {
		const char *name = kind == USED_ABOVE ? "--used-above" : "--free-above";

		if (condition_parse_memory(&condition, value))
			die_usage("bad value '%s' for %s; write it like vram=512M or vram=50%%",
				  value, name);
		if (condition.percent == 100)
			die_usage("%s %s can never hold: give a share under 100%%", name, value);
		wait->on_memory = true;
	}
	wait->conditions = xreallocarray(wait->conditions, wait->n_conditions + 1,
					 sizeof(condition));
	wait->conditions[wait->n_conditions++] = condition;
}

static void parse(struct wait *wait, int argc, char **argv)
{
	static const struct option longs[] = {
		{ "load-above", required_argument, NULL, OPT_CONDITION + LOAD_ABOVE },
		{ "load-below", required_argument, NULL, OPT_CONDITION + LOAD_BELOW },
		{ "used-above", required_argument, NULL, OPT_CONDITION + USED_ABOVE },
		{ "free-above", required_argument, NULL, OPT_CONDITION + FREE_ABOVE },
		{ "suspended", no_argument, NULL, OPT_CONDITION + SUSPENDED },
		{ "for", required_argument, NULL, OPT_FOR },
		{ "timeout", required_argument, NULL, OPT_TIMEOUT },
		{ "all", no_argument, NULL, OPT_ALL },
		OPTION_DEVICE, OPTION_HELP, {}
	};
	int opt;

	while ((opt = option_next(argc, argv, "d:h", longs, help)) != -1) {
		if (opt == OPT_FOR)
			wait->for_ns = option_duration("--for", optarg);
		else if (opt == OPT_TIMEOUT)
			wait->timeout_ns = option_duration("--timeout", optarg);
		else if (opt == OPT_ALL)
			wait->all = true;
		else
			add_condition(wait, opt - OPT_CONDITION, optarg);
	}
	if (!wait->n_conditions)
		die_usage("nothing to wait for; give a condition, such as --load-above 50");
}

static int check_conditions(const struct wait *wait, const struct device *dev,
			    const struct drmtelem_sample *sample)
{
	for (size_t i = 0; i < wait->n_conditions; i++)
		if (condition_check(&wait->conditions[i], dev, sample))
			return -1;
	return 0;
}

static void judge(struct wait *wait, struct device *dev, const struct drmtelem_sample *sample,
		  bool queried)
{
	struct candidate *c = dev->priv;
	uint64_t now = now_ns(), half_period = device_period(dev) / 2;
	bool was_measuring = c->meter.measuring, holds = true;

	/* Ignore a notification that is no newer than the answer to an earlier query. */
	if (!queried && c->meter.fed && sample->timestamp_ns <= c->meter.reading.timestamp_ns)
		return;
	c->able = c->able || !check_conditions(wait, dev, sample);
	c->facts.sample = sample;
	c->facts.asleep = queried && sample->suspended && sample->window_ns > half_period;
	if (source_feed(wait->src, dev, &c->meter, sample))
		c->facts.load_percent = c->meter.reading.load_percent;
	/* A sleeping device is idle, even if unseen work before the sleep left it no totals. */
	if (c->facts.asleep && !c->meter.measuring && isnan(c->facts.load_percent))
		c->facts.load_percent = 0;

	for (size_t i = 0; i < wait->n_conditions; i++)
		holds = holds && condition_holds(&wait->conditions[i], &c->facts);
	c->met_at = holds ? min_u64(c->met_at, now + wait->for_ns) : NEVER;

	/* Query until the load covers only the sleep. After that, only memory can change. */
	if (sample->suspended && (!c->facts.asleep || was_measuring || c->meter.measuring))
		c->ask_at = now + half_period + NS_PER_MS;
	else if (sample->suspended && wait->on_memory)
		c->ask_at = min_u64(now + NS_PER_S, c->met_at > now ? c->met_at : NEVER);
	else
		c->ask_at = NEVER;
}

static void ask(struct wait *wait, struct device *dev)
{
	struct candidate *c = dev->priv;
	int ret = source_query(wait->src, dev);

	if (ret < 0)
		die_failed();
	if (ret) {
		judge(wait, dev, &dev->answer, true);
	} else {
		c->met_at = NEVER;
		c->ask_at = NEVER;
	}
}

static void enter(struct wait *wait, struct device *dev)
{
	struct candidate *c = device_priv(dev, sizeof(*c));

	dt_meter_release(&c->meter);
	*c = (struct candidate){ .facts.load_percent = NAN, .met_at = NEVER };
	ask(wait, dev);
}

static bool is_able(const struct device *dev)
{
	return dev->present && ((const struct candidate *)dev->priv)->able;
}

static bool any_able(const struct wait *wait)
{
	const struct device *dev;

	for (size_t i = 0; (dev = source_device(wait->src, i)); i++)
		if (is_able(dev))
			return true;
	return false;
}

/* Exit if the selected devices are all present, and none reports what the conditions need. */
static void insist_on_able(const struct wait *wait)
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
	check_conditions(wait, unable, &c->meter.reading);
	die("no selected device can report this: %s; see 'drmtelem list'", failure());
}

static bool too_small(const struct wait *wait, const struct device *dev)
{
	for (size_t i = 0; i < wait->n_conditions; i++)
		if (condition_check_size(&wait->conditions[i], dev))
			return true;
	return false;
}

/*
 * Warn, once for each device, if the sizes of regions keep the wait from ending. That
 * is no reason to stop: a region may grow, or a larger device may be plugged in.
 */
static void warn_of_sizes(const struct wait *wait)
{
	const struct device *dev;

	for (size_t i = 0; !wait->all && (dev = source_device(wait->src, i)); i++)
		if (is_able(dev) && !too_small(wait, dev))
			return;
	for (size_t i = 0; (dev = source_device(wait->src, i)); i++) {
		struct candidate *c = dev->priv;

		if (is_able(dev) && !c->warned && too_small(wait, dev)) {
			warning("%s; waiting anyway", failure());
			c->warned = true;
		}
	}
}

/*
 * Warn of each device without telemetry that a -d names, and exit if that leaves nothing
 * to wait for. With @giving_up, warn at the first reading of sysfs, and do not exit.
 */
static void look_for_unlisted(struct wait *wait, bool giving_up)
{
	struct unlisted *all = source_unlisted(wait->src);
	bool in_vain = false, awaited = false;

	for (size_t t = 0; t < options.selector.count; t++) {
		const struct selector term = { &options.selector.terms[t], 1 };
		bool missing = !source_has(wait->src, &term);
		const struct unlisted *named = missing ? unlisted_find(all, &term) : NULL;
		struct absence *absence = &wait->absences[t];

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
	wait->look_at = now_ns() + LOOK_INTERVAL_NS;
}

static void take_event(struct wait *wait, const struct event *event)
{
	struct candidate *c = event->device->priv;

	if (event->type == EVENT_SAMPLE) {
		judge(wait, event->device, event->sample, false);
	} else if (event->type == EVENT_ADDED) {
		enter(wait, event->device);
		/* If the family's module is reloaded, the device leaves it but not sysfs. */
		for (size_t t = 0; t < options.selector.count; t++)
			wait->absences[t].inode = 0;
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

/*
 * Query the devices whose @ask_at has come. If the wait is over, returns 0 and puts the
 * names to print in @names. Otherwise returns the time at which to call it again.
 */
static uint64_t review(struct wait *wait, struct buf *names)
{
	uint64_t now = now_ns(), next = NEVER;
	bool all_met = true;
	struct device *dev;

	names->len = 0;
	for (size_t i = 0; (dev = source_device(wait->src, i)); i++) {
		const struct candidate *c = dev->priv;

		if (!is_able(dev))
			continue;
		if (c->ask_at <= now) {
			ask(wait, dev);
			now = now_ns();
		}
		next = min_u64(next, c->ask_at);
		if (c->met_at > now) {
			next = min_u64(next, c->met_at);
			all_met = false;
		} else if (wait->all || !names->len) {
			text_terminal(names, dev->name);
			buf_putc(names, '\n');
		}
	}
	return names->len && (!wait->all || (all_met && source_complete(wait->src))) ? 0 : next;
}

static bool run(struct wait *wait, struct buf *names)
{
	uint64_t give_up = wait->timeout_ns == NEVER ? NEVER : now_ns() + wait->timeout_ns;
	struct device *dev;
	struct event event;
	uint64_t next;

	for (size_t i = 0; (dev = source_device(wait->src, i)); i++)
		enter(wait, dev);
	insist_on_able(wait);
	warn_of_sizes(wait);

	while ((next = review(wait, names))) {
		enum source_status status;

		if (now_ns() >= give_up) {
			look_for_unlisted(wait, true);
			return false;
		}
		if (!source_complete(wait->src))
			next = min_u64(next, wait->look_at);
		status = source_next(wait->src, min_u64(next, give_up), &event);
		/* With --for, read all queued samples, as one may break the conditions. */
		while (status == SOURCE_EVENT) {
			take_event(wait, &event);
			if (!wait->for_ns || now_ns() >= give_up)
				break;
			status = source_next(wait->src, 0, &event);
		}
		if (status == SOURCE_ERROR)
			die_failed();
		/* Wait for an empty socket, which cannot hold the event of a new device. */
		if (status == SOURCE_TIMEOUT && now_ns() >= wait->look_at &&
		    !source_complete(wait->src))
			look_for_unlisted(wait, false);
	}
	return true;
}

static void free_candidate(void *priv)
{
	dt_meter_release(&((struct candidate *)priv)->meter);
	free(priv);
}

int cmd_wait(int argc, char **argv)
{
	struct live_options live = { .mode = LIVE_WINDOWS, .may_match_nothing = true };
	struct wait wait = { .timeout_ns = NEVER };
	struct buf names = {};
	bool met;

	parse(&wait, argc, argv);
	wait.src = options_source(live);
	wait.absences = xzalloc(options.selector.count * sizeof(*wait.absences));
	met = run(&wait, &names);
	if (met)
		buf_print(&names);

	source_close(wait.src, free_candidate);
	buf_free(&names);
	free(wait.absences);
	free(wait.conditions);
	return met ? EXIT_SUCCESS : EXIT_TIMEOUT;
}
