// SPDX-License-Identifier: GPL-2.0-only
/*
 * One queue of the simulated GPU. A work item submits jobs to a real scheduler,
 * which hands them to a ring, where an hrtimer ends them one after another.
 */

#include <linux/cleanup.h>
#include <linux/dma-fence.h>
#include <linux/hrtimer.h>
#include <linux/math64.h>
#include <linux/pm_runtime.h>
#include <linux/slab.h>
#include <linux/wait.h>
#include <linux/workqueue.h>

#include <drm/gpu_scheduler.h>

#include "sim_config.h"
#include "sim_ring.h"

#define RING_DEPTH	3
#define KILLED_JOBS	2
#define WATCHDOG_NS	(200 * NSEC_PER_MSEC)
/* Keeps a schedule of tiny jobs from taking a whole CPU. */
#define MIN_PERIOD_NS	(100 * NSEC_PER_USEC)

struct sim_ring {
	struct sim_gpu *gpu;
	char name[SIM_NAME_SIZE];
	const char *timeline;
	u64 context;
	struct drm_gpu_scheduler sched;
	struct drm_sched_entity entity;
	struct hrtimer period_timer;
	struct work_struct submit_work;
	struct hrtimer job_timer;
	wait_queue_head_t freed;

	/* Under sim_gpu.lock */
	u64 period_ns;
	u64 job_ns;
	u64 next_job_ns;
	unsigned int pending;
	struct list_head fences;	/* of the jobs in the ring; the first one runs */
	u64 seqno;
	u64 end_ns;
	struct sim_busy busy;
	bool resubmit;
	bool closing;
	enum sim_upset upset;
};

struct sim_job {
	struct drm_sched_job base;
	struct sim_ring *ring;
	enum sim_job_fault fault;
};

struct sim_fence {
	struct dma_fence base;		/* first, for dma_fence_free() */
	spinlock_t lock;		/* for base */
	struct list_head link;
	struct sim_ring *ring;
	enum sim_job_fault fault;
};

static struct sim_job *to_job(struct drm_sched_job *base)
{
	return container_of(base, struct sim_job, base);
}

static const char *fence_driver_name(struct dma_fence *fence)
{
	return KBUILD_MODNAME;
}

static const char *fence_timeline_name(struct dma_fence *fence)
{
	return container_of(fence, struct sim_fence, base)->ring->timeline;
}

static const struct dma_fence_ops fence_ops = {
	.get_driver_name = fence_driver_name,
	.get_timeline_name = fence_timeline_name,
};

static bool fence_hangs(const struct sim_fence *fence)
{
	return fence->fault == SIM_JOB_HANG_RESUBMIT || fence->fault == SIM_JOB_HANG_CANCEL;
}

static bool enters_ring(enum sim_job_fault fault)
{
	return fault != SIM_JOB_NULL && fault != SIM_JOB_REFUSED && fault != SIM_JOB_SIGNALLED;
}

/* Signal a fence that has left the ring, and drop the ring's references. */
static void fence_complete(struct sim_fence *fence, int error)
{
	struct device *dev = fence->ring->gpu->dev;

	if (error)
		dma_fence_set_error(&fence->base, error);
	dma_fence_signal(&fence->base);
	dma_fence_put(&fence->base);

	pm_runtime_mark_last_busy(dev);
	pm_runtime_put_autosuspend(dev);
}

static void ring_count(struct sim_ring *ring, int jobs)
{
	u64 now_ns = ktime_get_ns();

	lockdep_assert_held(&ring->gpu->lock);

	sim_busy_add(&ring->busy, now_ns, jobs);
	sim_busy_add(&ring->gpu->busy, now_ns, jobs);
}

struct sim_busy *sim_ring_busy(struct sim_ring *ring)
{
	return &ring->busy;
}

static struct sim_fence *ring_running(struct sim_ring *ring)
{
	return list_first_entry_or_null(&ring->fences, struct sim_fence, link);
}

static void ring_run_for(struct sim_ring *ring, u64 ns)
{
	ring->end_ns = ktime_get_ns() + ns;
	hrtimer_start(&ring->job_timer, ring->end_ns, HRTIMER_MODE_ABS);
}

static void ring_start_first(struct sim_ring *ring)
{
	struct sim_fence *fence = ring_running(ring);

	if (fence)
		ring_run_for(ring, fence_hangs(fence) ? WATCHDOG_NS : ring->job_ns);
}

/* Take the running job out of the ring if its time is up. */
static struct sim_fence *ring_retire(struct sim_ring *ring)
{
	struct sim_fence *fence;

	guard(spinlock_irqsave)(&ring->gpu->lock);

