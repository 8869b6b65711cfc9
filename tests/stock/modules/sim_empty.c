// SPDX-License-Identifier: GPL-2.0-only
/*
 * Times empty jobs on a real scheduler, for tests/bench/counted/jobs.bash.
 *
 * Whatever this driver did for a job would make telemetry look cheaper, so it does as little
 * as a driver can. It has no ioctl, no buffers, no runtime PM and no interrupt: the task that
 * submits the jobs also signals their hardware fences. It takes v3d's names, so that
 * drm_telemetry.ko treats it as a real driver with engines.
 *
 * Writing to one of these parameters runs that many jobs, after a tenth as many to warm up.
 * Reading it gives the time that they took, in nanoseconds.
 *
 * alone  Each job ends before the next is submitted, so the engine goes idle every time.
 * full   The ring is refilled whenever it is half empty, so the engine never goes idle.
 */

#include <linux/dma-fence.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/slab.h>

#include <drm/drm_ioctl.h>
#include <drm/drm_telemetry.h>

#define RING_DEPTH	64

struct pattern {
	unsigned int batch;	/* how many jobs are submitted, and then ended, at a time */
	unsigned int kept;	/* how many stay in the ring meanwhile */
	u64 elapsed_ns;
};

static bool engine = true;
module_param(engine, bool, 0);
MODULE_PARM_DESC(engine, "Call drm_sched_set_engine(), if the kernel has it");

static struct platform_device *pdev;
static struct drm_device *drm;
static struct drm_gpu_scheduler sched;
static struct drm_sched_entity entity;
static DEFINE_SPINLOCK(fence_lock);
static u64 fence_context, fence_seqno;
static atomic_t unfreed;

/* The submitted jobs that have not ended are those from @tail up to @head. */
static struct drm_sched_fence *ring[RING_DEPTH];
static unsigned int head, tail;

static const char *fence_name(struct dma_fence *fence)
{
	return KBUILD_MODNAME;
}

static const struct dma_fence_ops fence_ops = {
	.get_driver_name = fence_name,
	.get_timeline_name = fence_name,
};

static struct dma_fence *run_job(struct drm_sched_job *job)
{
	struct dma_fence *fence = kmalloc(sizeof(*fence), GFP_KERNEL | __GFP_NOFAIL);

	dma_fence_init(fence, &fence_ops, &fence_lock, fence_context, ++fence_seqno);

	return fence;
}

static void free_job(struct drm_sched_job *job)
{
	drm_sched_job_cleanup(job);
	kfree(job);
	atomic_dec(&unfreed);
}

static const struct drm_sched_backend_ops sched_ops = {
	.run_job = run_job,
	.free_job = free_job,
};

static int submit_job(void)
{
	struct drm_sched_job *job = kzalloc(sizeof(*job), GFP_KERNEL);

	if (!job || compat_sched_job_init(job, &entity)) {
		kfree(job);
		return -ENOMEM;
	}

	atomic_inc(&unfreed);
	drm_sched_job_arm(job);
	dma_fence_get(&job->s_fence->finished);
	ring[head++ % RING_DEPTH] = job->s_fence;
	drm_sched_entity_push_job(job);

	return 0;
}

/* Wait until all submitted jobs are in the ring, and end all but the last @kept. */
static void end_jobs(unsigned int kept)
{
	if (head != tail)
		dma_fence_wait(&ring[(head - 1) % RING_DEPTH]->scheduled, false);

	while (head - tail > kept) {
		struct drm_sched_fence *fence = ring[tail++ % RING_DEPTH];

		dma_fence_signal(fence->parent);
		dma_fence_put(&fence->finished);
	}
}

static int run_jobs(const struct pattern *pattern, unsigned int count)
{
	int ret = 0;

	while (!ret && count--) {
		ret = submit_job();
		if (head - tail == pattern->kept + pattern->batch)
			end_jobs(pattern->kept);
	}

	return ret;
}

/*
 * Some of the work for the last jobs, such as freeing their fences after an RCU grace
 * period, comes after the clock is read. The same work for the warm-up takes its place.
 */
static int pattern_run(const char *text, const struct kernel_param *param)
{
	struct pattern *pattern = param->arg;
	unsigned int count;
	u64 start_ns;
	int ret;

	if (THIS_MODULE->state != MODULE_STATE_LIVE)
		return -EBUSY;

	ret = kstrtouint(text, 0, &count) ?: run_jobs(pattern, count / 10);
	start_ns = ktime_get_ns();
	ret = ret ?: run_jobs(pattern, count);
	pattern->elapsed_ns = ktime_get_ns() - start_ns;

	end_jobs(0);
	while (atomic_read(&unfreed))
		schedule_timeout_uninterruptible(1);

	return ret;
}

static int pattern_show(char *text, const struct kernel_param *param)
{
	const struct pattern *pattern = param->arg;

	return sysfs_emit(text, "%llu\n", pattern->elapsed_ns);
}

static const struct kernel_param_ops pattern_ops = { .set = pattern_run, .get = pattern_show };
static struct pattern alone = { .batch = 1 };
static struct pattern full = { .batch = RING_DEPTH / 2, .kept = RING_DEPTH / 2 };

module_param_cb(alone, &pattern_ops, &alone, 0600);
module_param_cb(full, &pattern_ops, &full, 0600);

static const struct file_operations fops = {
	.owner = THIS_MODULE,
	.fop_flags = FOP_UNSIGNED_OFFSET,
	.open = drm_open,
	.release = drm_release,
};

static struct drm_driver driver = {
	.driver_features = DRIVER_RENDER,
	.name = "v3d",
	.desc = "Empty jobs",
	.fops = &fops,
#ifdef CONFIG_DRM_TELEMETRY
	.telemetry = &(const struct drm_telemetry_funcs) { .get_load = drm_telemetry_busy_load },
#endif
};

static int __init empty_init(void)
{
	struct drm_gpu_scheduler *scheds = &sched;
	int ret;

	compat_driver_init(&driver);
	fence_context = dma_fence_context_alloc(1);

	pdev = platform_device_register_simple(KBUILD_MODNAME, PLATFORM_DEVID_NONE, NULL, 0);
	if (IS_ERR(pdev))
		return PTR_ERR(pdev);

	drm = drm_dev_alloc(&driver, &pdev->dev);
	ret = PTR_ERR_OR_ZERO(drm);
	if (ret)
		goto err_unregister;

	ret = compat_sched_init(&sched, &sched_ops, RING_DEPTH, "v3d_render", &pdev->dev);
	if (ret)
		goto err_put;
	if (engine)
		compat_sched_set_engine(&sched, drm, "render", 1);

	ret = drm_sched_entity_init(&entity, DRM_SCHED_PRIORITY_NORMAL, &scheds, 1, NULL);
	if (ret)
		goto err_fini;

	ret = drm_dev_register(drm, 0);
	if (!ret)
		return 0;

	drm_sched_entity_destroy(&entity);
err_fini:
	drm_sched_fini(&sched);
err_put:
	drm_dev_put(drm);
err_unregister:
	platform_device_unregister(pdev);

	return ret;
}
module_init(empty_init);

static void __exit empty_exit(void)
{
	drm_dev_unregister(drm);
	drm_sched_entity_destroy(&entity);
	drm_sched_fini(&sched);
	drm_dev_put(drm);
	platform_device_unregister(pdev);
}
module_exit(empty_exit);

MODULE_DESCRIPTION("Times empty jobs on the GPU scheduler");
MODULE_LICENSE("GPL");
