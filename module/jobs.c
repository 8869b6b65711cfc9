// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Counts a job as busy time from when it is handed to the hardware until its
 * fence signals. A tracepoint reports the start, and a callback on the job's
 * fence reports the end.
 *
 * A second tracepoint for the end would not work. Starts and ends would stay
 * out of balance for good after a single job that was already running when this
 * module loaded, or that a driver completed by itself, bypassing the
 * tracepoint.
 */

#include <linux/cleanup.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/tracepoint.h>

#include <drm/gpu_scheduler.h>

#include "compat/fence.h"
#include "gpu.h"

#define MAX_SPARE_JOBS	64

struct job {
	struct dma_fence_cb cb;
	struct gpu *gpu;
	struct dma_fence *fence;		/* holds a reference */
	struct job_list *list;
	const void *unnamed_sched;		/* its scheduler, if engines_learn() is needed */

	/* Protected by gpu->lock */
	struct hlist_node node;			/* in list->jobs, or in gpu->spare_jobs */
	bool dropped;				/* jobs_drop() will end this job */
	struct job *next_dropped;
};

static void (*on_first_job)(void);

static struct job *job_alloc(struct gpu *gpu)
{
	struct job *job = hlist_entry_safe(gpu->spare_jobs.first, struct job, node);

	lockdep_assert_held(&gpu->lock);

	if (!job)
		return kmalloc(sizeof(*job), GFP_NOWAIT | __GFP_NOWARN);

	__hlist_del(&job->node);
	gpu->num_spare_jobs--;

	return job;
}

/* Stop counting @job, and free it. The caller must drop the reference on its fence. */
static void job_end(struct gpu *gpu, struct job *job, u64 at_ns)
{
	struct job_list *list = job->list;

	lockdep_assert_held(&gpu->lock);

	__hlist_del(&job->node);
	list->ended_ns = max(list->ended_ns, at_ns);
	if (hlist_empty(&list->jobs))
		drm_telemetry_tracker_end(list->engine, list->ended_ns);

	if (gpu->num_spare_jobs == MAX_SPARE_JOBS) {
		kfree(job);
	} else {
		hlist_add_head(&job->node, &gpu->spare_jobs);
		gpu->num_spare_jobs++;
	}
}

static void job_signalled(struct dma_fence *fence, struct dma_fence_cb *cb)
{
	struct job *job = container_of(cb, struct job, cb);
	struct gpu *gpu = job->gpu;

	scoped_guard(spinlock_irqsave, &gpu->lock) {
		if (job->dropped)
			return;

		unseen_job_ended(gpu);
		if (gpu->row->load == LOAD_SCHED && !fence->error) {
			struct dma_fence *hardware =
				container_of(fence, struct drm_sched_fence, finished)->parent;

			if (!hardware)
				unseen_fenceless_job(gpu);
			else if (job->unnamed_sched)
				engines_learn(gpu, job->unnamed_sched, hardware);
		}

		/*
		 * End the job at the fence's timestamp, not at the current time: a
		 * task waiting for the fence may have run in between.
		 */
		job_end(gpu, job, ktime_to_ns(fence->timestamp));
	}

	dma_fence_put(fence);
}

/* End a job that has no callback on its fence. */
static void job_abandon(struct gpu *gpu, struct job *job, u64 at_ns)
{
	struct dma_fence *fence = job->fence;

	scoped_guard(spinlock_irqsave, &gpu->lock)
		job_end(gpu, job, at_ns);
	dma_fence_put(fence);
}

static void job_begin(struct gpu *gpu, struct dma_fence *fence, struct job_list *list,
		      const void *unnamed_sched)
{
	struct job *job;

	if (!READ_ONCE(gpu->saw_job)) {
		WRITE_ONCE(gpu->saw_job, true);
		on_first_job();
	}

	scoped_guard(spinlock_irqsave, &gpu->lock) {
		job = job_alloc(gpu);
		if (!job) {
			unseen_missed_job(gpu);
			return;
		}

		job->gpu = gpu;
		job->fence = dma_fence_get(fence);
		job->list = list;
		job->unnamed_sched = unnamed_sched;
		job->dropped = false;

		if (hlist_empty(&list->jobs))
			drm_telemetry_tracker_begin(list->engine, ktime_get_ns());
		hlist_add_head(&job->node, &list->jobs);
	}

	/*
	 * This fails if the fence has already signalled. The job has not
	 * reached the hardware yet, so that can only mean that it was
	 * cancelled.
	 */
	if (dma_fence_add_callback(fence, &job->cb, job_signalled))
		job_abandon(gpu, job, 0);
}

/*
 * End and free jobs without waiting for their fences. If @all is false, drop
 * only the jobs whose fence has no reference left but ours. Such a fence will
 * never signal: a scheduler that is destroyed with jobs pending just drops its
 * references.
 *
 * Calls for one GPU must not overlap, because a dropped job stays on its list until
 * it has ended. The core's lock orders the readings, and jobs_stop() follows the last.
 */
static void jobs_drop(struct gpu *gpu, bool all)
{
	struct job *job, *dropped = NULL;
	unsigned long flags;
	unsigned int i;

	spin_lock_irqsave(&gpu->lock, flags);
	for (i = 0; i < MAX_JOB_LISTS; i++) {
		hlist_for_each_entry(job, &gpu->lists[i].jobs, node) {
			if (!all && kref_read(&job->fence->refcount) > 1)
				continue;
			job->dropped = true;
			job->next_dropped = dropped;
			dropped = job;
		}
	}
	spin_unlock_irqrestore(&gpu->lock, flags);

	while ((job = dropped)) {
		dropped = job->next_dropped;
		/* This takes the fence's lock, so it waits for a running job_signalled(). */
		dma_fence_remove_callback(job->fence, &job->cb);
		job_abandon(gpu, job, ktime_get_ns());
	}
}

