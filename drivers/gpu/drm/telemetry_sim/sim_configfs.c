// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The configfs front end to struct sim_config. */

#include <linux/cleanup.h>
#include <linux/configfs.h>
#include <linux/idr.h>
#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/platform_device.h>
#include <linux/slab.h>
#include <linux/string.h>
#include <linux/sysfs.h>
#include <linux/time64.h>

#include "sim_config.h"

/* These limits keep the multiplications in sim_schedule.c from overflowing 64 bits. */
#define MAX_TIME_US	(3600LL * USEC_PER_SEC)
#define MAX_CYCLES	(3600LL * NSEC_PER_SEC)
#define MAX_CAPACITY	64
#define MAX_SKEW_NS	(S64_MAX / 4 + 1)

struct device_item {
	struct config_group group;
	struct config_group engines;
	struct config_group regions;
	int index;

	struct mutex lock;	/* protects the fields below */
	struct sim_config config;
	struct platform_device *pdev;
};

/* An engine or a region */
struct entry_item {
	struct config_item item;
	struct device_item *device;
	unsigned int slot;
};

static DEFINE_IDA(sim_indices);

static const char *const source_names[] = {
	[SIM_SOURCE_DEVFREQ] = "devfreq",
	[SIM_SOURCE_COUNTER] = "counter",
	[SIM_SOURCE_NONE] = "none",
};

static const char *const fault_names[] = {
	[SIM_FAULT_NONE] = "none",
	[SIM_FAULT_LOAD] = "load",
	[SIM_FAULT_REGIONS] = "regions",
	[SIM_FAULT_DUPLICATE] = "duplicate",
	[SIM_FAULT_SLOW] = "slow",
	[SIM_FAULT_PROBE] = "probe",
	[SIM_FAULT_LATE] = "late",
};

static const char *const busy_source_names[] = {
	[0] = "unknown",
	[DRM_TELEMETRY_BUSY_SOURCE_COUNTER] = "counter",
	[DRM_TELEMETRY_BUSY_SOURCE_JOBS] = "jobs",
	[DRM_TELEMETRY_BUSY_SOURCE_QUEUED] = "queued",
	[DRM_TELEMETRY_BUSY_SOURCE_SAMPLED] = "sampled",
};

static const char *const hwmon_names[] = {
	[SIM_HWMON_NONE] = "none",
	[SIM_HWMON_POWER] = "power",
	[SIM_HWMON_ENERGY] = "energy",
};

static struct device_item *to_device(struct config_item *item)
{
	return container_of(to_config_group(item), struct device_item, group);
}

static struct entry_item *to_entry(struct config_item *item)
{
	return container_of(item, struct entry_item, item);
}

enum when { ANY_TIME, WHILE_DISABLED };

/* Change one setting. If the device is enabled, apply the change to it as well. */
static int device_set(struct device_item *device, enum when when, void *setting,
		      const void *value, size_t size)
{
	guard(mutex)(&device->lock);

	if (device->pdev && when == WHILE_DISABLED)
		return -EBUSY;

	memcpy(setting, value, size);
	if (device->pdev)
		sim_reconfigure(device->pdev, &device->config);

	return 0;
}

static int number_set(struct device_item *device, enum when when, s64 *setting,
		      const char *page, s64 least, s64 most)
{
	s64 value;
	int ret;

	ret = kstrtos64(page, 10, &value);
	if (ret)
		return ret;
	if (value < least || value > most)
		return -ERANGE;

	return device_set(device, when, setting, &value, sizeof(value));
}

static ssize_t number_show(struct device_item *device, const s64 *setting, char *page)
{
	guard(mutex)(&device->lock);

	return sprintf(page, "%lld\n", *setting);
}

static struct device_item *device_owner(struct config_item *item)
{
	return to_device(item);
}

static struct sim_config *device_settings(struct config_item *item)
{
	return &to_device(item)->config;
}

static struct device_item *engine_owner(struct config_item *item)
{
	return to_entry(item)->device;
}

static struct sim_engine *engine_settings(struct config_item *item)
{
	return &engine_owner(item)->config.engines[to_entry(item)->slot];
}

