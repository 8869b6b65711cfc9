// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * DRM clients and their fdinfo. Clients cannot submit jobs. Instead, the simulated
 * busy time is divided evenly among the files that are open for writing.
 */

#include <linux/cleanup.h>
#include <linux/device.h>
#include <linux/fs.h>
#include <linux/slab.h>

#include <drm/drm_accel.h>
#include <drm/drm_file.h>
#include <drm/drm_gem.h>
#include <drm/drm_ioctl.h>
#include <drm/drm_print.h>

#include "sim_drv.h"

struct sim_client {
	u64 first_share_ns[SIM_QUEUES];
};

/* Divide the busy time since the last call evenly among the current clients. */
static void sim_share_out(struct sim_device *sim)
{
	u64 now_ns = ktime_get_ns();
	unsigned int i;

	lockdep_assert_held(&sim->lock);

	for (i = 0; i < SIM_QUEUES; i++) {
		u64 busy_ns = sim_work_busy(sim, i, now_ns);

		if (sim->clients)
			sim->share_ns[i] += div_u64(busy_ns - sim->shared_busy_ns[i], sim->clients);
		sim->shared_busy_ns[i] = busy_ns;
	}
}

/* Wrap the file's open, because &drm_driver.open runs too early to see the file's mode. */
static int sim_open(struct inode *inode, struct file *filp)
{
	struct sim_client *client __free(kfree) = kzalloc(sizeof(*client), GFP_KERNEL);
	struct sim_device *sim;
	struct drm_file *file;
	int ret;

	if (!client)
		return -ENOMEM;

#if IS_ENABLED(CONFIG_DRM_ACCEL)
	if (imajor(inode) == ACCEL_MAJOR)
		ret = accel_open(inode, filp);
	else
#endif
		ret = drm_open(inode, filp);
	if (ret || !(filp->f_mode & FMODE_WRITE))
		return ret;

	file = filp->private_data;
	sim = to_sim(file->minor->dev);

	spin_lock(&sim->lock);
	sim_share_out(sim);
	sim->clients++;
	memcpy(client->first_share_ns, sim->share_ns, sizeof(sim->share_ns));
	file->driver_priv = no_free_ptr(client);
	spin_unlock(&sim->lock);

	return 0;
}

void sim_client_close(struct drm_device *drm, struct drm_file *file)
{
	struct sim_device *sim = to_sim(drm);

	if (!file->driver_priv)
		return;

	spin_lock(&sim->lock);
	sim_share_out(sim);
	sim->clients--;
	spin_unlock(&sim->lock);
	kfree(file->driver_priv);
}

static void sim_show_engine(struct drm_printer *p, struct drm_file *file, unsigned int queue,
			    const char *name)
{
	struct sim_device *sim = to_sim(file->minor->dev);
	const struct sim_client *client = file->driver_priv;

	drm_printf(p, "drm-engine-%s:\t%llu ns\n", name,
		   client ? sim->share_ns[queue] - client->first_share_ns[queue] : 0);
	if (sim_capacity(sim, queue) > 1)
		drm_printf(p, "drm-engine-capacity-%s:\t%u\n", name, sim_capacity(sim, queue));
}

static void sim_client_show(struct drm_printer *p, struct drm_file *file)
{
	struct sim_device *sim = to_sim(file->minor->dev);
	bool engines = false;
	unsigned int i;

	drm_show_memory_stats(p, file);
	if (!READ_ONCE(sim->profiling))
		return;

	spin_lock(&sim->lock);
	sim_share_out(sim);

	for (i = 0; i < SIM_MAX_ENTRIES; i++) {
		if (sim->config.engines[i].name[0]) {
			sim_show_engine(p, file, i, sim->config.engines[i].name);
			engines = true;
		}
	}

	if (!engines && sim->config.source != SIM_SOURCE_NONE)
		sim_show_engine(p, file, SIM_DEVICE_QUEUE, "gpu");
	spin_unlock(&sim->lock);
}

static void sim_show_fdinfo(struct seq_file *m, struct file *filp)
{
	struct drm_printer p = drm_seq_file_printer(m);
	struct drm_file *file = filp->private_data;
	struct drm_device *drm = file->minor->dev;

	/* This can race with a write in configfs. Either the old or the new value is fine. */
	if (!data_race(to_sim(drm)->config.fdinfo) || drm_dev_is_unplugged(drm))
		return;

	drm_show_fdinfo(m, filp);
	sim_client_show(&p, file);
}

const struct file_operations sim_fops = {
	.owner = THIS_MODULE,
	.open = sim_open,
	.release = drm_release,
	.unlocked_ioctl = drm_ioctl,
	.compat_ioctl = drm_compat_ioctl,
	.mmap = drm_gem_mmap,
	.llseek = noop_llseek,
	.show_fdinfo = sim_show_fdinfo,
	.fop_flags = FOP_UNSIGNED_OFFSET,
};

/*
 * Mimics the profiling file of panfrost and panthor, where measuring engine time is
 * costly enough to be optional.
 */
static ssize_t profiling_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct sim_device *sim = dev_get_drvdata(dev);

	return sysfs_emit(buf, "%d\n", READ_ONCE(sim->profiling));
}

static ssize_t profiling_store(struct device *dev, struct device_attribute *attr,
			       const char *buf, size_t count)
{
	struct sim_device *sim = dev_get_drvdata(dev);
	bool profiling;

	if (kstrtobool(buf, &profiling))
		return -EINVAL;

	WRITE_ONCE(sim->profiling, profiling);

	return count;
}
static DEVICE_ATTR_RW(profiling);

static struct attribute *sim_attrs[] = {
	&dev_attr_profiling.attr,
	NULL
};

static const struct attribute_group sim_group = {
	.attrs = sim_attrs,
};

const struct attribute_group *sim_groups[] = {
	&sim_group,
	NULL
};
