// SPDX-License-Identifier: MIT
/* An nvtop back end for each GPU that reports to drm-telemetry and has no other back end. */
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <drmtelem.h>
#include <nvtop/extract_gpuinfo_common.h>
#include <nvtop/extract_processinfo_fdinfo.h>

#define HZ_PER_MHZ 1000000

struct gpu {
	struct gpu_info base;		/* first, so that a struct gpu_info can be cast to this */
	struct drmtelem_device *dev;
	bool gone;			/* its nodes' numbers may now be another device's */
};

static struct gpu_vendor vendor;
static struct drmtelem *ctx;
static struct gpu *gpus;

/* nvtop writes names to the terminal, to JSON and to its settings without escaping them. */
static void make_plain(char *text)
{
	for (; *text; text++)
		if (*text < ' ' || *text > '~' || *text == '"' || *text == '\\')
			*text = '?';
}

static void populate_static_info(struct gpu_info *info)
{
	const struct drmtelem_device *dev = ((struct gpu *)info)->dev;
	char *name = info->static_info.device_name;

	snprintf(name, MAX_DEVICE_NAME, "%.64s %s", drmtelem_device_driver(dev) ?: "DRM",
		 drmtelem_device_name(dev));
	make_plain(name);
	SET_VALID(gpuinfo_device_name_valid, info->static_info.valid);
}

static void set_clock(struct gpuinfo_dynamic_info *now, uint64_t hz, uint64_t max_hz)
{
	if (hz != DRMTELEM_UNKNOWN)
		SET_GPUINFO_DYNAMIC(now, gpu_clock_speed, hz / HZ_PER_MHZ);
	/* nvtop's graph divides the clock by the maximum, and ends at 100%. */
	if (max_hz != DRMTELEM_UNKNOWN && max_hz >= HZ_PER_MHZ && hz <= max_hz)
		SET_GPUINFO_DYNAMIC(now, gpu_clock_speed_max, max_hz / HZ_PER_MHZ);
}

