/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * This module links the telemetry core (drivers/gpu/drm/telemetry) with an
 * adapter, which takes the place of the calls that patched drivers would make.
 * The adapter watches unmodified drivers from outside.
 *
 * Each source of data (jobs, runtime PM, devfreq, perf events, memory) has its
 * own file, with functions that start and stop it for one GPU. gpu.c combines
 * the sources, and hotplug.c tells gpu.c when devices come and go.
 *
 * Lock order: the lock of a device class or bus, gpus_lock, devfreq->lock, then
 * the telemetry core's locks. Tracepoint probes take only gpu->lock and the
 * telemetry core's spinlocks.
 */

#ifndef GPU_H
#define GPU_H

#include <linux/kprobes.h>
#include <linux/rculist.h>

#include <drm/drm_device.h>

#include "drm_telemetry_core.h"
#include "table.h"

#define MAX_CORES		4
#define MAX_SHARED_SCHEDS	3
#define MAX_JOB_LISTS		(DRM_TELEMETRY_MAX_ENTRIES + 1)

struct clock;
struct dma_fence;
struct drm_gpu_scheduler;
struct pmu_engines;
struct ttm_device;

/*
 * The running jobs that count for one engine. The core's tracker is told only when
 * the list stops being empty and when it is empty again.
 */
struct job_list {
	struct drm_telemetry_engine *engine;
	struct hlist_head jobs;
	u64 ended_ns;				/* the latest end of a job */
};

struct gpu {
	struct list_head node;		/* in gpus */
	struct drm_device *drm;		/* holds a reference */
	const struct driver_row *row;
	struct drm_telemetry *tel;
	struct drm_telemetry_funcs funcs;
	bool shown;			/* drm_telemetry_add() has made it visible to users */

	/*
	 * The GPU's cores: the devices that run its jobs and that runtime PM
	 * suspends. These pointers hold no reference, so compare them but never
	 * dereference them.
	 */
	const struct device *cores[MAX_CORES];

	spinlock_t lock;		/* protects the fields up to @shared; taken in interrupts */
	/* Bit i is set while cores[i] is awake. */
	unsigned long awake_cores;
	/* Indexed like row->rules. The last one is for jobs that count for the device only. */
	struct job_list lists[MAX_JOB_LISTS];
	/* The records of ended jobs, kept to save an allocation for each new job */
	struct hlist_head spare_jobs;
	unsigned int num_spare_jobs;
	/* The job list of each scheduler that has a shared name; see engines_learn() */
	struct {
		const void *sched;
		struct job_list *list;
	} shared[MAX_SHARED_SCHEDS];

	/* A fence context above the low byte, and an index into @lists in it */
	atomic64_t list_cache[16];
	bool saw_job;

	/* State for detecting work that cannot be counted; see unseen.c */
	unsigned long unseen_flags;
	unsigned long pushbuf_jiffies;
	struct kprobe pushbuf_probe;
	struct delayed_work kfd_poll;

	struct clock *clock;
	struct pmu_engines *pmu;
	struct ttm_device *bdev;

	/* The cached total size of the GEM objects, and the time at which it expires */
	atomic64_t gem_bytes;
	atomic64_t gem_until_ns;
};

static inline struct job_list *device_list(struct gpu *gpu)
{
	return &gpu->lists[MAX_JOB_LISTS - 1];
}

/* All GPUs that the module tracks. Tracepoint probes walk this list under RCU. */
extern struct list_head gpus;

#define for_each_gpu(gpu)	list_for_each_entry_rcu((gpu), &gpus, node)

/* gpu.c */
void gpu_attach(struct drm_device *drm);
void gpu_detach(struct device *parent, struct drm_device *drm);
void gpu_unbinding(struct device *parent);
void gpus_rescan(void);
void gpus_rescan_soon(void);
void gpus_exit(void);

/* hotplug.c */
int hotplug_init(void);
void hotplug_exit(void);

/* family.c, or family_polled.c */
int family_register(void);
void family_unregister(void);

/* param.c */
int param_init(void);

/* hook.c */
struct hook {
	const char *name;
	void *probe;
	struct tracepoint *tracepoint;	/* NULL unless the probe is attached */
};

bool hook_kernel(struct hook *hook);
bool hook_module(struct hook *hook, struct module *module);
struct tracepoint *hook_find_in_module(const struct hook *hook, struct module *module);
void hook_remove(struct hook *hook);

/* engines.c */
int engines_start(struct gpu *gpu);
struct job_list *engines_find_list(struct gpu *gpu, const struct drm_gpu_scheduler *sched,
				   const struct dma_fence *fence, const void **unnamed_sched);
void engines_learn(struct gpu *gpu, const void *sched, struct dma_fence *hardware);

/* jobs.c */
int jobs_init(void (*first_job)(void));
void jobs_exit(void);
void jobs_stop(struct gpu *gpu);
void jobs_read(struct gpu *gpu, struct drm_telemetry_load *load);

/* unseen.c */
void unseen_start(struct gpu *gpu);
void unseen_stop(struct gpu *gpu);
void unseen_missed_job(struct gpu *gpu);
void unseen_job_ended(struct gpu *gpu);
void unseen_fenceless_job(struct gpu *gpu);
void unseen_check(struct gpu *gpu);

/* memory.c */
bool memory_start(struct gpu *gpu);
void memory_read(struct gpu *gpu, struct drm_telemetry_regions *regions);

#ifdef CONFIG_PM
int power_init(void);
void power_exit(void);
void power_scan(struct gpu *gpu, struct device *const *cores);
#else
static inline int power_init(void) { return 0; }
static inline void power_exit(void) {}
static inline void power_scan(struct gpu *gpu, struct device *const *cores) {}
#endif

#ifdef CONFIG_PM_DEVFREQ
void clock_exit(void);
bool clock_scan(struct gpu *gpu, struct device *core);
void clock_stop(struct gpu *gpu);
#else
static inline void clock_exit(void) {}
static inline bool clock_scan(struct gpu *gpu, struct device *core) { return false; }
static inline void clock_stop(struct gpu *gpu) {}
#endif

#ifdef CONFIG_PERF_EVENTS
void pmu_start(struct gpu *gpu);
void pmu_stop(struct gpu *gpu);
void pmu_read(struct gpu *gpu, struct drm_telemetry_load *load);
#else
static inline void pmu_start(struct gpu *gpu) {}
static inline void pmu_stop(struct gpu *gpu) {}
static inline void pmu_read(struct gpu *gpu, struct drm_telemetry_load *load) {}
#endif

#endif
