// SPDX-License-Identifier: MIT
/* The sysfs files that are read here come from the kernel's memory, and wake no device. */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "cmd/wait/environment.h"
#include "cmd/wait/label.h"
#include "sensors/sysfs.h"

#define KFD_NODES "/sys/class/kfd/kfd/topology/nodes"

/* The rest of the line of the file @path that starts with @key, to be freed; or NULL. */
static char *read_value(const char *path, const char *key)
{
	FILE *file = fopen(path, "re");
	char *line = NULL, *value = NULL;
	size_t room = 0;

	if (!file)
		return NULL;
	while (!value && getline(&line, &room, file) > 0) {
		line[strcspn(line, "\n")] = '\0';
		if (!strncmp(line, key, strlen(key)))
			value = xstrdup(line + strlen(key));
	}
	free(line);
	fclose(file);
	return value;
}

/* As read_value(), for a decimal number. Returns 0 if there is none. */
static uint64_t read_number(const char *path, const char *key)
{
	char *value = read_value(path, key);
	uint64_t number = value ? strtoull(value, NULL, 10) : 0;

	free(value);
	return number;
}

/* "/soc/gpu@ff9a0000" becomes "platform-ff9a0000_gpu", and "platform:v3d" "platform-v3d". */
static void add_platform_tag(struct buf *buf, const char *full_name, char separator)
{
	const char *last = strrchr(full_name, separator);
	const char *name = last ? last + 1 : full_name;
	const char *at = strchr(name, '@');

	if (at)
		buf_printf(buf, "platform-%s_%.*s", at + 1, (int)(at - name), name);
	else
		buf_printf(buf, "platform-%s", name);
}

/* The tag that Mesa's loader compares DRI_PRIME with, from the same source as libdrm's. */
static void label_mesa(struct buf *buf, const struct device *dev)
{
	char *pci, *of_name, *alias;
	struct buf path = {};

	if (dev->render_minor == UNKNOWN)
		return;
	sysfs_class_dir(&path, dev);
	buf_puts(&path, "/device/uevent");
	pci = read_value(buf_str(&path), "PCI_SLOT_NAME=");
	of_name = read_value(buf_str(&path), "OF_FULLNAME=");
	alias = read_value(buf_str(&path), "MODALIAS=");
	if (pci) {
		for (char *at = pci; (at = strpbrk(at, ":."));)
			*at = '_';
		buf_printf(buf, "pci-%s", pci);
	} else if (of_name) {
		add_platform_tag(buf, of_name, '/');
	} else if (alias) {
		add_platform_tag(buf, alias, ':');
	}
	free(alias);
	free(of_name);
	free(pci);
	buf_free(&path);
}

/* The render minor of a KFD node, or 0 if ROCr skips it: it is a CPU, or is out of reach. */
static uint64_t usable_minor(const char *properties)
{
	const struct device gpu = { .render_minor = read_number(properties, "drm_render_minor ") };
	struct buf node = {};
	bool usable;

	label_node(&node, &gpu);
	usable = read_number(properties, "simd_count ") && !access(buf_str(&node), R_OK | W_OK);
	buf_free(&node);
	return usable ? gpu.render_minor : 0;
}

static int by_number(const void *a, const void *b)
{
	return strverscmp(*(char *const *)a, *(char *const *)b);
}

/*
 * ROCr takes a GPU's UUID, or its index among the usable nodes of KFD's topology. The UUID
 * is better, as it also holds in a container that has fewer devices. But some GPUs have none,
 * and ROCr refuses one that several nodes share, as the partitions of one GPU may.
 */
static void label_rocr(struct buf *buf, const struct device *dev)
{
	size_t usable = 0, index = SIZE_MAX, sharers = 0;
	uint64_t id = 0;
	glob_t nodes;

	if (!glob(KFD_NODES "/*/properties", GLOB_NOSORT, NULL, &nodes))
		qsort(nodes.gl_pathv, nodes.gl_pathc, sizeof(char *), by_number);
	for (size_t i = 0; i < nodes.gl_pathc && index == SIZE_MAX; i++) {
		uint64_t minor = usable_minor(nodes.gl_pathv[i]);

		if (minor && minor == dev->render_minor) {
			index = usable;
			id = read_number(nodes.gl_pathv[i], "unique_id ");
		}
		usable += minor != 0;
	}
	for (size_t i = 0; id && i < nodes.gl_pathc; i++)
		sharers += read_number(nodes.gl_pathv[i], "unique_id ") == id;
	if (sharers == 1)
		buf_printf(buf, "GPU-%016jx", (uintmax_t)id);
	else if (index != SIZE_MAX)
		buf_u64(buf, index);
	globfree(&nodes);
}

/*
 * Set @name to the first @limit labels that are not empty, with commas between them.
 * If there is none, remove the variable and return false.
 */
static bool set_list(const char *name, const struct device_list *devices, label_fn *label,
		     size_t limit)
{
	struct buf list = {}, one = {};
	size_t count = 0;

	for (size_t i = 0; i < devices->count && count < limit; i++) {
		one.len = 0;
		label(&one, devices->at[i]);
		if (one.len)
			buf_printf(&list, "%s%s", count++ ? "," : "", buf_str(&one));
	}
	if (count ? setenv(name, buf_str(&list), 1) : unsetenv(name))
		out_of_memory();
	buf_free(&one);
	buf_free(&list);
	return count;
}

void environment_set(const struct device_list *devices)
{
	set_list("DRMTELEM_DEVICE", devices, label_name, SIZE_MAX);
	set_list("DRMTELEM_BUS_ID", devices, label_bus_id, SIZE_MAX);
	set_list("DRMTELEM_NODE", devices, label_node, SIZE_MAX);
	set_list("DRI_PRIME", devices, label_mesa, 1);
	/* In Vulkan, this would overrule DRI_PRIME. */
	unsetenv("MESA_VK_DEVICE_SELECT");
	/* ROCm takes these as indexes into the list of devices that has just been replaced. */
	if (set_list("ROCR_VISIBLE_DEVICES", devices, label_rocr, SIZE_MAX)) {
		unsetenv("HIP_VISIBLE_DEVICES");
		unsetenv("CUDA_VISIBLE_DEVICES");
		unsetenv("GPU_DEVICE_ORDINAL");
	}
}
