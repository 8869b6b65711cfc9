// SPDX-License-Identifier: GPL-2.0-only
/*
 * Replaces the simulator's sim_work.c and sim_telemetry.c, so that each queue runs real
 * jobs on its own drm_sched scheduler. The device's scheduler is called "sim", and an
 * engine's is named after its configfs directory. An engine's units share each job, so a
 * job takes job_us / capacity.
 *
 * Without CONFIG_DRM_TELEMETRY this makes no telemetry calls. With it, each scheduler is
 * passed to drm_sched_set_engine(), and the directories NAME@0 and NAME@1 are two
 * schedulers of the engine NAME.
 *
 * The platform device has three more files in sysfs:
 *
 * counts     The driver's own figures, as JSON. busy_ns is the time with a job on any
 *            queue, up to timestamp_ns, and each engine has its own. It also counts the
 *            jobs that are pending, are running, had faults or were killed, and the resets.
 * job_fault  What happens to each job from now on:
 *            none           it runs normally
 *            error          its fence signals with an error
 *            null           run_job returns NULL
 *            refused        run_job returns an error
 *            signalled      run_job returns a fence that has already signalled
 *            hang-resubmit  it hangs until the scheduler's timeout handler resets the
 *                           ring, and the ring's jobs then run again
 *            hang-cancel    the same, but the ring's jobs are cancelled
 * upset      Destroys each scheduler's entity for good, and leaves the rings running:
 *            kill           queues two more jobs first
 *            stop           then calls drm_sched_stop()
 *            fini           then calls drm_sched_fini()
 *            drop           then frees the jobs without telling the scheduler
 */

#include <linux/cleanup.h>
#include <linux/device.h>
#include <linux/module.h>
#include <linux/pm_runtime.h>
#include <linux/sysfs.h>

#include <drm/drm_managed.h>
#include <drm/drm_telemetry.h>

#include "sim_drv.h"
#include "sim_ring.h"

struct sim_work {
	struct sim_gpu gpu;
	struct sim_ring *rings[SIM_QUEUES];	/* under gpu.lock */
};

static const char *const job_fault_names[] = {
	[SIM_JOB_SOUND] = "none",
	[SIM_JOB_ERROR] = "error",
	[SIM_JOB_NULL] = "null",
	[SIM_JOB_REFUSED] = "refused",
	[SIM_JOB_SIGNALLED] = "signalled",
	[SIM_JOB_HANG_RESUBMIT] = "hang-resubmit",
	[SIM_JOB_HANG_CANCEL] = "hang-cancel",
};

static const char *const upset_names[] = {
	[SIM_UPSET_NONE] = "none",
	[SIM_UPSET_KILL] = "kill",
	[SIM_UPSET_STOP] = "stop",
	[SIM_UPSET_FINI] = "fini",
	[SIM_UPSET_DROP] = "drop",
};

void sim_driver_complete(struct drm_driver *driver, const struct sim_config *config)
{
#ifdef CONFIG_DRM_TELEMETRY
	static const struct drm_telemetry_funcs funcs = {
		.get_load = drm_telemetry_busy_load,
		.busy_source = DRM_TELEMETRY_BUSY_SOURCE_JOBS,
	};

	driver->telemetry = &funcs;
#endif
	compat_driver_init(driver);
}

void sim_hide_from_core(struct drm_device *drm)
{
}

/* The governor sees the work of all the queues, as it does in real drivers. */
u64 sim_work_busy(struct sim_device *sim, unsigned int queue, u64 now_ns)
{
	struct sim_work *work = sim->work;

	guard(spinlock_irqsave)(&work->gpu.lock);

	if (queue == SIM_DEVICE_QUEUE)
		return sim_busy_read(&work->gpu.busy, now_ns);
	if (!work->rings[queue])
		return 0;

	return sim_busy_read(sim_ring_busy(work->rings[queue]), now_ns) * sim_capacity(sim, queue);
}

static void sim_update_ring(struct sim_device *sim, unsigned int queue)
{
	guard(spinlock_irqsave)(&sim->work->gpu.lock);

	if (sim->work->rings[queue])
		sim_ring_set_load(sim->work->rings[queue], sim->config.period_us * NSEC_PER_USEC,
				  div_u64(sim_job_ns(sim, queue), sim_capacity(sim, queue)));
}

void sim_work_reconfigure(struct sim_device *sim)
{
	unsigned int i;

	for (i = 0; i < SIM_QUEUES; i++)
		sim_update_ring(sim, i);
}

void sim_work_clock_changed(struct sim_device *sim)
{
	/* Submit no job until the device is registered, or telemetry would miss it. */
	if (data_race(sim->drm.registered))
		sim_update_ring(sim, SIM_DEVICE_QUEUE);
}

static void sim_busy_set_asleep(struct sim_busy *busy, bool asleep)
{
	sim_busy_add(busy, ktime_get_ns(), 0);
	busy->asleep = asleep;
}

void sim_work_set_asleep(struct sim_device *sim, u64 now_ns, bool asleep)
{
	struct sim_work *work = sim->work;
	unsigned int i;

	guard(spinlock_irqsave)(&work->gpu.lock);

	sim_busy_set_asleep(&work->gpu.busy, asleep);
	for (i = 0; i < SIM_QUEUES; i++)
		if (work->rings[i])
			sim_busy_set_asleep(sim_ring_busy(work->rings[i]), asleep);
}

