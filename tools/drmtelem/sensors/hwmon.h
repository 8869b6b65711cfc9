/* SPDX-License-Identifier: MIT */
/* The files of a hwmon device. Reading a value may wake the GPU, and may block for ever. */
#ifndef SENSORS_HWMON_H
#define SENSORS_HWMON_H

#include "sensors/kept.h"

/* Starts zeroed. Call hwmon_close() before it is used for another directory. */
struct hwmon_files {
	struct kept_file temp1, temp2, average, input;
};

/* The hwmon directory of the device at @dir, or NULL. The caller frees it. This wakes nothing. */
char *hwmon_find(const char *dir);

/* Each is NaN if the device has no such file, the read fails, or the value is impossible. */
double hwmon_celsius(struct hwmon_files *files, const char *hwmon);
double hwmon_watts(struct hwmon_files *files, const char *hwmon);
double hwmon_joules(const char *hwmon);
void hwmon_close(struct hwmon_files *files);

/* The mean power, if the energy counter has gained @joules in @ns; or NaN. */
double watts_from_energy(double joules, uint64_t ns);

/* Convert a temperature from sysfs. Returns NaN if it is impossible. */
double celsius_of(double millidegrees);

#endif
