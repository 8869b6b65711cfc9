/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Hides the differences between kernel versions from the simulator. Kbuild defines the
 * HAS_* macros, and includes this file before each source file.
 */

#ifndef __SIM_COMPAT_H__
#define __SIM_COMPAT_H__

#include <linux/fs.h>
#include <linux/hrtimer.h>
#include <linux/kthread.h>

#include <drm/drm_drv.h>
#include <drm/drm_file.h>
#include <drm/drm_print.h>
#include <drm/gpu_scheduler.h>

/* On a kernel without accel devices, the simulator's configfs refuses accel=1. */
#ifndef HAS_ACCEL
#define DRIVER_COMPUTE_ACCEL 0
#endif

/* Without drm-driver in their fdinfo, the simulator's clients are not listed. */
#ifndef HAS_FDINFO
static inline void drm_show_fdinfo(struct seq_file *m, struct file *filp) {}
static inline void drm_show_memory_stats(struct drm_printer *p, struct drm_file *file) {}
#endif

/* On kernels without this flag, drm_open() sets its equivalent on each file. */
#ifndef FOP_UNSIGNED_OFFSET
#define FOP_UNSIGNED_OFFSET 0
#endif
#ifndef HAS_FOP_FLAGS
#define fop_flags mmap_supported_flags
#endif

#ifndef HAS_HRTIMER_SETUP
static inline void hrtimer_setup(struct hrtimer *timer,
				 enum hrtimer_restart (*function)(struct hrtimer *timer),
				 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}
#endif

#ifndef HAS_SCHED_STAT_RESET
#define DRM_GPU_SCHED_STAT_RESET DRM_GPU_SCHED_STAT_NOMINAL
#endif

static inline void compat_driver_init(struct drm_driver *driver)
{
#ifdef HAS_DRIVER_DATE
	driver->date = "0";
#endif
}

/*
 * Set up a scheduler that keeps @depth jobs in the ring, and times out only on
 * drm_sched_fault().
 */
static inline int compat_sched_init(struct drm_gpu_scheduler *sched,
				    const struct drm_sched_backend_ops *ops, u32 depth,
				    const char *name, struct device *dev)
{
#if defined(HAS_SCHED_ARGS)
	const struct drm_sched_init_args args = {
		.ops = ops,
#ifdef HAS_SCHED_NUM_RQS
		.num_rqs = DRM_SCHED_PRIORITY_COUNT,
#endif
		.credit_limit = depth,
		.timeout = MAX_SCHEDULE_TIMEOUT,
		.name = name,
		.dev = dev,
	};

	return drm_sched_init(sched, &args);
#elif defined(HAS_SCHED_CREDITS)
	return drm_sched_init(sched, ops, NULL, DRM_SCHED_PRIORITY_COUNT, depth, 0,
			      MAX_SCHEDULE_TIMEOUT, NULL, NULL, name, dev);
#else
	return drm_sched_init(sched, ops, depth, 0, MAX_SCHEDULE_TIMEOUT, NULL, NULL, name, dev);
#endif
}

static inline int compat_sched_job_init(struct drm_sched_job *job, struct drm_sched_entity *entity)
{
#if defined(HAS_SCHED_CLIENT_ID)
	return drm_sched_job_init(job, entity, 1, NULL, 0);
#elif defined(HAS_SCHED_CREDITS)
	return drm_sched_job_init(job, entity, 1, NULL);
#else
	return drm_sched_job_init(job, entity, NULL);
#endif
}

static inline void compat_sched_start(struct drm_gpu_scheduler *sched)
{
#if defined(HAS_SCHED_START_ERRNO)
	drm_sched_start(sched, 0);
#elif defined(HAS_SCHED_START_RECOVERY)
	drm_sched_start(sched, true);
#else
	drm_sched_start(sched);
#endif
}

static inline void compat_sched_pause(struct drm_gpu_scheduler *sched)
{
#ifdef HAS_SCHED_WQUEUE
	drm_sched_wqueue_stop(sched);
#else
	kthread_park(sched->thread);
#endif
}

/* Only the patched kernel has drm_sched_set_engine(). drm_telemetry.ko does not need it. */
static inline void compat_sched_set_engine(struct drm_gpu_scheduler *sched, struct drm_device *dev,
					   const char *name, u32 capacity)
{
#ifdef CONFIG_DRM_TELEMETRY
	drm_sched_set_engine(sched, dev, name, capacity);
#endif
}

#endif /* __SIM_COMPAT_H__ */