static struct device_item *region_owner(struct config_item *item)
{
	return to_entry(item)->device;
}

static struct sim_region *region_settings(struct config_item *item)
{
	return &region_owner(item)->config.regions[to_entry(item)->slot];
}

/*
 * @name is the name of a struct member. It is variadic only because checkpatch
 * assumes that any other macro argument is an expression.
 */
#define NUMBER_ATTR(kind, when, least, most, name...)					\
static ssize_t kind##_##name##_show(struct config_item *item, char *page)		\
{											\
	return number_show(kind##_owner(item), &kind##_settings(item)->name, page);	\
}											\
											\
static ssize_t kind##_##name##_store(struct config_item *item, const char *page,	\
				     size_t count)					\
{											\
	return number_set(kind##_owner(item), when, &kind##_settings(item)->name,	\
			  page, least, most) ?: count;					\
}											\
CONFIGFS_ATTR(kind##_, name)

#define CHOICE_ATTR(when, name...)							\
static ssize_t device_##name##_show(struct config_item *item, char *page)		\
{											\
	guard(mutex)(&to_device(item)->lock);						\
											\
	return sprintf(page, "%s\n", name##_names[device_settings(item)->name]);	\
}											\
											\
static ssize_t device_##name##_store(struct config_item *item, const char *page,	\
				     size_t count)					\
{											\
	int i = sysfs_match_string(name##_names, page);					\
	typeof(device_settings(item)->name) value = i;					\
											\
	return i < 0 ? i : device_set(to_device(item), when,				\
				      &device_settings(item)->name, &value,		\
				      sizeof(value)) ?: count;				\
}											\
CONFIGFS_ATTR(device_, name)

NUMBER_ATTR(engine, ANY_TIME, 0, MAX_TIME_US, job_us);
NUMBER_ATTR(engine, WHILE_DISABLED, 1, MAX_CAPACITY, capacity);
NUMBER_ATTR(engine, ANY_TIME, 0, 1, hidden);
NUMBER_ATTR(region, ANY_TIME, 0, S64_MAX, used_bytes);
NUMBER_ATTR(region, ANY_TIME, 0, S64_MAX, total_bytes);
NUMBER_ATTR(region, WHILE_DISABLED, 0, 1, privileged);

static void entry_release(struct config_item *item)
{
	kfree(to_entry(item));
}

static struct configfs_item_operations entry_ops = {
	.release = entry_release,
};

static struct configfs_attribute *engine_attrs[] = {
	&engine_attr_job_us,
	&engine_attr_capacity,
	&engine_attr_hidden,
	NULL
};

static const struct config_item_type engine_type = {
	.ct_item_ops = &entry_ops,
	.ct_attrs = engine_attrs,
	.ct_owner = THIS_MODULE,
};

static struct configfs_attribute *region_attrs[] = {
	&region_attr_used_bytes,
	&region_attr_total_bytes,
	&region_attr_privileged,
	NULL
};

static const struct config_item_type region_type = {
	.ct_item_ops = &entry_ops,
	.ct_attrs = region_attrs,
	.ct_owner = THIS_MODULE,
};

static char *slot_name(struct config_group *group, const struct entry_item *entry)
{
	struct device_item *device = entry->device;

	if (group == &device->engines)
		return device->config.engines[entry->slot].name;

	return device->config.regions[entry->slot].name;
}

static struct config_item *entries_make_item(struct config_group *group, const char *name)
{
	struct entry_item *entry __free(kfree) = kzalloc(sizeof(*entry), GFP_KERNEL);
	struct device_item *device = to_device(group->cg_item.ci_parent);

	if (!entry)
		return ERR_PTR(-ENOMEM);

	if (strlen(name) >= SIM_NAME_SIZE)
		return ERR_PTR(-ENAMETOOLONG);

	guard(mutex)(&device->lock);
	if (device->pdev)
		return ERR_PTR(-EBUSY);

	entry->device = device;
	while (*slot_name(group, entry))
		if (++entry->slot == SIM_MAX_ENTRIES)
			return ERR_PTR(-ENOSPC);

	if (group == &device->engines) {
		*engine_settings(&entry->item) = (struct sim_engine) { .capacity = 1 };
		config_item_init_type_name(&entry->item, name, &engine_type);
	} else {
		*region_settings(&entry->item) = (struct sim_region) {};
		config_item_init_type_name(&entry->item, name, &region_type);
	}
	strscpy(slot_name(group, entry), name, SIM_NAME_SIZE);

	return &no_free_ptr(entry)->item;
}

static void entries_drop_item(struct config_group *group, struct config_item *item)
{
	scoped_guard(mutex, &to_entry(item)->device->lock)
		slot_name(group, to_entry(item))[0] = '\0';

	config_item_put(item);
}

static struct configfs_group_operations entries_ops = {
	.make_item = entries_make_item,
	.drop_item = entries_drop_item,
};

static const struct config_item_type entries_type = {
	.ct_group_ops = &entries_ops,
	.ct_owner = THIS_MODULE,
};

CHOICE_ATTR(WHILE_DISABLED, source);
CHOICE_ATTR(ANY_TIME, fault);
CHOICE_ATTR(ANY_TIME, busy_source);
CHOICE_ATTR(WHILE_DISABLED, hwmon);
NUMBER_ATTR(device, WHILE_DISABLED, 0, IS_ENABLED(CONFIG_DRM_ACCEL), accel);
NUMBER_ATTR(device, ANY_TIME, 0, 1, fdinfo);
NUMBER_ATTR(device, ANY_TIME, 0, MAX_TIME_US, job_us);
NUMBER_ATTR(device, ANY_TIME, 0, MAX_CYCLES, job_cycles);
NUMBER_ATTR(device, ANY_TIME, 0, MAX_TIME_US, period_us);
NUMBER_ATTR(device, ANY_TIME, -1, INT_MAX, autosuspend_ms);
NUMBER_ATTR(device, ANY_TIME, -MAX_SKEW_NS, MAX_SKEW_NS, skew_ns);
NUMBER_ATTR(device, ANY_TIME, 0, MAX_TIME_US * NSEC_PER_USEC, jitter_ns);
NUMBER_ATTR(device, ANY_TIME, 0, 1, lumpy);
NUMBER_ATTR(device, ANY_TIME, 0, 1, unseen);
NUMBER_ATTR(device, ANY_TIME, -1, 100, gauge);
NUMBER_ATTR(device, ANY_TIME, -1, S64_MAX, resets);
NUMBER_ATTR(device, ANY_TIME, INT_MIN, INT_MAX, temperature_mc);
NUMBER_ATTR(device, ANY_TIME, 0, INT_MAX, power_uw);

static ssize_t device_driver_name_show(struct config_item *item, char *page)
{
	guard(mutex)(&to_device(item)->lock);

	return sprintf(page, "%s\n", device_settings(item)->driver_name);
}

static ssize_t device_driver_name_store(struct config_item *item, const char *page, size_t count)
{
	size_t len = count - (count && page[count - 1] == '\n');
	char name[SIM_NAME_SIZE] = {};

	if (!len || len >= sizeof(name))
		return -EINVAL;

	memcpy(name, page, len);

	return device_set(to_device(item), WHILE_DISABLED, device_settings(item)->driver_name,
			  name, sizeof(name)) ?: count;
}
CONFIGFS_ATTR(device_, driver_name);

static int device_enable(struct device_item *device, bool enable)
{
	struct platform_device *pdev;

	guard(mutex)(&device->lock);

	if (!enable) {
		/*
		 * Unbind the driver first. device_del() frees the PM QoS
		 * constraints before it unbinds, and devfreq reads them whenever it
		 * polls.
		 */
		if (device->pdev)
			device_release_driver(&device->pdev->dev);
		platform_device_unregister(device->pdev);
		device->pdev = NULL;
	} else if (!device->pdev) {
		pdev = sim_plug(device->index, &device->config);
		if (IS_ERR(pdev))
			return PTR_ERR(pdev);
		device->pdev = pdev;
	}

	return 0;
}

static ssize_t device_enabled_show(struct config_item *item, char *page)
{
	guard(mutex)(&to_device(item)->lock);

	return sprintf(page, "%d\n", !!to_device(item)->pdev);
}

static ssize_t device_enabled_store(struct config_item *item, const char *page, size_t count)
{
	bool enable;

	return kstrtobool(page, &enable) ?: device_enable(to_device(item), enable) ?: count;
}
CONFIGFS_ATTR(device_, enabled);

static ssize_t device_bus_id_show(struct config_item *item, char *page)
{
	struct device_item *device = to_device(item);

	guard(mutex)(&device->lock);

	return device->pdev ? sprintf(page, "%s\n", dev_name(&device->pdev->dev)) : -ENODEV;
}
CONFIGFS_ATTR_RO(device_, bus_id);

static struct configfs_attribute *device_attrs[] = {
	&device_attr_accel,
	&device_attr_autosuspend_ms,
	&device_attr_bus_id,
	&device_attr_busy_source,
	&device_attr_driver_name,
	&device_attr_enabled,
	&device_attr_fault,
	&device_attr_fdinfo,
	&device_attr_gauge,
	&device_attr_hwmon,
	&device_attr_jitter_ns,
	&device_attr_job_cycles,
	&device_attr_job_us,
	&device_attr_lumpy,
	&device_attr_period_us,
	&device_attr_power_uw,
	&device_attr_resets,
	&device_attr_skew_ns,
	&device_attr_source,
	&device_attr_temperature_mc,
	&device_attr_unseen,
	NULL
};

static void device_item_release(struct config_item *item)
{
	struct device_item *device = to_device(item);

	device_enable(device, false);
	ida_free(&sim_indices, device->index);
	mutex_destroy(&device->lock);
	kfree(device);
}

static struct configfs_item_operations device_ops = {
	.release = device_item_release,
};

static const struct config_item_type device_item_type = {
	.ct_item_ops = &device_ops,
	.ct_attrs = device_attrs,
	.ct_owner = THIS_MODULE,
};

static struct config_group *root_make_group(struct config_group *root, const char *name)
{
	struct device_item *device __free(kfree) = kzalloc(sizeof(*device), GFP_KERNEL);

	if (!device)
		return ERR_PTR(-ENOMEM);

	device->index = ida_alloc(&sim_indices, GFP_KERNEL);
	if (device->index < 0)
		return ERR_PTR(device->index);

	mutex_init(&device->lock);
	strscpy(device->config.driver_name, KBUILD_MODNAME, SIM_NAME_SIZE);
	device->config.busy_source = DRM_TELEMETRY_BUSY_SOURCE_COUNTER;
	device->config.fdinfo = 1;
	device->config.period_us = 10 * USEC_PER_MSEC;
	device->config.autosuspend_ms = -1;
	device->config.gauge = -1;
	device->config.resets = -1;

	config_group_init_type_name(&device->group, name, &device_item_type);
	config_group_init_type_name(&device->engines, "engines", &entries_type);
	config_group_init_type_name(&device->regions, "regions", &entries_type);
	configfs_add_default_group(&device->engines, &device->group);
	configfs_add_default_group(&device->regions, &device->group);

	return &no_free_ptr(device)->group;
}

static struct configfs_group_operations root_ops = {
	.make_group = root_make_group,
};

static const struct config_item_type root_type = {
	.ct_group_ops = &root_ops,
	.ct_owner = THIS_MODULE,
};

static struct configfs_subsystem sim_subsystem = {
	.su_group.cg_item = {
		.ci_name = "drm-telemetry-sim",
		.ci_type = &root_type,
	},
	.su_mutex = __MUTEX_INITIALIZER(sim_subsystem.su_mutex),
};

int sim_configfs_register(void)
{
	config_group_init(&sim_subsystem.su_group);

	return configfs_register_subsystem(&sim_subsystem);
}

void sim_configfs_unregister(void)
{
	configfs_unregister_subsystem(&sim_subsystem);
	ida_destroy(&sim_indices);
}
