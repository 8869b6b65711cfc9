// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "sensors/awake.h"
#include "sensors/gpu.h"
#include "sensors/hwmon.h"
#include "sensors/probe.h"
#include "sensors/sysfs.h"
#include "sensors/thermal.h"

#define INTERVAL_NS	(900 * NS_PER_MS)	/* so that a caller that comes each second reads */
#define STALE_NS	(3 * NS_PER_S)		/* then a value becomes unknown */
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
	struct probe_request request;	/* its @hwmon is empty if that must be looked for */
};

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
	struct sensors *sensors = dev->sensors;
	struct sensor_values values;
	uint64_t now;

	if (probe_collect(dev, patience_ns, &values)) {
		store(dev, &values);
		if (values.was_asleep)
			sensors->started_ns = 0;
		/* hwmon's number changes with a replug, so look for it again. */
		else if (isnan(values.celsius) && isnan(values.watts))
			sensors->request.hwmon[0] = '\0';
	}
	now = now_ns();
	if (now - sensors->celsius_ns > STALE_NS)
		dev->temperature_celsius = NAN;
	if (now - sensors->watts_ns > STALE_NS)
		dev->power_watts = NAN;
}

static void read_zones(struct device *dev, const struct drmtelem_sample *sample, const char *dir)
{
	struct sensors *sensors = dev->sensors;
	struct sensor_values values = { .watts = NAN };

	if (!sensors->zones_known)
		zones_find(&sensors->zones, dev, sample, dir);
	sensors->zones_known = true;
	values.celsius = zones_temperature(&sensors->zones);
	values.read_ns = now_ns();
	store(dev, &values);
}

/* The paths must not go through the device's name, which may pass to another device. */
static void find_hwmon(struct probe_request *request, const struct device *dev, const char *dir)
{
	char *hwmon = hwmon_find(dir), *real = hwmon ? realpath(dir, NULL) : NULL;

	if (real) {
		snprintf(request->dir, sizeof(request->dir), "%s", real);
		snprintf(request->hwmon, sizeof(request->hwmon), "%s%s", real, hwmon + strlen(dir));
	}
	request->paths_are_new = true;
	/* habanalabs passes on its firmware's number, whose unit may not be hwmon's. */
	request->has_watts = !dev->driver || strcmp(dev->driver, "habanalabs") != 0;
	free(hwmon);
	free(real);
}

/* Returns false if the device has to be left alone for now, or no child could start. */
static bool start_read(struct device *dev, const struct drmtelem_sample *sample)
{
	struct probe_request *request = &((struct sensors *)dev->sensors)->request;
	char *dir = request->hwmon[0] ? NULL : sysfs_parent(dev);

	if (dir)
		find_hwmon(request, dev, dir);
	if (dir && !request->hwmon[0])
		read_zones(dev, sample, dir);
	free(dir);
	if (!request->hwmon[0])
		return true;
	request->cannot_sleep = !shows_work(sample) && cannot_sleep(request->dir);
	request->recent_until_ns = work_recent_until(sample);
	memccpy(request->name, dev->name, '\0', sizeof(request->name) - 1);
	return (shows_work(sample) || request->cannot_sleep) && probe_start(request);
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
