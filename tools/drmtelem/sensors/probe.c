// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/child.h"
#include "base/clock.h"
#include "sensors/awake.h"
#include "sensors/hwmon.h"
#include "sensors/probe.h"

#define ENERGY_NS	(100 * NS_PER_MS)	/* between two readings of an energy counter */
#define UNUSED_NS	(10 * NS_PER_S)		/* then a child and its result are of no use */

struct probe {
	struct probe *next;
	char name[DT_NAME_SIZE];
	struct child child;
	uint64_t started_ns;
	bool reading;			/* its result has not been collected */
};

/* The memory that the child shares */
struct exchange {
	struct probe_request request;
	struct sensor_values values;
};

static struct probe *probes;

/* A long window, as "top" and a scrape have, does not tell when its work ended. So measure. */
static bool may_read(const struct probe_request *request)
{
	return request->cannot_sleep || cannot_sleep(request->dir) ||
	       (measures_recent_work(request->name) && is_awake(request->dir));
}

/* A read can be slow, so date it by its middle. */
static double read_joules(const char *hwmon, uint64_t *at_ns)
{
	uint64_t before_ns = now_ns();
	double joules = hwmon_joules(hwmon);

	*at_ns = before_ns + (now_ns() - before_ns) / 2;
	return joules;
}

static double watts_by_energy(const struct probe_request *request)
{
	uint64_t start_ns, end_ns;
	double start = read_joules(request->hwmon, &start_ns), end;

	if (isnan(start))
		return NAN;
	sleep_ns(ENERGY_NS);
	if (!may_read(request))
		return NAN;
	end = read_joules(request->hwmon, &end_ns);
	return watts_from_energy(end - start, end_ns - start_ns);
}

/* The child's job */
static void read_hwmon(void *shared)
{
	static struct hwmon_files files;
	static struct kept_file status;
	const struct probe_request *request = &((struct exchange *)shared)->request;
	struct sensor_values *values = &((struct exchange *)shared)->values;
	bool awake;

	if (request->paths_are_new) {
		hwmon_close(&files);
		kept_close(&status);
	}
	awake = is_awake_by(&status, request->dir);
	*values = (struct sensor_values){
		.celsius = NAN,
		.watts = NAN,
		.was_asleep = !awake && !cannot_sleep(request->dir),
	};
	if (values->was_asleep || (now_ns() >= request->recent_until_ns && !may_read(request)))
		return;
	values->read_ns = now_ns();
	values->celsius = hwmon_celsius(&files, request->hwmon);
	if (!request->has_watts)
		return;
	values->watts = hwmon_watts(&files, request->hwmon);
	if (isnan(values->watts))
		values->watts = watts_by_energy(request);
}

static struct probe *find(const char *name)
{
	struct probe *probe = probes;

	while (probe && strcmp(probe->name, name) != 0)
		probe = probe->next;
	return probe;
}

/* Those that have not been asked for @unused_ns, as after an unplug, unless they are blocked */
static void end_unused(uint64_t unused_ns)
{
	for (struct probe **at = &probes, *probe; (probe = *at);) {
		if (now_ns() - probe->started_ns < unused_ns || !child_wait(&probe->child, 0)) {
			at = &probe->next;
			continue;
		}
		*at = probe->next;
		child_end(&probe->child);
		free(probe);
	}
}

static void __attribute__((destructor)) end_probes(void)
{
	end_unused(0);
}

bool probe_start(struct probe_request *request)
{
	struct probe *probe;

	end_unused(UNUSED_NS);
	probe = find(request->name);
	if (!probe) {
		probe = xzalloc(sizeof(*probe));
		memcpy(probe->name, request->name, sizeof(probe->name));
		probe->next = probes;
		probes = probe;
	}
	if (probe->reading)
		return true;
	if (!probe->child.pid) {
		child_end(&probe->child);
		if (child_start(&probe->child, sizeof(struct exchange), read_hwmon))
			return false;
	}
	((struct exchange *)probe->child.shared)->request = *request;
	request->paths_are_new = false;
	probe->started_ns = now_ns();
	probe->reading = true;
	child_ask(&probe->child);
	return true;
}

bool probe_collect(const struct device *dev, uint64_t patience_ns, struct sensor_values *values)
{
	struct probe *probe = find(dev->name);

	if (!probe || !probe->reading ||
	    !child_wait(&probe->child, probe->started_ns + patience_ns))
		return false;
	probe->reading = false;
	*values = ((struct exchange *)probe->child.shared)->values;
	return probe->child.pid;
}
