// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sensors/hwmon.h"
#include "sensors/sysfs.h"
#include "sensors/thermal.h"

#define ZONE_PREFIX "/sys/class/thermal/thermal_zone"

/* etnaviv has one DRM device for all its cores, which on some SoCs are only NPUs. */
static bool etnaviv_has_gpu(void)
{
	glob_t found;
	bool has_gpu;

	sysfs_glob("/sys/bus/platform/drivers/etnaviv-gpu", "*.gpu*", &found);
	has_gpu = found.gl_pathc;
	globfree(&found);
	return has_gpu;
}

/* How the types of @dev's zones start, as in "gpu-thermal" or "gpuss0-thermal"; or NULL. */
static const char *type_prefix(const struct device *dev, const struct drmtelem_sample *sample)
{
	if (dev->accel_minor != UNKNOWN)
		return "npu";
	/* Some display controllers have a render node, but none has a load. */
	if (dev->render_minor == UNKNOWN || !sample->reports_load)
		return NULL;
	return dev->driver && !strcmp(dev->driver, "etnaviv") && !etnaviv_has_gpu() ? "npu" : "gpu";
}

void zones_find(struct zones *zones, const struct device *dev,
		const struct drmtelem_sample *sample, const char *dir)
{
	const char *prefix = sysfs_on_bus(dir, "platform") ? type_prefix(dev, sample) : NULL;
	char type[ATTRIBUTE_SIZE];
	glob_t found;

	zones->count = 0;
	if (!prefix)
		return;
	sysfs_glob("/sys/class/thermal", "thermal_zone[0-9]*", &found);
	for (size_t i = 0; i < found.gl_pathc && zones->count < ZONES_LIMIT; i++) {
		const char *zone = found.gl_pathv[i], *number = zone + strlen(ZONE_PREFIX);

		if (sysfs_text(zone, "type", type) && !strncasecmp(type, prefix, strlen(prefix)))
			zones->numbers[zones->count++] = strtoul(number, NULL, 10);
	}
	globfree(&found);
}

double zones_temperature(const struct zones *zones)
{
	double hottest = NAN;

	for (size_t i = 0; i < zones->count; i++) {
		char dir[sizeof(ZONE_PREFIX) + 10];
		double celsius;

		snprintf(dir, sizeof(dir), ZONE_PREFIX "%u", zones->numbers[i]);
		celsius = celsius_of(sysfs_number(dir, "temp"));
		if (isnan(hottest) || celsius > hottest)
			hottest = celsius;
	}
	return hottest;
}
