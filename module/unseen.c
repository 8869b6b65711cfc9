// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Work that bypasses the scheduler. We cannot count it, but we must not call it 0%. */

#include <linux/kernfs.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/string.h>

#include <drm/drm_drv.h>
#include <drm/drm_print.h>

#include "gpu.h"

/* For how long the work of one pushbuf is taken to go on */
#define PUSHBUF_HOLD	(10 * HZ)

/* Bits of gpu.unseen_flags */
enum {
	UNSEEN_ALWAYS,
	UNSEEN_PUSHED,		/* since the last reading */
	UNSEEN_HOLDING,		/* pushbuf_jiffies is recent */
	UNSEEN_LONG_RUNNING,	/* a job that has no fence */
	UNSEEN_MISSED,		/* a job whose start we may have missed */
};

/* Make the open window's load unknown. For any context. */
static void unseen_note(struct gpu *gpu)
{
	drm_telemetry_tracker_mark_unseen(&gpu->tel->tracker, true);
	drm_telemetry_tracker_mark_unseen(&gpu->tel->tracker, false);
}

/*
 * ROCm rings its queues from userspace. Each process that has /dev/kfd open has a
 * directory in /sys/devices/virtual/kfd/kfd/proc, whichever GPU it uses.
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

/* A process can come and go between two queries. */
static void kfd_poll(struct work_struct *work)
{
	struct gpu *gpu = container_of(work, struct gpu, kfd_poll.work);

	if (kfd_has_processes())
		unseen_note(gpu);
	queue_delayed_work(drm_telemetry_wq, &gpu->kfd_poll, round_jiffies_relative(HZ));
}

/* With amdgpu.user_queue set, graphics bypasses the scheduler too. */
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

/* nouveau's old GL driver submits through this ioctl, whose first argument is the device. */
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
 * Some kernels' xe gives a long-running compute job no fence, so that it seems to
 * end at once. It may be fed from userspace for as long as its client lives.
 * This and the next two are for any context.
 */
void unseen_fenceless_job(struct gpu *gpu)
{
	if (gpu->row->unseen == UNSEEN_FENCELESS)
		set_bit(UNSEEN_LONG_RUNNING, &gpu->unseen_flags);
}

/* A job that we do not follow may be running. It is taken to be over when another is. */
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

/* Either kind of job is over for certain after a sleep, or the last close of the device. */
static bool job_may_run(struct gpu *gpu, unsigned int kind)
{
	if (!test_bit(kind, &gpu->unseen_flags))
		return false;

	if (!READ_ONCE(gpu->awake_cores) || !atomic_read(&gpu->drm->open_count))
		clear_bit(kind, &gpu->unseen_flags);

	return true;
}

/* Call it with each reading of the load. */
void unseen_check(struct gpu *gpu)
{
	/* Each of these also keeps its own flag up to date, so none may be passed over. */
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
		/* Other drivers time a job out, so one from before we loaded is soon over. */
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
