// SPDX-License-Identifier: GPL-2.0-only
/* Creates the sysfs entries that amdkfd has while one ROCm process has /dev/kfd open. */

#include <linux/device.h>
#include <linux/kobject.h>
#include <linux/module.h>

static struct class kfd_class = { .name = "kfd" };
static struct device *kfd;
static struct kobject *proc, *process;

static int running_set(const char *val, const struct kernel_param *kp)
{
	bool running;

	if (!proc || kstrtobool(val, &running))
		return -EINVAL;

	kobject_put(process);
	process = running ? kobject_create_and_add("1234", proc) : NULL;

	return running && !process ? -ENOMEM : 0;
}

module_param_call(running, running_set, NULL, NULL, 0200);
MODULE_PARM_DESC(running, "Whether the process is there");

static void kfd_exit(void)
{
	kobject_put(process);
	kobject_put(proc);
	if (!IS_ERR(kfd))
		device_unregister(kfd);
	class_unregister(&kfd_class);
}
module_exit(kfd_exit);

static int __init kfd_init(void)
{
	int ret = class_register(&kfd_class);

	if (ret)
		return ret;

	kfd = device_create(&kfd_class, NULL, 0, NULL, "kfd");
	if (!IS_ERR(kfd))
		proc = kobject_create_and_add("proc", &kfd->kobj);
	if (proc)
		return 0;

	kfd_exit();

	return -ENOMEM;
}
module_init(kfd_init);

MODULE_DESCRIPTION("A stand-in for amdkfd's list of processes");
MODULE_LICENSE("GPL");