	/* The timer may have been set again while this waited for the lock. */
	fence = ring_running(ring);
	if (!fence || ktime_get_ns() < ring->end_ns)
		return NULL;

	/*
	 * Report the hang again and again until the ring is reset, because the scheduler
	 * cancels its timeout whenever it frees a job.
	 */
	if (fence_hangs(fence)) {
		ring->resubmit = fence->fault == SIM_JOB_HANG_RESUBMIT;
		drm_sched_fault(&ring->sched);
		ring_start_first(ring);
		return NULL;
	}

	list_del(&fence->link);
	ring_start_first(ring);
	ring_count(ring, -1);

	return fence;
}

static enum hrtimer_restart ring_interrupt(struct hrtimer *timer)
{
	struct sim_fence *fence = ring_retire(container_of(timer, struct sim_ring, job_timer));

	if (fence)
		fence_complete(fence, fence->fault == SIM_JOB_ERROR ? -EIO : 0);

	return HRTIMER_NORESTART;
}

static void ring_abort(struct sim_ring *ring, int error)
{
	struct sim_fence *fence, *next;
	LIST_HEAD(fences);

	scoped_guard(spinlock_irqsave, &ring->gpu->lock) {
		list_splice_init(&ring->fences, &fences);
		list_for_each_entry(fence, &fences, link)
			ring_count(ring, -1);
	}

	list_for_each_entry_safe(fence, next, &fences, link)
		fence_complete(fence, error);
}

static bool ring_push(struct sim_ring *ring, struct sim_fence *fence)
{
	guard(spinlock_irqsave)(&ring->gpu->lock);

	if (ring->closing)
		return false;

	spin_lock_init(&fence->lock);
	dma_fence_init(&fence->base, &fence_ops, &fence->lock, ring->context, ++ring->seqno);
	dma_fence_get(&fence->base);
	list_add_tail(&fence->link, &ring->fences);
	if (list_is_singular(&ring->fences))
		ring_start_first(ring);

	return true;
}

/* As in panfrost and panthor, the device is woken here, after the scheduler's tracepoint. */
static struct dma_fence *ring_hand_over(struct sim_ring *ring, enum sim_job_fault fault)
{
	struct sim_fence *fence __free(kfree) = kzalloc(sizeof(*fence), GFP_KERNEL);
	int ret;

	if (!fence)
		return ERR_PTR(-ENOMEM);
	if (fault == SIM_JOB_NULL)
		return NULL;
	if (fault == SIM_JOB_REFUSED)
		return ERR_PTR(-EINVAL);
	if (fault == SIM_JOB_SIGNALLED)
		return dma_fence_get_stub();

	ret = pm_runtime_resume_and_get(ring->gpu->dev);
	if (ret)
		return ERR_PTR(ret);

	fence->ring = ring;
	fence->fault = fault;
	if (!ring_push(ring, fence)) {
		pm_runtime_put_autosuspend(ring->gpu->dev);
		return ERR_PTR(-ENODEV);
	}

	return &no_free_ptr(fence)->base;
}

static struct dma_fence *ring_run_job(struct drm_sched_job *base)
{
	struct sim_job *job = to_job(base);
	struct sim_ring *ring = job->ring;
	struct dma_fence *fence;

	scoped_guard(spinlock_irqsave, &ring->gpu->lock) {
		ring_count(ring, 1);
		ring->gpu->faults += job->fault != SIM_JOB_SOUND;
	}

	fence = ring_hand_over(ring, job->fault);
	if (IS_ERR(fence) || !enters_ring(job->fault)) {
		guard(spinlock_irqsave)(&ring->gpu->lock);
		ring_count(ring, -1);
	}

	/* The fault applies once: if a reset resubmits the job, it runs normally. */
	job->fault = SIM_JOB_SOUND;

	return fence;
}

static enum drm_gpu_sched_stat ring_reset(struct drm_sched_job *base)
{
	struct sim_ring *ring = to_job(base)->ring;
	bool resubmit;

	drm_sched_stop(&ring->sched, base);
	ring_abort(ring, -ETIME);

	scoped_guard(spinlock_irqsave, &ring->gpu->lock) {
		resubmit = ring->resubmit;
		ring->gpu->resets++;
	}

	/* drm_sched_start() cancels the jobs that have no new hardware fence. */
	if (resubmit)
		drm_sched_resubmit_jobs(&ring->sched);
	compat_sched_start(&ring->sched);

	return DRM_GPU_SCHED_STAT_RESET;
}

static void ring_add_pending(struct sim_ring *ring, int jobs)
{
	lockdep_assert_held(&ring->gpu->lock);

	ring->gpu->pending += jobs;
	ring->pending += jobs;
	if (!ring->pending)
		wake_up(&ring->freed);
}

