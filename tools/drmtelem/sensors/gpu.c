// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "sensors/awake.h"
#include "sensors/child.h"
#include "sensors/gpu.h"
#include "sensors/hwmon.h"
#include "sensors/sysfs.h"
#include "sensors/thermal.h"

#define INTERVAL_NS	(900 * NS_PER_MS)	/* so that a caller that comes each second reads */
#define STALE_NS	(3 * NS_PER_S)		/* then a value becomes unknown */
#define ENERGY_NS	(100 * NS_PER_MS)	/* between two readings of an energy counter */
#define LONG_SLEEP_NS	(250 * NS_PER_MS)	/* longer than a gap between frames */

/*
 * The wait for the child is brief, because the next call can take the result. But if calls are
 * more than SELDOM_NS apart, the result might be stale by then.
 */
#define BRIEF_WAIT_NS	(20 * NS_PER_MS)
#define FULL_WAIT_NS	NS_PER_S
#define SELDOM_NS	(2500 * NS_PER_MS)

/* A device's @sensors. Each time is from now_ns(), or 0 for never. */
struct sensors {
	uint64_t called_ns;
	uint64_t looked_ns;		/* at sysfs, to see whether the device may be read */
	uint64_t started_ns;		/* the last read */
	uint64_t celsius_ns, watts_ns;	/* when the device's values were read */
	bool zones_known;
	struct zones zones;
};

/* What the child needs */
struct request {
	const struct device *dev;
	const struct drmtelem_sample *sample;
	const char *dir, *hwmon;
	bool cannot_sleep;
};

/* A long window, as "top" and a scrape have, does not tell when its work ended. So measure. */
static bool may_read(const struct request *request, bool first)
{
	if (request->cannot_sleep)
		return true;
	return ((first && shows_recent_work(request->sample)) ||
		measures_recent_work(request->dev)) && is_awake(request->dir);
}

/* A read can be slow, so date it by its middle. */
static double read_joules(const struct request *request, uint64_t *at_ns)
{
	uint64_t before_ns = now_ns();
	double joules = hwmon_joules(request->hwmon);

	*at_ns = before_ns + (now_ns() - before_ns) / 2;
	return joules;
}

static double watts_by_energy(const struct request *request)
{
	uint64_t start_ns, end_ns;
	double start = read_joules(request, &start_ns), end;

	if (isnan(start))
		return NAN;
	sleep_ns(ENERGY_NS);
	if (!may_read(request, false))
		return NAN;
	end = read_joules(request, &end_ns);
	return watts_from_energy(end - start, end_ns - start_ns);
}

/* This runs in the child. */
static struct sensor_values read_hwmon(const void *arg)
{
	struct sensor_values values = { NAN, NAN, 0 };
	const struct request *request = arg;
	const char *driver = request->dev->driver;

	if (!may_read(request, true))
		return values;
	values.read_ns = now_ns();
	values.celsius = hwmon_celsius(request->hwmon);
	/* habanalabs passes on its firmware's number, whose unit may not be hwmon's. */
	if (driver && !strcmp(driver, "habanalabs"))
		return values;
	values.watts = hwmon_watts(request->hwmon);
	if (isnan(values.watts))
		values.watts = watts_by_energy(request);
	return values;
}

static void store(struct device *dev, const struct sensor_values *values)
{
	struct sensors *sensors = dev->sensors;

	if (!isnan(values->celsius)) {
		dev->temperature_celsius = values->celsius;
		sensors->celsius_ns = values->read_ns;
	}
	if (!isnan(values->watts)) {
		dev->power_watts = values->watts;
		sensors->watts_ns = values->read_ns;
	}
}

/* Take the child's result if there is one, and forget the values that are stale. */
static void collect(struct device *dev, uint64_t patience_ns)
{
	const struct sensors *sensors = dev->sensors;
	struct sensor_values values;
	uint64_t now;

	if (child_collect(dev, patience_ns, &values))
		store(dev, &values);
	now = now_ns();
	if (now - sensors->celsius_ns > STALE_NS)
		dev->temperature_celsius = NAN;
	if (now - sensors->watts_ns > STALE_NS)
		dev->power_watts = NAN;
}

static void read_zones(struct device *dev, const struct drmtelem_sample *sample, const char *dir)
{
	struct sensors *sensors = dev->sensors;

	if (!sensors->zones_known)
		zones_find(&sensors->zones, dev, sample, dir);
	sensors->zones_known = true;
	store(dev, &(struct sensor_values){ zones_temperature(&sensors->zones), NAN, now_ns() });
}

/* Returns false if the device has to be left alone for now, or no child could start. */
static bool start_read(struct device *dev, const struct drmtelem_sample *sample)
{
	/* hwmon's number changes with a replug, so look for it each time. */
	char *dir = sysfs_parent(dev), *hwmon = dir ? hwmon_find(dir) : NULL;
	struct request request = { dev, sample, dir, hwmon, hwmon && cannot_sleep(dir) };
	bool started = !hwmon;

	if (hwmon && (request.cannot_sleep || (shows_work(sample) && is_awake(dir))))
		started = child_start(dev, read_hwmon, &request);
	else if (dir && !hwmon)
		read_zones(dev, sample, dir);
	free(hwmon);
	free(dir);
	return started;
}

static bool is_due(uint64_t last_ns, uint64_t now)
{
	return !last_ns || now - last_ns >= INTERVAL_NS;
}

void sensors_read(struct device *dev, const struct drmtelem_sample *sample)
{
	struct sensors *sensors = dev->sensors ?: xzalloc(sizeof(*sensors));
	uint64_t now = now_ns();
	bool comes_seldom = sensors->called_ns && now - sensors->called_ns > SELDOM_NS;

	dev->sensors = sensors;
	sensors->called_ns = now;
	collect(dev, 0);

	/* What hwmon said before a sleep no longer holds. A thermal zone is still being read. */
	if (sample->slept && sample->window_ns > LONG_SLEEP_NS && !sensors->zones.count) {
		dev->temperature_celsius = NAN;
		dev->power_watts = NAN;
	}

	/* If the device had to be left alone, try again as soon as it works. */
	if (!is_due(shows_work(sample) ? sensors->started_ns : sensors->looked_ns, now))
		return;
	sensors->looked_ns = now;
	if (!start_read(dev, sample))
		return;
	sensors->started_ns = now;
	collect(dev, comes_seldom ? FULL_WAIT_NS : BRIEF_WAIT_NS);
}

void sensors_read_answers(const struct source *src)
{
	struct device *dev;

	for (size_t i = 0; (dev = source_device(src, i)); i++)
		if (dev->answered)
			sensors_read(dev, &dev->answer);
	for (size_t i = 0; (dev = source_device(src, i)); i++)
		if (dev->answered)
			collect(dev, FULL_WAIT_NS);
}