static ssize_t counts_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct sim_device *sim = dev_get_drvdata(dev);
	struct sim_gpu *gpu = &sim->work->gpu;
	const char *comma = "";
	unsigned int i;
	u64 now_ns;
	int len;

	guard(spinlock)(&sim->lock);
	guard(spinlock_irqsave)(&gpu->lock);

	now_ns = ktime_get_ns();
	len = sysfs_emit(buf, "{\"timestamp_ns\":%llu,\"busy_ns\":%llu,\"engines\":{", now_ns,
			 sim_busy_read(&gpu->busy, now_ns));

	for (i = 0; i < SIM_MAX_ENTRIES; i++) {
		const char *name = sim->config.engines[i].name;

		if (!sim->work->rings[i])
			continue;

		len += sysfs_emit_at(buf, len, "%s\"%*pEc\":{\"busy_ns\":%llu}", comma,
				     (int)strlen(name), name,
				     sim_busy_read(sim_ring_busy(sim->work->rings[i]), now_ns));
		comma = ",";
	}

	len += sysfs_emit_at(buf, len, "},\"pending\":%u,\"running\":%u,", gpu->pending,
			     gpu->busy.jobs);

	return len + sysfs_emit_at(buf, len, "\"faults\":%u,\"killed\":%u,\"resets\":%u}\n",
				   gpu->faults, gpu->killed, gpu->resets);
}
static DEVICE_ATTR_RO(counts);

static ssize_t job_fault_store(struct device *dev, struct device_attribute *attr,
			       const char *buf, size_t count)
{
	struct sim_device *sim = dev_get_drvdata(dev);
	int fault = sysfs_match_string(job_fault_names, buf);

	if (fault < 0)
		return fault;

	scoped_guard(spinlock_irqsave, &sim->work->gpu.lock)
		sim->work->gpu.fault = fault;

	return count;
}
static DEVICE_ATTR_WO(job_fault);

/* The rings are created before this sysfs file and destroyed after it. */
static ssize_t upset_store(struct device *dev, struct device_attribute *attr,
			   const char *buf, size_t count)
{
	struct sim_device *sim = dev_get_drvdata(dev);
	int upset = sysfs_match_string(upset_names, buf);
	unsigned int i;
	int ret = 0;

	if (upset <= SIM_UPSET_NONE)
		return -EINVAL;

	for (i = 0; !ret && i < SIM_QUEUES; i++)
		if (sim->work->rings[i])
			ret = sim_ring_upset(sim->work->rings[i], upset);

	return ret ?: count;
}
static DEVICE_ATTR_WO(upset);

static struct attribute *sim_jobs_attrs[] = {
	&dev_attr_counts.attr,
	&dev_attr_job_fault.attr,
	&dev_attr_upset.attr,
	NULL
};

static const struct attribute_group sim_jobs_group = {
	.attrs = sim_jobs_attrs,
};

static struct sim_ring *sim_swap_ring(struct sim_work *work, unsigned int queue,
				      struct sim_ring *ring)
{
	guard(spinlock_irqsave)(&work->gpu.lock);

	swap(work->rings[queue], ring);

	return ring;
}

static void sim_work_stop(void *data)
{
	struct sim_work *work = data;
	unsigned int i;

	pm_runtime_get_noresume(work->gpu.dev);

	for (i = 0; i < SIM_QUEUES; i++) {
		struct sim_ring *ring = sim_swap_ring(work, i, NULL);

		if (ring)
			sim_ring_destroy(ring);
	}
}

static const char *sim_queue_name(const struct sim_config *config, unsigned int queue)
{
	if (queue != SIM_DEVICE_QUEUE)
		return config->engines[queue].name;

	return config->source == SIM_SOURCE_NONE ? "" : "sim";
}

static int sim_create_rings(struct sim_device *sim)
{
	unsigned int i;

	for (i = 0; i < SIM_QUEUES; i++) {
		const char *name = sim_queue_name(&sim->config, i);
		u32 capacity = i == SIM_DEVICE_QUEUE ? 0 : sim_capacity(sim, i);
		struct sim_ring *ring;

		if (!*name)
			continue;

		ring = sim_ring_create(&sim->work->gpu, name, capacity);
		if (IS_ERR(ring))
			return PTR_ERR(ring);
		sim_swap_ring(sim->work, i, ring);
	}

	return 0;
}

int sim_work_start(struct sim_device *sim)
{
	struct device *dev = sim->drm.dev;
	int ret = sim_create_rings(sim);

	pm_runtime_mark_last_busy(dev);
	pm_runtime_put_autosuspend(dev);

	/* sim_work_stop() undoes the steps above, even if only some rings were created. */
	return devm_add_action_or_reset(dev, sim_work_stop, sim->work) ?: ret ?:
	       devm_device_add_group(dev, &sim_jobs_group);
}

int sim_work_init(struct sim_device *sim)
{
	sim->work = drmm_kzalloc(&sim->drm, sizeof(*sim->work), GFP_KERNEL);
	if (!sim->work)
		return -ENOMEM;

	sim->work->gpu.dev = sim->drm.dev;
	sim->work->gpu.drm = &sim->drm;
	spin_lock_init(&sim->work->gpu.lock);

	return 0;
}

MODULE_SOFTDEP("pre: governor_simpleondemand");
