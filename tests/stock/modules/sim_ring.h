/* SPDX-License-Identifier: GPL-2.0-only */

#ifndef __SIM_RING_H__
#define __SIM_RING_H__

#include <linux/spinlock.h>
#include <linux/types.h>

struct device;
struct drm_device;
struct sim_ring;

enum sim_job_fault {
	SIM_JOB_SOUND,
	SIM_JOB_ERROR,
	SIM_JOB_NULL,
	SIM_JOB_REFUSED,
	SIM_JOB_SIGNALLED,
	SIM_JOB_HANG_RESUBMIT,
	SIM_JOB_HANG_CANCEL,
};

enum sim_upset {
	SIM_UPSET_NONE,
	SIM_UPSET_KILL,
	SIM_UPSET_STOP,
	SIM_UPSET_FINI,
	SIM_UPSET_DROP,
};

/*
 * Accumulates the time during which at least one job was running. As in panfrost, a job
 * counts from the call of run_job or, if the device is suspended then, from its resume
 * callback.
 */
struct sim_busy {
	unsigned int jobs;
	bool asleep;
	u64 since_ns;
	u64 total_ns;
};

/* What the rings of one device share */
struct sim_gpu {
	struct device *dev;
	struct drm_device *drm;

	spinlock_t lock;		/* protects the fields below, and the rings */
	enum sim_job_fault fault;	/* given to each new job */
	struct sim_busy busy;
	unsigned int pending;		/* jobs submitted and not yet freed */
	unsigned int faults;		/* jobs that have run with a fault */
	unsigned int killed;		/* jobs killed when their entity was destroyed */
	unsigned int resets;
};

static inline u64 sim_busy_read(const struct sim_busy *busy, u64 now_ns)
{
	/* A job can start after the caller has read @now_ns and before it takes the lock. */
	if (busy->jobs && !busy->asleep && now_ns > busy->since_ns)
		return busy->total_ns + now_ns - busy->since_ns;

	return busy->total_ns;
}

static inline void sim_busy_add(struct sim_busy *busy, u64 now_ns, int jobs)
{
	busy->total_ns = sim_busy_read(busy, now_ns);
	busy->since_ns = now_ns;
	busy->jobs += jobs;
}

struct sim_ring *sim_ring_create(struct sim_gpu *gpu, const char *name, u32 capacity);
int sim_ring_upset(struct sim_ring *ring, enum sim_upset upset);
void sim_ring_destroy(struct sim_ring *ring);

/* Call these under sim_gpu.lock. */
void sim_ring_set_load(struct sim_ring *ring, u64 period_ns, u64 job_ns);
struct sim_busy *sim_ring_busy(struct sim_ring *ring);

#endif /* __SIM_RING_H__ */
