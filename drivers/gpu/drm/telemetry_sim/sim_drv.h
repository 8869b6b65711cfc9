/* SPDX-License-Identifier: GPL-2.0-only OR MIT */

#ifndef __SIM_DRV_H__
#define __SIM_DRV_H__

#include <linux/devfreq.h>
#include <linux/spinlock.h>

#include <drm/drm_device.h>
#include <drm/drm_drv.h>

#include "sim_config.h"
#include "sim_schedule.h"

/* A queue for each slot of sim_config.engines, then the device's own */
#define SIM_DEVICE_QUEUE	SIM_MAX_ENTRIES
#define SIM_QUEUES		(SIM_MAX_ENTRIES + 1)

struct sim_device {
	struct drm_device drm;
	struct drm_driver driver;
	struct devfreq_dev_profile profile;
	struct devfreq *devfreq;
	struct task_struct *power_thread;
	bool profiling;

	spinlock_t lock;	/* for all below */
	struct sim_config config;
	struct sim_queue queues[SIM_QUEUES];
	unsigned long freq_hz;

	/* Where the governor's window began */
	u64 governor_ns;
	u64 governor_busy_ns;

	/* What a client would have been charged, had it always been there */
	unsigned int clients;
	u64 share_ns[SIM_QUEUES];
	u64 shared_busy_ns[SIM_QUEUES];
};

static inline struct sim_device *to_sim(struct drm_device *drm)
{
	return container_of(drm, struct sim_device, drm);
}

/* The length of the device's job at its present clock */
static inline u64 sim_job_ns(const struct sim_device *sim)
{
	if (sim->config.source == SIM_SOURCE_NONE)
		return 0;
	if (!sim->config.job_cycles)
		return sim->config.job_us * NSEC_PER_USEC;

	return mul_u64_u64_div_u64(sim->config.job_cycles, NSEC_PER_SEC, sim->freq_hz);
}

/* sim_client.c */
extern const struct file_operations sim_fops;
extern const struct attribute_group *sim_groups[];

void sim_client_close(struct drm_device *drm, struct drm_file *file);
void sim_client_show(struct drm_printer *p, struct drm_file *file);

/* sim_power.c */
extern const struct dev_pm_ops sim_pm_ops;

int sim_clock_init(struct sim_device *sim);
int sim_power_init(struct sim_device *sim);
void sim_power_update(struct sim_device *sim);

#endif /* __SIM_DRV_H__ */
