// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The memstat directory in sysfs and the gpu_load file in debugfs. The files exist
 * only while the device is registered, and removing them waits for running reads. A
 * read therefore needs no lock to keep the device alive.
 */

#include <linux/debugfs.h>
#include <linux/device.h>
#include <linux/kobject.h>
#include <linux/math64.h>
#include <linux/seq_file.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/sysfs.h>

#include <drm/drm_device.h>
#include <drm/drm_file.h>
#include <drm/drm_print.h>

#include "drm_telemetry_files.h"
#include "drm_telemetry_core.h"

struct memstat_dir {
	struct drm_telemetry *tel;
	struct attribute_group group;
	struct attribute *attrs[3];
	struct kobj_attribute used;
	struct kobj_attribute total;
};

struct drm_telemetry_files {
	struct dentry *gpu_load;
	struct kobject *memstat;
	struct memstat_dir dirs[];
};

static ssize_t memstat_show(const struct memstat_dir *dir, bool total, char *buf)
{
	struct drm_telemetry_regions regions;
	int i;

	if (!drm_telemetry_admits_current(drm_telemetry_access()))
		return -EPERM;

	drm_telemetry_get_regions(dir->tel, &regions);
	i = match_string(regions.names, regions.count, dir->group.name);
	if (i < 0 || (total && !regions.total_bytes[i]))
		return -ENODATA;
	if (regions.privileged & BIT(i) &&
	    !drm_telemetry_admits_current(DRM_TELEMETRY_ACCESS_PERFMON))
		return -EPERM;

	return sysfs_emit(buf, "%llu\n",
			  (total ? regions.total_bytes[i] : regions.used_bytes[i]) / SZ_1M);
}

static ssize_t used_mb_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	return memstat_show(container_of(attr, struct memstat_dir, used), false, buf);
}

static ssize_t total_mb_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	return memstat_show(container_of(attr, struct memstat_dir, total), true, buf);
}

static int memstat_add(struct drm_telemetry *tel, const struct drm_telemetry_regions *regions)
{
	struct drm_minor *minor = tel->dev->primary ?: tel->dev->accel;
	struct drm_telemetry_files *files = tel->files;
	unsigned int i;
	int err;

	files->memstat = kobject_create_and_add("memstat", &minor->kdev->kobj);
	if (!files->memstat)
		return -ENOMEM;

	for (i = 0; i < regions->count; i++) {
		struct memstat_dir *dir = &files->dirs[i];

		dir->tel = tel;
		dir->used = (struct kobj_attribute)__ATTR_RO(used_mb);
		dir->total = (struct kobj_attribute)__ATTR_RO(total_mb);
		sysfs_attr_init(&dir->used.attr);
		sysfs_attr_init(&dir->total.attr);
		/*
		 * The check in memstat_show() is not enough: a user could open the
		 * file and pass the descriptor to a privileged program to read.
		 */
		if (regions->privileged & BIT(i))
			dir->used.attr.mode = 0400;
		dir->attrs[0] = &dir->used.attr;
		dir->attrs[1] = regions->total_bytes[i] ? &dir->total.attr : NULL;
		dir->group.name = regions->names[i];
		dir->group.attrs = dir->attrs;

		err = sysfs_create_group(files->memstat, &dir->group);
		if (err)
			return err;
	}

	return 0;
}

/* The device's busy time in the window, or if that is unknown, its busiest engine's per unit */
static u64 sample_busy_ns(const struct drm_telemetry_sample *sample)
{
	u64 busiest = DRM_TELEMETRY_UNKNOWN;
	unsigned int i;

	if (sample->device.window_ns != DRM_TELEMETRY_UNKNOWN)
		return sample->device.window_ns;

	for (i = 0; i < sample->num_engines; i++) {
		const struct drm_telemetry_busy_time *engine = &sample->engines[i];
		u64 busy_ns;

		if (engine->window_ns == DRM_TELEMETRY_UNKNOWN)
			continue;

		busy_ns = div_u64(engine->window_ns, engine->capacity);
		if (busiest == DRM_TELEMETRY_UNKNOWN || busy_ns > busiest)
			busiest = busy_ns;
	}

	return busiest;
}

static int gpu_load_show(struct seq_file *m, void *unused)
{
	struct drm_telemetry_sample sample;
	u64 busy_ns, window_ns;

	if (!drm_telemetry_admits_current(drm_telemetry_access()))
		return -EPERM;

	if (!drm_telemetry_get_sample(m->private, &sample))
		return -EIO;

	busy_ns = sample_busy_ns(&sample);
	if (busy_ns == DRM_TELEMETRY_UNKNOWN)
		return -ENODATA;

	window_ns = sample.suspended ? 0 : sample.window_ns;
	seq_printf(m, "busy_time_ns: %llu  idle_time_ns: %llu  gpu_load: %llu%%\n",
		   busy_ns, window_ns - busy_ns,
		   window_ns ? mul_u64_u64_div_u64(busy_ns, 100, window_ns) : 0);

	return 0;
}
DEFINE_SHOW_ATTRIBUTE(gpu_load);

/* The files are optional, so a failure to create them does not fail the registration. */
void drm_telemetry_files_register(struct drm_device *dev)
{
	struct drm_telemetry *tel = dev->telemetry;
	struct drm_telemetry_regions regions;

	if (!tel)
		return;

	drm_telemetry_get_regions(tel, &regions);

	tel->files = kzalloc(struct_size(tel->files, dirs, regions.count), GFP_KERNEL);
	if (!tel->files || (regions.count && memstat_add(tel, &regions))) {
		drm_warn(dev, "telemetry: cannot create files\n");
		drm_telemetry_files_unregister(dev);
		return;
	}

	if (tel->funcs->get_load)
		tel->files->gpu_load = debugfs_create_file("gpu_load", 0400, dev->debugfs_root,
							   tel, &gpu_load_fops);
}

void drm_telemetry_files_unregister(struct drm_device *dev)
{
	struct drm_telemetry *tel = dev->telemetry;

	if (!tel || !tel->files)
		return;

	debugfs_remove(tel->files->gpu_load);
	kobject_del(tel->files->memstat);
	kobject_put(tel->files->memstat);
	kfree(tel->files);
	tel->files = NULL;
}
