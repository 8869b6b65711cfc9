// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The module parameter telemetry_access. The module also honours the boot
 * option drm.telemetry_access=, which is how a patched kernel takes the same
 * setting.
 */

#include <linux/cleanup.h>
#include <linux/fs.h>
#include <linux/moduleparam.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "gpu.h"

/* True once the module parameter has been set. It then overrides the boot option. */
static bool given;

static int access_set(const char *val, const struct kernel_param *kp)
{
#ifndef HAVE_FILTERED_MULTICAST
	if (drm_telemetry_access_parse(val) == DRM_TELEMETRY_ACCESS_PERFMON) {
		pr_err(KBUILD_MODNAME ": this kernel cannot check a socket at delivery, which telemetry_access=perfmon needs\n");
		return -EOPNOTSUPP;
	}
#endif
	given = true;

	return drm_telemetry_access_set(val, kp);
}

static const struct kernel_param_ops access_ops = {
	.set = access_set,
	.get = drm_telemetry_access_get,
};

module_param_cb(telemetry_access, &access_ops, NULL, 0644);
MODULE_PARM_DESC(telemetry_access, DRM_TELEMETRY_ACCESS_HELP);

/* The kernel does not export its command line to modules, so read it from procfs. */
static int __init read_cmdline(char *text, size_t size)
{
	struct file *file = filp_open("/proc/cmdline", O_RDONLY, 0);
	loff_t pos = 0;
	ssize_t len;

	if (IS_ERR(file))
		return PTR_ERR(file);

	len = kernel_read(file, text, size - 1, &pos);
	filp_close(file, NULL);
	if (len < 0)
		return len;

	text[len] = '\0';

	return 0;
}

/*
 * Return the value of the last drm.telemetry_access= in @args, or NULL if there
 * is none. Arguments after "--" belong to init, and are ignored.
 */
static const char *__init find_option(char *args)
{
	const char *found = NULL;
	char *name, *value;

	for (args = skip_spaces(args); *args;) {
		args = next_arg(args, &name, &value);
		if (!value && !strcmp(name, "--"))
			break;

		/* The kernel treats '-' and '_' in a parameter's name as the same. */
		strreplace(name, '-', '_');
		if (!strcmp(name, "drm.telemetry_access"))
			found = value ?: "";
	}

	return found;
}

/*
 * Apply the boot option, unless the module parameter was given. An
 * administrator may rely on that option to restrict access, so refuse to load
 * if the command line cannot be read or the value cannot be applied.
 */
int __init param_init(void)
{
	char *cmdline __free(kfree) = kmalloc(SZ_32K, GFP_KERNEL);
	const char *value;
	int ret;

	if (given)
		return 0;

	ret = cmdline ? read_cmdline(cmdline, SZ_32K) : -ENOMEM;
	if (ret) {
		pr_err(KBUILD_MODNAME ": cannot read /proc/cmdline (%d); give telemetry_access= as a parameter\n",
		       ret);
		return -EIO;
	}

	value = find_option(cmdline);
	ret = value ? access_set(value, NULL) : 0;
	if (ret)
		pr_err(KBUILD_MODNAME ": cannot honour the boot option drm.telemetry_access=%s\n",
		       value);

	return ret;
}
