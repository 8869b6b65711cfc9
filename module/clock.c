// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Follows a GPU's devfreq device, to end a window each time the governor polls
 * and to report the clock frequency and its limit.
 *
 * devfreq's busy time is not used. If a GPU suspends within every polling
 * interval, devfreq never samples it.
 */

#include <linux/cleanup.h>
#include <linux/clk.h>
#include <linux/devfreq.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "compat/interface.h"
#include "drm_telemetry_scaling.h"
#include "gpu.h"

struct clock {
	struct list_head node;			/* in clocks */
	struct gpu *gpu;
	struct drm_telemetry_scaling scaling;
	struct notifier_block nb;
	unsigned long busy_time, total_time;	/* devfreq->last_status at the last notifier call */
};

/*
 * Protects the clocks list and gpu->clock. Never take devfreq->lock while
 * holding it: devfreq takes the lock of its device class under devfreq->lock,
 * and devfreq_removed() takes clocks_lock under the class's lock.
 */
static DEFINE_MUTEX(clocks_lock);
static LIST_HEAD(clocks);

/*
 * DEVFREQ_PRECHANGE is sent under devfreq->lock, after the governor has read
 * the driver's load and before the clock changes. That is the point at which a
 * patched driver calls drm_telemetry_window_end().
 *
 * It is also sent when the governor has not read the load, and then no window
 * has ended. So end a window only if we are called from devfreq's polling work,
 * or if last_status has changed.
 */
static int clock_notify(struct notifier_block *nb, unsigned long stage, void *data)
{
	struct clock *clock = container_of(nb, struct clock, nb);
	struct devfreq *devfreq = clock->scaling.devfreq;
	const struct devfreq_dev_status *status = &devfreq->last_status;

	if (stage != DEVFREQ_PRECHANGE)
		return NOTIFY_DONE;

	if (current_work() == &devfreq->work.work || status->busy_time != clock->busy_time ||
	    status->total_time != clock->total_time)
		drm_telemetry_governor_ran(clock->gpu->tel);

	clock->busy_time = status->busy_time;
	clock->total_time = status->total_time;

	return NOTIFY_OK;
}

static void clock_free(struct clock *clock)
{
	struct devfreq *devfreq = clock->scaling.devfreq;

	lockdep_assert_held(&clocks_lock);

	devfreq_unregister_notifier(devfreq, &clock->nb, DEVFREQ_TRANSITION_NOTIFIER);
	drm_telemetry_scaling_detach(&clock->scaling);
	clk_put(clock->scaling.clk);
	put_device(&devfreq->dev);
	clock->gpu->clock = NULL;
	list_del(&clock->node);
	kfree(clock);
}

/*
 * Drop our reference as soon as a devfreq device is removed. The driver cannot
 * add a new devfreq device until the old one has been released.
 */
static void devfreq_removed(INTERFACE_PARAMS)
{
	struct clock *clock, *next;

	guard(mutex)(&clocks_lock);
	list_for_each_entry_safe(clock, next, &clocks, node)
		if (&clock->scaling.devfreq->dev == dev)
			clock_free(clock);
}

static struct class_interface interface = { .remove_dev = devfreq_removed };

/* devfreq does not export its class, so take it from the first devfreq device we find. */
static int class_watch(const struct device *dev)
{
	int ret;

	if (interface.class)
		return 0;

	interface.class = dev->class;
	ret = class_interface_register(&interface);
	if (ret)
		interface.class = NULL;

	return ret;
}

/* Return the clock that @core's OPPs set, or NULL if we do not know which one that is. */
static struct clk *get_scaled_clk(const struct gpu *gpu, struct device *core)
{
	struct clk *clk = gpu->row->scales_clk ? clk_get(core, gpu->row->clk_name) : NULL;

	return IS_ERR(clk) ? NULL : clk;
}

/* On success, takes over the caller's references to @devfreq and @clk. */
static int clock_start(struct gpu *gpu, struct devfreq *devfreq, struct clk *clk)
{
	struct clock *clock __free(kfree) = kzalloc(sizeof(*clock), GFP_KERNEL);
	int ret;

	if (!clock)
		return -ENOMEM;

	/*
	 * devfreq_add_device() registers the device first and sets the governor
	 * last, so a device without a governor is not fully set up yet.
	 */
	scoped_guard(mutex, &devfreq->lock) {
		if (!devfreq->governor)
			return -EAGAIN;
		clock->busy_time = devfreq->last_status.busy_time;
		clock->total_time = devfreq->last_status.total_time;
	}

	ret = class_watch(&devfreq->dev) ?:
	      drm_telemetry_scaling_attach(&clock->scaling, gpu->tel, devfreq, clk);
	if (ret)
		return ret;

	clock->gpu = gpu;
	clock->nb.notifier_call = clock_notify;
	ret = devfreq_register_notifier(devfreq, &clock->nb, DEVFREQ_TRANSITION_NOTIFIER);
	if (ret) {
		drm_telemetry_scaling_detach(&clock->scaling);
		return ret;
	}

	guard(mutex)(&clocks_lock);
	list_add(&clock->node, &clocks);
	gpu->clock = no_free_ptr(clock);

	return 0;
}

static int take_devfreq(struct device *child, void *data)
{
	struct device **found = data;

	if (!child->class || strcmp(child->class->name, "devfreq"))
		return 0;

	*found = get_device(child);

	return 1;
}

/* Start following @core's devfreq device, if any. Returns true if the GPU now has a clock. */
bool clock_scan(struct gpu *gpu, struct device *core)
{
	struct device *dev = NULL;
	struct clk *clk;

	scoped_guard(mutex, &clocks_lock)
		if (gpu->clock)
			return true;

	device_for_each_child(core, &dev, take_devfreq);
	if (!dev)
		return false;

	clk = get_scaled_clk(gpu, core);
	if (!clock_start(gpu, container_of(dev, struct devfreq, dev), clk))
		return true;

	clk_put(clk);
	put_device(dev);

	return false;
}

void clock_stop(struct gpu *gpu)
{
	guard(mutex)(&clocks_lock);
	if (gpu->clock)
		clock_free(gpu->clock);
}

void clock_exit(void)
{
	if (interface.class)
		class_interface_unregister(&interface);
}