/* Take the lock, so that whoever freed the last job has finished using the ring. */
static bool ring_is_drained(struct sim_ring *ring)
{
	guard(spinlock_irqsave)(&ring->gpu->lock);

	return !ring->pending;
}

static void ring_free_job(struct drm_sched_job *base)
{
	struct sim_ring *ring = to_job(base)->ring;
	bool killed = base->s_fence->finished.error == -ESRCH;

	drm_sched_job_cleanup(base);
	kfree(to_job(base));

	guard(spinlock_irqsave)(&ring->gpu->lock);
	ring->gpu->killed += killed;
	ring_add_pending(ring, -1);
	queue_work(system_freezable_wq, &ring->submit_work);
}

static const struct drm_sched_backend_ops ring_ops = {
	.run_job = ring_run_job,
	.timedout_job = ring_reset,
	.free_job = ring_free_job,
};

/*
 * Return whether to submit a job now, and count it as pending if so. A job that is due
 * while the ring is full is dropped, like a late frame.
 */
static bool ring_reserve(struct sim_ring *ring, enum sim_job_fault *fault)
{
	u64 now_ns, late_ns;
	bool due;

	guard(spinlock_irqsave)(&ring->gpu->lock);

	if (!ring->job_ns || ring->closing)
		return false;

	/* A saturating load keeps the ring full, unless its jobs never get there. */
	*fault = ring->gpu->fault;
	due = ring->job_ns == ring->period_ns && enters_ring(*fault);

	now_ns = ktime_get_ns();
	if (now_ns >= ring->next_job_ns) {
		div64_u64_rem(now_ns - ring->next_job_ns, ring->period_ns, &late_ns);
		ring->next_job_ns = now_ns - late_ns + ring->period_ns;
		hrtimer_start(&ring->period_timer, ring->next_job_ns, HRTIMER_MODE_ABS);
		due = true;
	}

	if (!due || ring->pending == RING_DEPTH)
		return false;

	ring_add_pending(ring, 1);

	return true;
}

/* Give the entity a job that is already counted as pending. */
static int ring_queue_job(struct sim_ring *ring, enum sim_job_fault fault)
{
	struct sim_job *job = kzalloc(sizeof(*job), GFP_KERNEL);

	if (!job || compat_sched_job_init(&job->base, &ring->entity)) {
		kfree(job);
		scoped_guard(spinlock_irqsave, &ring->gpu->lock)
			ring_add_pending(ring, -1);
		return -ENOMEM;
	}

	job->ring = ring;
	job->fault = fault;
	drm_sched_job_arm(&job->base);
	drm_sched_entity_push_job(&job->base);

	return 0;
}

static void ring_submit(struct work_struct *work)
{
	struct sim_ring *ring = container_of(work, struct sim_ring, submit_work);
	enum sim_job_fault fault;

	while (ring_reserve(ring, &fault))
		if (ring_queue_job(ring, fault))
			return;
}

static enum hrtimer_restart ring_period_ends(struct hrtimer *timer)
{
	struct sim_ring *ring = container_of(timer, struct sim_ring, period_timer);

	queue_work(system_freezable_wq, &ring->submit_work);

	return HRTIMER_NORESTART;
}

/* The new job length also applies to the jobs in the ring, so 0 ends them at once. */
void sim_ring_set_load(struct sim_ring *ring, u64 period_ns, u64 job_ns)
{
	u64 now_ns = ktime_get_ns();

	lockdep_assert_held(&ring->gpu->lock);

	if (period_ns && period_ns < MIN_PERIOD_NS) {
		job_ns = div64_u64(min(job_ns, period_ns) * MIN_PERIOD_NS, period_ns);
		period_ns = MIN_PERIOD_NS;
	}
	job_ns = min(job_ns, period_ns);

	if (ring_running(ring) && ring->end_ns > now_ns && ring->job_ns && job_ns != ring->job_ns)
		ring_run_for(ring,
			     mul_u64_u64_div_u64(ring->end_ns - now_ns, job_ns, ring->job_ns));
	if (period_ns != ring->period_ns || !ring->job_ns)
		ring->next_job_ns = now_ns;

	ring->period_ns = period_ns;
	ring->job_ns = job_ns;
	if (job_ns)
		queue_work(system_freezable_wq, &ring->submit_work);
}

/*
 * @name names both the scheduler and its fences' timeline, unless it has the form
 * SCHEDULER@TIMELINE. The scheduler counts for an engine of its own name with @capacity, or
 * for no engine if @capacity is 0.
 */
