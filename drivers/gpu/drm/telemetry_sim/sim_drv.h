/* SPDX-License-Identifier: GPL-2.0-only OR MIT */

#ifndef __SIM_DRV_H__
#define __SIM_DRV_H__

#include <linux/devfreq.h>
#include <linux/math64.h>
#include <linux/spinlock.h>

#include <drm/drm_device.h>
#include <drm/drm_drv.h>

#include "sim_config.h"

/* There is one queue for each slot of sim_config.engines, followed by one for the device. */
#define SIM_DEVICE_QUEUE	SIM_MAX_ENTRIES
#define SIM_QUEUES		(SIM_MAX_ENTRIES + 1)

struct sim_work;

struct sim_device {
	struct drm_device drm;
	struct drm_driver driver;
	struct devfreq_dev_profile profile;
	struct devfreq *devfreq;
	struct sim_work *work;
	bool profiling;

	spinlock_t lock;	/* protects the fields below */
	struct sim_config config;
	unsigned long freq_hz;
	unsigned int readings;

	/* The time and the total busy time at the start of the governor's current window */
	u64 governor_ns;
	u64 governor_busy_ns;

	/* The energy that the device had used by the time @energy_ns */
	u64 energy_uj;
	u64 energy_ns;

	/*
	 * For each queue, @share_ns is the busy time of a client that has been open
	 * from the start, and @shared_busy_ns is the busy time already divided
	 * among the clients.
	 */
	unsigned int clients;
	u64 share_ns[SIM_QUEUES];
	u64 shared_busy_ns[SIM_QUEUES];
};

static inline struct sim_device *to_sim(struct drm_device *drm)
{
	return container_of(drm, struct sim_device, drm);
}

/* The length of @queue's job at the current frequency, or 0 if the queue has no job */
static inline u64 sim_job_ns(const struct sim_device *sim, unsigned int queue)
{
	const struct sim_config *config = &sim->config;

	if (queue != SIM_DEVICE_QUEUE)
		return config->engines[queue].name[0] ?
		       config->engines[queue].job_us * NSEC_PER_USEC : 0;
	if (config->source == SIM_SOURCE_NONE)
		return 0;
	if (!config->job_cycles)
		return config->job_us * NSEC_PER_USEC;

	return mul_u64_u64_div_u64(config->job_cycles, NSEC_PER_SEC, sim->freq_hz);
}

static inline u32 sim_capacity(const struct sim_device *sim, unsigned int queue)
{
	return queue == SIM_DEVICE_QUEUE ? 1 : sim->config.engines[queue].capacity;
}

/* sim_client.c */
extern const struct file_operations sim_fops;
extern const struct attribute_group *sim_groups[];

void sim_client_close(struct drm_device *drm, struct drm_file *file);

/* sim_hwmon.c */
int sim_hwmon_init(struct sim_device *sim);
void sim_hwmon_count_energy(struct sim_device *sim);

/* sim_power.c */
extern const struct dev_pm_ops sim_pm_ops;

int sim_clock_init(struct sim_device *sim);
int sim_power_init(struct sim_device *sim);

/* sim_telemetry.c */
void sim_driver_complete(struct drm_driver *driver, const struct sim_config *config);
void sim_hide_from_core(struct drm_device *drm);

/*
 * sim_work.c. sim_work_start() takes over the runtime PM reference that
 * sim_power_init() took. When the device is unbound, one reference is handed back
 * for sim_power_fini() to drop.
 */
int sim_work_init(struct sim_device *sim);
int sim_work_start(struct sim_device *sim);

/* Call these under sim_device.lock. */
void sim_work_reconfigure(struct sim_device *sim);
void sim_work_clock_changed(struct sim_device *sim);
void sim_work_set_asleep(struct sim_device *sim, u64 now_ns, bool asleep);
u64 sim_work_busy(struct sim_device *sim, unsigned int queue, u64 now_ns);
u64 sim_work_finished(struct sim_device *sim, unsigned int queue, u64 now_ns);

#endif /* __SIM_DRV_H__ */