static bool runs_jobs_of(const struct gpu *gpu, const struct device *dev)
{
	unsigned int i;

	if (gpu->row->load != LOAD_SCHED || !dev)
		return false;

	for (i = 0; i < MAX_CORES; i++)
		if (READ_ONCE(gpu->cores[i]) == dev)
			return true;

	return gpu->drm->dev == dev;
}

static void sched_job_begin(struct gpu *gpu, const struct drm_gpu_scheduler *sched,
			    struct dma_fence *fence)
{
	const void *unnamed_sched = NULL;
	struct job_list *list = engines_find_list(gpu, sched, fence, &unnamed_sched);

	if (list->engine)
		job_begin(gpu, fence, list, unnamed_sched);
}

static void probe_run_job(void *unused, struct drm_sched_job *job, struct drm_sched_entity *entity)
{
	struct gpu *gpu;

	guard(rcu)();
	for_each_gpu(gpu)
		if (runs_jobs_of(gpu, job->sched->dev))
			sched_job_begin(gpu, job->sched, &job->s_fence->finished);
}

/*
 * A fence has no pointer to its device. But the lock of a virtio-gpu fence is
 * embedded in the driver's private structure, dev_private. So the fence belongs
 * to the GPU whose dev_private is the highest address not above that lock.
 */
static void probe_fence_emit(void *unused, struct dma_fence *fence)
{
	const void *lock = dma_fence_spinlock(fence);
	struct gpu *gpu, *owner = NULL;

	guard(rcu)();
	for_each_gpu(gpu)
		if (gpu->row->load == LOAD_FENCES && gpu->drm->dev_private &&
		    gpu->drm->dev_private <= lock &&
		    (!owner || gpu->drm->dev_private > owner->drm->dev_private))
			owner = gpu;

	if (owner && !strcmp(fence_driver(fence), owner->row->name))
		job_begin(owner, fence, device_list(owner), NULL);
}

static struct hook fence_hook = { "dma_fence_emit", probe_fence_emit };

/* The new and the old name of the same tracepoint. A kernel has only one of them. */
static struct hook sched_hooks[] = {
	{ "drm_sched_job_run", probe_run_job },
	{ "drm_run_job", probe_run_job },
};

/*
 * The number of loaded modules, other than gpu_sched, that contain a copy of
 * the scheduler. AMD's packaged driver brings one. The structures of such a
 * copy may differ from those in our headers, so we cannot track its jobs.
 */
static atomic_t foreign_schedulers;

static int module_changed(struct notifier_block *nb, unsigned long state, void *data)
{
	struct module *module = ((struct tp_module *)data)->mod;
	bool coming = state == MODULE_STATE_COMING;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(sched_hooks); i++) {
		struct hook *hook = &sched_hooks[i];

		if (!hook_find_in_module(hook, module))
			continue;

		if (strcmp(module->name, "gpu_sched"))
			atomic_add(coming ? 1 : -1, &foreign_schedulers);
		else if (coming)
			hook_module(hook, module);
		else
			hook_remove(hook);
	}

	return NOTIFY_OK;
}

static struct notifier_block module_nb = { .notifier_call = module_changed };

/*
 * For a GPU on which no job has been seen yet: return true if that means it is
 * idle, and false if it could be running jobs that we cannot see.
 */
static bool silence_is_idle(const struct gpu *gpu)
{
	if (gpu->row->load == LOAD_FENCES)
		return fence_hook.tracepoint;

	return !gpu->row->needs_first_job && READ_ONCE(gpu->cores[0]) &&
	       !atomic_read(&foreign_schedulers) &&
	       (READ_ONCE(sched_hooks[0].tracepoint) || READ_ONCE(sched_hooks[1].tracepoint));
}

void jobs_read(struct gpu *gpu, struct drm_telemetry_load *load)
{
	jobs_drop(gpu, false);
	if (READ_ONCE(gpu->saw_job) || silence_is_idle(gpu))
		drm_telemetry_tracker_read(&gpu->tel->tracker, load);
}

void jobs_stop(struct gpu *gpu)
{
	struct hlist_node *next;
	struct job *job;

	jobs_drop(gpu, true);
	/* Wait for any job_signalled() that has unlinked its job but not yet returned. */
	synchronize_rcu();

	hlist_for_each_entry_safe(job, next, &gpu->spare_jobs, node)
		kfree(job);
}

/* @first_job is called when a GPU's first job is seen. It may be called in any context. */
int __init jobs_init(void (*first_job)(void))
{
	int ret;

	on_first_job = first_job;
	ret = register_tracepoint_module_notifier(&module_nb);
	if (ret)
		return ret;

	if (!hook_kernel(&sched_hooks[0]))
		hook_kernel(&sched_hooks[1]);
	hook_kernel(&fence_hook);

	return 0;
}

void jobs_exit(void)
{
	unregister_tracepoint_module_notifier(&module_nb);
	hook_remove(&sched_hooks[0]);
	hook_remove(&sched_hooks[1]);
	hook_remove(&fence_hook);
}
