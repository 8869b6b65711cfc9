/* SPDX-License-Identifier: GPL-2.0-only OR MIT */

#ifndef _DRM_SCHED_TELEMETRY_H_
#define _DRM_SCHED_TELEMETRY_H_

#include <linux/atomic.h>
#include <linux/ktime.h>

#include <drm/drm_telemetry.h>
#include <drm/gpu_scheduler.h>

#ifdef CONFIG_DRM_TELEMETRY

ktime_t drm_sched_telemetry_end_time(struct drm_sched_job *job);
void __drm_sched_telemetry_cleanup(struct drm_sched_job *job);
void drm_sched_telemetry_fini(struct drm_gpu_scheduler *sched);

/*
 * Count @job from the time @since. Call this before adding the scheduler's callback
 * to the hardware fence, because the callback may run at once and end the job.
 */
static inline void drm_sched_telemetry_begin(struct drm_sched_job *job, ktime_t since)
{
	struct drm_sched_telemetry *t = &job->sched->telemetry;

	if (!t->id || job->telemetry_id)
		return;

	job->telemetry_id = t->id;
	if (atomic_inc_return(&t->jobs) == 1)
		drm_telemetry_engine_begin_at(t->engine, since);
}

/* Take @job out of its scheduler's count. Returns true if that leaves the scheduler idle. */
static inline bool drm_sched_telemetry_remove(struct drm_sched_job *job)
{
	struct drm_sched_telemetry *t = &job->sched->telemetry;
	u32 id = job->telemetry_id;

	if (!id)
		return false;

	/* The ids differ if drm_sched_fini() has already stopped counting the job. */
	job->telemetry_id = 0;
	return id == READ_ONCE(t->id) && atomic_dec_and_test(&t->jobs);
}

/* Stop counting @job. @fence is its hardware fence if that is signalling now, or else NULL. */
static inline void drm_sched_telemetry_end(struct drm_sched_job *job, struct dma_fence *fence)
{
	struct drm_sched_telemetry *t = &job->sched->telemetry;
	ktime_t at;

	if (!drm_sched_telemetry_remove(job))
		return;

	at = fence ? fence->timestamp : drm_sched_telemetry_end_time(job);
	drm_telemetry_engine_end_at(t->engine, at);
}

/* Like drm_sched_telemetry_end(), but job->sched may be unset or already freed. */
static inline void drm_sched_telemetry_cleanup(struct drm_sched_job *job)
{
	if (job->telemetry_id)
		__drm_sched_telemetry_cleanup(job);
}

#else

static inline void drm_sched_telemetry_begin(struct drm_sched_job *job, ktime_t since) {}
static inline void drm_sched_telemetry_end(struct drm_sched_job *job, struct dma_fence *fence) {}
static inline void drm_sched_telemetry_cleanup(struct drm_sched_job *job) {}
static inline void drm_sched_telemetry_fini(struct drm_gpu_scheduler *sched) {}

#endif

#endif /* _DRM_SCHED_TELEMETRY_H_ */
