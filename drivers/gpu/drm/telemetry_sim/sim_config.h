/* SPDX-License-Identifier: GPL-2.0-only OR MIT */

#ifndef __SIM_CONFIG_H__
#define __SIM_CONFIG_H__

#include <linux/types.h>

#include <uapi/drm/drm_telemetry.h>

struct platform_device;

/* Both exceed the core's limits, so that those limits can be tested. */
#define SIM_MAX_ENTRIES	24
#define SIM_NAME_SIZE	48

enum sim_source {
	SIM_SOURCE_DEVFREQ,
	SIM_SOURCE_COUNTER,
	SIM_SOURCE_NONE,
};

enum sim_fault {
	SIM_FAULT_NONE,
	SIM_FAULT_LOAD,
	SIM_FAULT_REGIONS,
	SIM_FAULT_DUPLICATE,
	SIM_FAULT_SLOW,
	SIM_FAULT_PROBE,
	SIM_FAULT_LATE,
};

enum sim_hwmon {
	SIM_HWMON_NONE,
	SIM_HWMON_POWER,
	SIM_HWMON_ENERGY,
};

/* The slot of an engine or a region is free if its name is empty. */
struct sim_engine {
	char name[SIM_NAME_SIZE];
	s64 job_us;
	s64 capacity;
	s64 hidden;
};

struct sim_region {
	char name[SIM_NAME_SIZE];
	s64 used_bytes;
	s64 total_bytes;
	s64 privileged;
};

/* The complete configuration of a device. An enabled device has its own copy. */
struct sim_config {
	char driver_name[SIM_NAME_SIZE];
	enum sim_source source;
	enum sim_fault fault;
	enum drm_telemetry_busy_source busy_source;
	enum sim_hwmon hwmon;
	s64 accel;
	s64 fdinfo;
	s64 job_us;
	s64 job_cycles;
	s64 period_us;
	s64 autosuspend_ms;
	s64 skew_ns;
	s64 jitter_ns;
	s64 lumpy;
	s64 unseen;
	s64 gauge;
	s64 resets;
	s64 temperature_mc;
	s64 power_uw;
	struct sim_engine engines[SIM_MAX_ENTRIES];
	struct sim_region regions[SIM_MAX_ENTRIES];
};

/* sim_drv.c. The caller serialises calls for one device. */
struct platform_device *sim_plug(int index, const struct sim_config *config);
void sim_reconfigure(struct platform_device *pdev, const struct sim_config *config);

/* sim_configfs.c */
int sim_configfs_register(void);
void sim_configfs_unregister(void);

#endif /* __SIM_CONFIG_H__ */