static void set_memory(struct gpuinfo_dynamic_info *now, const struct drmtelem_sample *sample)
{
	size_t region = drmtelem_main_region(sample);
	uint64_t used = drmtelem_region_get(sample, region, DRMTELEM_REGION_USED_BYTES);
	uint64_t total = drmtelem_region_get(sample, region, DRMTELEM_REGION_TOTAL_BYTES);

	if (used == DRMTELEM_UNKNOWN)
		return;
	/* nvtop shows no use without a size. DRM reserves the name "memory" for system RAM. */
	if (total == DRMTELEM_UNKNOWN && !strcmp(drmtelem_region_name(sample, region), "memory"))
		total = (uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
	if (total == DRMTELEM_UNKNOWN || !total)
		return;
	SET_GPUINFO_DYNAMIC(now, used_memory, used);
	SET_GPUINFO_DYNAMIC(now, total_memory, total);
	SET_GPUINFO_DYNAMIC(now, free_memory, used < total ? total - used : 0);
	SET_GPUINFO_DYNAMIC(now, mem_util_rate, used < total ? lround(100.0 * used / total) : 100);
}

static void refresh_dynamic_info(struct gpu_info *info)
{
	struct gpuinfo_dynamic_info *now = &info->dynamic_info;
	struct gpu *gpu = (struct gpu *)info;
	const struct drmtelem_sample *sample;
	int err = drmtelem_query_span(gpu->dev, &sample);

	RESET_ALL(now->valid);
	gpu->gone |= err == -ENODEV;
	if (err)
		return;
	if (!isnan(drmtelem_sample_load(sample)))
		SET_GPUINFO_DYNAMIC(now, gpu_util_rate, lround(drmtelem_sample_load(sample)));
	set_clock(now, drmtelem_sample_get(sample, DRMTELEM_SAMPLE_FREQ_HZ),
		  drmtelem_device_get(gpu->dev, DRMTELEM_DEVICE_FREQ_MAX_HZ));
	set_memory(now, sample);
}

/*
 * nvtop passes only the open /proc/PID/fdinfo/N, whose text need not name the device: some
 * drivers print nothing there. So find N, and look at the node that /proc/PID/fd/N leads to.
 */
static bool is_open_on(const struct drmtelem_device *dev, FILE *fdinfo, pid_t pid)
{
	char path[128], target[64] = "";
	struct stat node;

	snprintf(path, sizeof(path), "/proc/self/fd/%d", fileno(fdinfo));
	if (readlink(path, target, sizeof(target) - 1) < 0)
		return false;
	snprintf(path, sizeof(path), "/proc/%d/fd/%s", pid, basename(target));
	return !stat(path, &node) &&
	       drmtelem_device_has_node(dev, major(node.st_rdev), minor(node.st_rdev));
}

static bool parse_fdinfo(struct gpu_info *info, FILE *fdinfo, struct gpu_process *process)
{
	struct gpu *gpu = (struct gpu *)info;
	const struct drmtelem_sample *sample;
	uint64_t used;

	if (gpu->gone || !is_open_on(gpu->dev, fdinfo, process->pid))
		return false;
	/* The process is listed even if it has no figures. */
	if (drmtelem_client_read(gpu->dev, fileno(fdinfo), &sample))
		return true;
	if (!isnan(drmtelem_sample_load(sample)))
		SET_GPUINFO_PROCESS(process, gpu_usage, lround(drmtelem_sample_load(sample)));
	used = drmtelem_region_get(sample, drmtelem_main_region(sample),
				   DRMTELEM_REGION_USED_BYTES);
	if (used != DRMTELEM_UNKNOWN)
		SET_GPUINFO_PROCESS(process, gpu_memory_usage, used);
	return true;
}

/* nvtop calls this after its walk through /proc, which calls parse_fdinfo(). */
static void refresh_running_processes(struct gpu_info *info)
{
	drmtelem_client_end_round(((struct gpu *)info)->dev);
}

/*
 * A back end for PCI devices gives each one's address, in either case. One for platform
 * devices gives none, but is named after its driver and takes all of that driver's devices.
 */
static bool is_taken(const struct drmtelem_device *dev, struct list_head *devices)
{
	const char *bus_id = drmtelem_device_bus_id(dev) ?: "";
	const char *driver = drmtelem_device_driver(dev) ?: "";
	struct gpu_info *other;

	list_for_each_entry(other, devices, list) {
		if (other->vendor == &vendor)
			continue;
		if (other->pdev[0] ? !strncasecmp(other->pdev, bus_id, PDEV_LEN) :
				     !strcmp(other->vendor->name, driver))
			return true;
	}
	return false;
}

static void add_gpu(struct gpu *gpu, struct drmtelem_device *dev, struct list_head *devices)
{
	const char *id = drmtelem_device_bus_id(dev) ?: drmtelem_device_name(dev);

	gpu->dev = dev;
	gpu->base.vendor = &vendor;
	/* nvtop saves a GPU's settings under this name. Long names differ most at their ends. */
	snprintf(gpu->base.pdev, PDEV_LEN, "%s", id + strlen(id) - strnlen(id, PDEV_LEN - 1));
	make_plain(gpu->base.pdev);
	list_add_tail(&gpu->base.list, devices);
	processinfo_register_fdinfo_callback(parse_fdinfo, &gpu->base);
}

static bool get_device_handles(struct list_head *devices, unsigned int *count)
{
	struct drmtelem_device *dev;
	size_t found = 0;

	*count = 0;
	if (drmtelem_scan(ctx))
		return false;
	while (drmtelem_device_at(ctx, found))
		found++;
	gpus = found ? calloc(found, sizeof(*gpus)) : NULL;
	for (size_t i = 0; gpus && (dev = drmtelem_device_at(ctx, i)); i++)
		if (!is_taken(dev, devices))
			add_gpu(&gpus[(*count)++], dev, devices);
	/* Wait once for all first readings. If this fails, each GPU's first refresh waits. */
	if (*count)
		drmtelem_measure_all(ctx);
	return *count;
}

static bool init(void)
{
	ctx = drmtelem_new();
	return ctx;
}

/* nvtop may call this twice. */
static void shut_down(void)
{
	drmtelem_free(ctx);
	free(gpus);
	ctx = NULL;
	gpus = NULL;
}

static const char *last_error_string(void)
{
	return ctx ? drmtelem_error(ctx) : "the back end is not running";
}

static struct gpu_vendor vendor = {
	.init = init,
	.shutdown = shut_down,
	.last_error_string = last_error_string,
	.get_device_handles = get_device_handles,
	.populate_static_info = populate_static_info,
	.refresh_dynamic_info = refresh_dynamic_info,
	.refresh_running_processes = refresh_running_processes,
	.name = "drmtelem",
};

/*
 * nvtop asks its back ends for devices in the reverse order of their registration. The
 * priority makes this one register first, whatever the link order, and so be asked last.
 */
static void __attribute__((constructor(101))) register_back_end(void)
{
	register_gpu_vendor(&vendor);
}
