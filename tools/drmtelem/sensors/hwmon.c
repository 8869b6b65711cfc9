// SPDX-License-Identifier: MIT
/*
 *             temperature                             power
 * amdgpu      temp1 (edge), or only temp2 (junction)  power1_average, power1_input or both
 * radeon      temp1
 * nouveau     temp1                                   power1_input
 * i915        temp1, but not in 6.12                  energy1
 * xe          temp2 (package), but not in 6.12        energy1 (card), energy2 (package) or both
 * habanalabs  the firmware's list, from temp1         in a unit that the driver does not state
 */
#include <math.h>
#include <string.h>

#include "sensors/hwmon.h"
#include "sensors/sysfs.h"

/* Values outside these limits are error codes, or come from a counter that was reset. */
#define MIN_CELSIUS	(-100)
#define MAX_CELSIUS	250
#define MAX_WATTS	10000

char *hwmon_find(const char *dir)
{
	char name[ATTRIBUTE_SIZE], *hwmon = NULL;
	glob_t found;

	/* i915 has another hwmon device for each tile, with only that tile's energy. */
	sysfs_glob(dir, "hwmon/hwmon[0-9]*", &found);
	for (size_t i = 0; !hwmon && i < found.gl_pathc; i++) {
		sysfs_text(found.gl_pathv[i], "name", name);
		if (strncmp(name, "i915_gt", strlen("i915_gt")) != 0)
			hwmon = xstrdup(found.gl_pathv[i]);
	}
	globfree(&found);
	return hwmon;
}

double celsius_of(double millidegrees)
{
	double celsius = millidegrees / 1e3;

	return celsius >= MIN_CELSIUS && celsius <= MAX_CELSIUS ? celsius : NAN;
}

double hwmon_celsius(struct hwmon_files *files, const char *hwmon)
{
	double celsius = celsius_of(kept_number(&files->temp1, hwmon, "temp1_input"));

	/* nouveau gives whole degrees, or else a negative errno in place of the millidegrees. */
	if (celsius < 0 && celsius > -1 && sysfs_is(hwmon, "name", "nouveau"))
		return NAN;
	return isnan(celsius) ? celsius_of(kept_number(&files->temp2, hwmon, "temp2_input")) :
				celsius;
}

static double possible_watts(double watts)
{
	return watts >= 0 && watts <= MAX_WATTS ? watts : NAN;
}

double hwmon_watts(struct hwmon_files *files, const char *hwmon)
{
	double watts = possible_watts(kept_number(&files->average, hwmon, "power1_average") / 1e6);

	if (isnan(watts))
		watts = possible_watts(kept_number(&files->input, hwmon, "power1_input") / 1e6);
	return watts;
}

void hwmon_close(struct hwmon_files *files)
{
	kept_close(&files->temp1);
	kept_close(&files->temp2);
	kept_close(&files->average);
	kept_close(&files->input);
}

double hwmon_joules(const char *hwmon)
{
	double microjoules = sysfs_number(hwmon, "energy1_input");

	if (isnan(microjoules))
		microjoules = sysfs_number(hwmon, "energy2_input");
	/* xe gives 0 when it cannot read the counter. */
	return microjoules ? microjoules / 1e6 : NAN;
}

/* A device that is awake uses some energy. So a counter that stands still tells nothing. */
double watts_from_energy(double joules, uint64_t ns)
{
	return joules > 0 ? possible_watts(joules * 1e9 / (double)ns) : NAN;
}
