// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Detects "unseen" work: work that the module cannot count, mostly because it
 * bypasses the scheduler. While there may be any, the load is reported as
 * unknown, so that a busy GPU does not read as 0%.
 */

#include <linux/kernfs.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/string.h>

#include <drm/drm_drv.h>
#include <drm/drm_print.h>

#include "gpu.h"

/* How long the GPU is assumed to stay busy after a call of nouveau's pushbuf ioctl */
#define PUSHBUF_HOLD	(10 * HZ)

/* Bit numbers in gpu->unseen_flags */
enum {
	UNSEEN_ALWAYS,
	UNSEEN_PUSHED,		/* a pushbuf was submitted since the last reading */
	UNSEEN_HOLDING,		/* at the last reading, PUSHBUF_HOLD had not yet run out */
	UNSEEN_LONG_RUNNING,	/* a job without a hardware fence may be running */
	UNSEEN_MISSED,		/* a job whose start we missed may be running */
};

/* Mark the load of the current window as unknown. May be called from any context. */
static void unseen_note(struct gpu *gpu)
{
	drm_telemetry_tracker_mark_unseen(&gpu->tel->tracker, true);
	drm_telemetry_tracker_mark_unseen(&gpu->tel->tracker, false);
}

/*
 * ROCm submits work by ringing doorbells from userspace, so the best we can do
 * is to check whether any process has /dev/kfd open. Each such process has a
 * directory in /sys/devices/virtual/kfd/kfd/proc. This check does not tell
 * which GPU the process uses.
 */
static bool kfd_has_processes(void)
{
	static const char *const path[] = { "virtual", "kfd", "kfd", "proc" };
	struct kernfs_node *dir = platform_bus.kobj.kset->kobj.sd, *parent;
	unsigned int i;
	bool any;

	kernfs_get(dir);
	for (i = 0; dir && i < ARRAY_SIZE(path); i++) {
		parent = dir;
		dir = kernfs_find_and_get(parent, path[i]);
		kernfs_put(parent);
	}

	any = dir && READ_ONCE(dir->dir.subdirs);
	kernfs_put(dir);

	return any;
}

/* Check once a second too, since a ROCm process can start and exit between two queries. */
static void kfd_poll(struct work_struct *work)
{
	struct gpu *gpu = container_of(work, struct gpu, kfd_poll.work);

	if (kfd_has_processes())
		unseen_note(gpu);
	queue_delayed_work(drm_telemetry_wq, &gpu->kfd_poll, round_jiffies_relative(HZ));
}

/* If the parameter amdgpu.user_queue is set, graphics work also bypasses the scheduler. */
static bool has_user_queues(const struct drm_driver *driver)
{
	const struct module *module = driver->fops ? driver->fops->owner : NULL;
	unsigned int i;

	for (i = 0; module && i < module->num_kp; i++)
		if (!strcmp(module->kp[i].name, "user_queue") &&
		    module->kp[i].ops == &param_ops_int)
			return *(const int *)module->kp[i].arg > 0;

	return false;
}

/*
 * The kprobe handler for nouveau_gem_ioctl_pushbuf(), through which nouveau's
 * old GL driver submits work. That function's first argument is the DRM device.
 */
static int pushbuf_called(struct kprobe *probe, struct pt_regs *regs)
{
	struct gpu *gpu = container_of(probe, struct gpu, pushbuf_probe);

#ifdef CONFIG_HAVE_FUNCTION_ARG_ACCESS_API
	if (regs_get_kernel_argument(regs, 0) != (unsigned long)gpu->drm)
		return 0;
#endif
	WRITE_ONCE(gpu->pushbuf_jiffies, jiffies);
	set_bit(UNSEEN_PUSHED, &gpu->unseen_flags);

	return 0;
}

static bool pushbuf_is_recent(struct gpu *gpu)
{
	bool pushed = test_and_clear_bit(UNSEEN_PUSHED, &gpu->unseen_flags);
	bool held = test_bit(UNSEEN_HOLDING, &gpu->unseen_flags);

	if (!pushed && !held)
		return false;

	assign_bit(UNSEEN_HOLDING, &gpu->unseen_flags,
		   jiffies - READ_ONCE(gpu->pushbuf_jiffies) < PUSHBUF_HOLD);

	return true;
}

