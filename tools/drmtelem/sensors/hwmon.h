/* SPDX-License-Identifier: MIT */
/* The files of a hwmon device. Reading a value may wake the GPU, and may block for ever. */
#ifndef SENSORS_HWMON_H
#define SENSORS_HWMON_H

#include "base/util.h"

/* The hwmon directory of the device at @dir, or NULL. The caller frees it. This wakes nothing. */
char *hwmon_find(const char *dir);

/* Each is NaN if the device has no such file, the read fails, or the value is impossible. */
double hwmon_celsius(const char *hwmon);
double hwmon_watts(const char *hwmon);
double hwmon_joules(const char *hwmon);

/* The mean power, if the energy counter has gained @joules in @ns; or NaN. */
double watts_from_energy(double joules, uint64_t ns);

/* The temperature in @dir/@name, a file of millidegrees; or NaN. */
double read_celsius(const char *dir, const char *name);

#endif