struct sim_ring *sim_ring_create(struct sim_gpu *gpu, const char *name, u32 capacity)
{
	struct sim_ring *ring __free(kfree) = kzalloc(sizeof(*ring), GFP_KERNEL);
	struct drm_gpu_scheduler *sched;
	char *timeline;
	int ret;

	if (!ring)
		return ERR_PTR(-ENOMEM);

	/* The scheduler uses its name as a printf format. */
	if (strchr(name, '%'))
		return ERR_PTR(dev_err_probe(gpu->dev, -EINVAL, "an engine's name has a %%\n"));

	strscpy(ring->name, name, sizeof(ring->name));
	timeline = ring->name;
	strsep(&timeline, "@");
	ring->timeline = timeline ?: ring->name;
	ring->gpu = gpu;
	ring->context = dma_fence_context_alloc(1);
	INIT_LIST_HEAD(&ring->fences);
	INIT_WORK(&ring->submit_work, ring_submit);
	init_waitqueue_head(&ring->freed);
	hrtimer_setup(&ring->period_timer, ring_period_ends, CLOCK_MONOTONIC, HRTIMER_MODE_ABS);
	hrtimer_setup(&ring->job_timer, ring_interrupt, CLOCK_MONOTONIC, HRTIMER_MODE_ABS);

	sched = &ring->sched;
	ret = compat_sched_init(sched, &ring_ops, RING_DEPTH, ring->name, gpu->dev);
	if (ret)
		return ERR_PTR(ret);

	compat_sched_set_engine(sched, gpu->drm, capacity ? ring->name : NULL, capacity);

	ret = drm_sched_entity_init(&ring->entity, DRM_SCHED_PRIORITY_NORMAL, &sched, 1, NULL);
	if (ret) {
		drm_sched_fini(sched);
		return ERR_PTR(ret);
	}

	return no_free_ptr(ring);
}

/* Free the jobs of a scheduler that no longer runs, without telling it that they are done. */
static void ring_drop_jobs(struct sim_ring *ring)
{
	struct drm_sched_job *job, *next;

	list_for_each_entry_safe(job, next, &ring->sched.pending_list, list) {
		if (job->s_fence->parent)
			dma_fence_remove_callback(job->s_fence->parent, &job->cb);
		dma_fence_signal(&job->s_fence->finished);
		list_del_init(&job->list);
		ring_free_job(job);
	}
}

/*
 * Destroy the entity and stop submitting jobs. The jobs in the ring keep running. Do not
 * call this while a job with a hang fault is pending.
 */
int sim_ring_upset(struct sim_ring *ring, enum sim_upset upset)
{
	unsigned int i, queued = upset == SIM_UPSET_KILL ? KILLED_JOBS : 0;
	int ret = 0;

	scoped_guard(spinlock_irqsave, &ring->gpu->lock) {
		if (ring->closing)
			return -EBUSY;

		ring->closing = true;
		ring->upset = upset;
		ring_add_pending(ring, queued);
	}

	flush_work(&ring->submit_work);
	for (i = 0; i < queued; i++)
		ret = ring_queue_job(ring, SIM_JOB_SOUND) ?: ret;
	drm_sched_entity_fini(&ring->entity);

	if (upset == SIM_UPSET_STOP) {
		drm_sched_stop(&ring->sched, NULL);
	} else if (upset == SIM_UPSET_FINI) {
		drm_sched_fini(&ring->sched);
	} else if (upset == SIM_UPSET_DROP) {
		compat_sched_pause(&ring->sched);
		ring_drop_jobs(ring);
	}

	return ret;
}

/* Jobs that are pending end with -ENODEV. */
void sim_ring_destroy(struct sim_ring *ring)
{
	scoped_guard(spinlock_irqsave, &ring->gpu->lock)
		ring->closing = true;

	hrtimer_cancel(&ring->period_timer);
	ring_abort(ring, -ENODEV);
	hrtimer_cancel(&ring->job_timer);
	if (ring->upset == SIM_UPSET_STOP || ring->upset == SIM_UPSET_FINI)
		ring_drop_jobs(ring);
	wait_event(ring->freed, ring_is_drained(ring));

	/*
	 * Wait for work in flight: a reset restarts the scheduler, and each freed job
	 * queues submit_work.
	 */
	flush_work(&ring->submit_work);
	cancel_delayed_work_sync(&ring->sched.work_tdr);
	if (ring->upset == SIM_UPSET_NONE)
		drm_sched_entity_destroy(&ring->entity);
	if (ring->upset != SIM_UPSET_FINI)
		drm_sched_fini(&ring->sched);
	cancel_work_sync(&ring->submit_work);
	kfree(ring);
}