/*
 * Called when a job ends without having had a hardware fence. On some kernels
 * xe gives a long-running compute job none, so the job seems to end at once. In
 * fact userspace can keep feeding it work for as long as the client lives.
 *
 * This function and the next two may be called from any context.
 */
void unseen_fenceless_job(struct gpu *gpu)
{
	if (gpu->row->unseen == UNSEEN_FENCELESS)
		set_bit(UNSEEN_LONG_RUNNING, &gpu->unseen_flags);
}

/*
 * Called when a job that we do not track may be running. We assume that it has
 * finished once a job that we do track ends; see unseen_job_ended().
 */
void unseen_missed_job(struct gpu *gpu)
{
	set_bit(UNSEEN_MISSED, &gpu->unseen_flags);
	unseen_note(gpu);
}

void unseen_job_ended(struct gpu *gpu)
{
	if (test_and_clear_bit(UNSEEN_MISSED, &gpu->unseen_flags))
		unseen_note(gpu);
}

/*
 * Return true if a job of @kind (UNSEEN_LONG_RUNNING or UNSEEN_MISSED) may have
 * run since the last reading. If the GPU is now suspended, or nobody has the
 * device open, the job has certainly ended, so clear the flag for the next
 * reading.
 */
static bool job_may_run(struct gpu *gpu, unsigned int kind)
{
	if (!test_bit(kind, &gpu->unseen_flags))
		return false;

	if (!READ_ONCE(gpu->awake_cores) || !atomic_read(&gpu->drm->open_count))
		clear_bit(kind, &gpu->unseen_flags);

	return true;
}

/* Mark the load as unknown if there may have been unseen work. Call at each load reading. */
void unseen_check(struct gpu *gpu)
{
	/* Make all three calls, with no short circuit: each also updates its own flag. */
	bool unseen = pushbuf_is_recent(gpu);

	unseen |= job_may_run(gpu, UNSEEN_LONG_RUNNING);
	unseen |= job_may_run(gpu, UNSEEN_MISSED);
	if (unseen || test_bit(UNSEEN_ALWAYS, &gpu->unseen_flags) ||
	    (gpu->row->unseen == UNSEEN_KFD && kfd_has_processes()))
		unseen_note(gpu);
}

void unseen_start(struct gpu *gpu)
{
	int ret;

	INIT_DELAYED_WORK(&gpu->kfd_poll, kfd_poll);

	if (gpu->row->unseen == UNSEEN_KFD) {
		assign_bit(UNSEEN_ALWAYS, &gpu->unseen_flags, has_user_queues(gpu->drm->driver));
		queue_delayed_work(drm_telemetry_wq, &gpu->kfd_poll, HZ);
	} else if (gpu->row->unseen == UNSEEN_FENCELESS) {
		/*
		 * If the device is open, a long-running job may have started before
		 * this module loaded. Only xe needs this check: other drivers time
		 * their jobs out, so a job that we missed ends soon.
		 */
		if (atomic_read(&gpu->drm->open_count))
			unseen_missed_job(gpu);
	} else if (gpu->row->unseen == UNSEEN_PUSHBUF) {
		gpu->pushbuf_probe.symbol_name = "nouveau_gem_ioctl_pushbuf";
		gpu->pushbuf_probe.pre_handler = pushbuf_called;
		ret = register_kprobe(&gpu->pushbuf_probe);
		if (ret) {
			drm_info(gpu->drm, "telemetry: no load without a kprobe: %d\n", ret);
			set_bit(UNSEEN_ALWAYS, &gpu->unseen_flags);
		}
	}
}

void unseen_stop(struct gpu *gpu)
{
	cancel_delayed_work_sync(&gpu->kfd_poll);
	if (gpu->row->unseen == UNSEEN_PUSHBUF && !test_bit(UNSEEN_ALWAYS, &gpu->unseen_flags))
		unregister_kprobe(&gpu->pushbuf_probe);
}
