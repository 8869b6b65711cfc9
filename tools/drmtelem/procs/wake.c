// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include "lib/fdinfo.h"
#include "procs/wake.h"
#include "sensors/awake.h"
#include "sensors/sysfs.h"

/* A program reads at its first scan in a period. By default, scans are at most this far apart. */
#define SCAN_NS (2 * NS_PER_S)

static char *xe_parent(const struct device *dev)
{
	return dev && dt_fdinfo_wakes(dev->driver) ? sysfs_parent(dev) : NULL;
}

bool fdinfo_would_wake(const struct device *dev)
{
	char *dir = xe_parent(dev), status[ATTRIBUTE_SIZE];
	bool asleep = dir && sysfs_text(dir, "power/runtime_status", status) &&
		      !strncmp(status, "suspend", strlen("suspend"));

	free(dir);
	return asleep;
}

uint64_t fdinfo_idle_period(const struct device *dev)
{
	char *dir = xe_parent(dev);
	double delay_ms = -1;

	if (dir && !cannot_sleep(dir))
		delay_ms = sysfs_number(dir, "power/autosuspend_delay_ms");
	free(dir);
	return delay_ms >= 0 ? SCAN_NS + 2 * (uint64_t)delay_ms * NS_PER_MS : 0;
}
