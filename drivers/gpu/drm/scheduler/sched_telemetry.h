/* SPDX-License-Identifier: GPL-2.0-only OR MIT */

#ifndef _DRM_SCHED_TELEMETRY_H_
#define _DRM_SCHED_TELEMETRY_H_

#include <drm/gpu_scheduler.h>

#ifdef CONFIG_DRM_TELEMETRY

void __drm_sched_telemetry_begin(struct drm_sched_job *job);
void __drm_sched_telemetry_end(struct drm_sched_job *job);
void drm_sched_telemetry_fini(struct drm_gpu_scheduler *sched);

/*
 * Start counting @job. Call this before adding the scheduler's callback to the
 * hardware fence, because the callback may run at once and end the job.
 */
static inline void drm_sched_telemetry_begin(struct drm_sched_job *job)
{
	if (job->sched->telemetry.dev)
		__drm_sched_telemetry_begin(job);
}

/*
 * Stop counting @job. If the job is not being counted, this does not
 * dereference job->sched, which may then be unset or already freed.
 */
static inline void drm_sched_telemetry_end(struct drm_sched_job *job)
{
	if (!hlist_unhashed_lockless(&job->telemetry_node))
		__drm_sched_telemetry_end(job);
}

#else

static inline void drm_sched_telemetry_begin(struct drm_sched_job *job) {}
static inline void drm_sched_telemetry_end(struct drm_sched_job *job) {}
static inline void drm_sched_telemetry_fini(struct drm_gpu_scheduler *sched) {}

#endif

#endif /* _DRM_SCHED_TELEMETRY_H_ */
