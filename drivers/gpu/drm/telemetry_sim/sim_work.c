// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The simulated workload: a job schedule for each queue, and a thread that drives runtime PM. */

#include <linux/freezer.h>
#include <linux/hrtimer.h>
#include <linux/kthread.h>
#include <linux/pm_runtime.h>

#include <drm/drm_managed.h>
#include <drm/drm_telemetry.h>

#include "sim_drv.h"
#include "sim_schedule.h"

/* The power thread's shortest sleep, so that very short jobs do not make it spin */
#define MIN_NAP_NS	(100 * NSEC_PER_USEC)

struct sim_work {
	struct task_struct *power_thread;

	/* Under sim_device.lock */
	struct sim_queue queues[SIM_QUEUES];
	bool unseen;
};

u64 sim_work_busy(struct sim_device *sim, unsigned int queue, u64 now_ns)
{
	return sim_queue_busy(&sim->work->queues[queue], now_ns);
}

/* The busy time of the jobs that have ended */
u64 sim_work_finished(struct sim_device *sim, unsigned int queue, u64 now_ns)
{
	return sim_queue_finished(&sim->work->queues[queue], now_ns);
}

void sim_work_clock_changed(struct sim_device *sim)
{
	sim_queue_rescale(&sim->work->queues[SIM_DEVICE_QUEUE], ktime_get_ns(),
			  sim_job_ns(sim, SIM_DEVICE_QUEUE));
}

void sim_work_set_asleep(struct sim_device *sim, u64 now_ns, bool asleep)
{
	unsigned int i;

	for (i = 0; i < SIM_QUEUES; i++) {
		sim_queue_advance(&sim->work->queues[i], now_ns);
		sim->work->queues[i].asleep = asleep;
	}
}

/* Restart the queues whose jobs have changed, and leave the others running. */
void sim_work_reconfigure(struct sim_device *sim)
{
	u64 period_ns = sim->config.period_us * NSEC_PER_USEC;
	u64 now_ns = ktime_get_ns();
	unsigned int i;

	lockdep_assert_held(&sim->lock);

	for (i = 0; i < SIM_QUEUES; i++) {
		struct sim_queue *q = &sim->work->queues[i];
		u64 job_ns = sim_job_ns(sim, i);

		if (q->period_ns != period_ns || q->job_ns != job_ns)
			sim_queue_restart(q, now_ns, period_ns, job_ns, sim_capacity(sim, i));
	}

	if (sim->config.unseen && !sim->work->unseen)
		drm_telemetry_unseen_get(&sim->drm);
	else if (!sim->config.unseen && sim->work->unseen)
		drm_telemetry_unseen_put(&sim->drm);
	sim->work->unseen = sim->config.unseen;

	wake_up_process(sim->work->power_thread);
}

/* Returns true if the device has to be awake. Sets *@until to the time to check again. */
static bool sim_needs_power(struct sim_device *sim, ktime_t *until)
{
	u64 now_ns, drain_ns = 0, next_ns = KTIME_MAX;
	unsigned int i;

	spin_lock(&sim->lock);

	*until = KTIME_MAX;
	if (sim->config.autosuspend_ms < 0) {
		spin_unlock(&sim->lock);
		return true;
	}

	now_ns = ktime_get_ns();
	for (i = 0; i < SIM_QUEUES; i++) {
		struct sim_queue q = sim->work->queues[i];

		if (!q.period_ns || !q.job_ns)
			continue;

		sim_queue_advance(&q, now_ns);
		drain_ns = max(drain_ns, DIV_ROUND_UP_ULL(q.backlog_ns, q.capacity));
		next_ns = min(next_ns, q.next_job_ns);
	}
	spin_unlock(&sim->lock);

	*until = max(drain_ns ? now_ns + drain_ns : next_ns, now_ns + MIN_NAP_NS);

	return drain_ns;
}

/* Holds a runtime PM reference while there is work, as a real driver does for each job. */
static int sim_power_thread(void *data)
{
	struct sim_device *sim = data;
	struct device *dev = sim->drm.dev;
	bool held = true, needed;
	ktime_t until;

	set_freezable();

	while (!kthread_freezable_should_stop(NULL)) {
		set_current_state(TASK_IDLE | TASK_FREEZABLE);
		needed = sim_needs_power(sim, &until);
		if (needed == held && !kthread_should_stop()) {
			schedule_hrtimeout(until == KTIME_MAX ? NULL : &until, HRTIMER_MODE_ABS);
			continue;
		}
		__set_current_state(TASK_RUNNING);

		if (needed && !held) {
			pm_runtime_get_sync(dev);
		} else if (held && !needed) {
			pm_runtime_mark_last_busy(dev);
			pm_runtime_put_autosuspend(dev);
		}
		held = needed;
	}

	if (!held)
		pm_runtime_get_noresume(dev);

	return 0;
}

static void sim_work_stop(void *data)
{
	struct sim_device *sim = data;

	kthread_stop(sim->work->power_thread);
}

int sim_work_start(struct sim_device *sim)
{
	struct device *dev = sim->drm.dev;

	sim->work->power_thread = kthread_create(sim_power_thread, sim, "%s", dev_name(dev));
	if (IS_ERR(sim->work->power_thread))
		return PTR_ERR(sim->work->power_thread);

	spin_lock(&sim->lock);
	sim_work_reconfigure(sim);
	spin_unlock(&sim->lock);

	return devm_add_action_or_reset(dev, sim_work_stop, sim);
}

int sim_work_init(struct sim_device *sim)
{
	sim->work = drmm_kzalloc(&sim->drm, sizeof(*sim->work), GFP_KERNEL);

	return sim->work ? 0 : -ENOMEM;
}
