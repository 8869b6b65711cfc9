// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * One row for each known driver, describing its schedulers, its cores and its
 * memory. The rows are taken from the drivers' sources, and each row's comment
 * names the code to check it against.
 */

#include <linux/kernel.h>
#include <linux/string.h>

#include <drm/ttm/ttm_placement.h>

#include "table.h"

#define JOBS	.load = LOAD_SCHED, .busy_source = DRM_TELEMETRY_BUSY_SOURCE_JOBS
#define QUEUED	.load = LOAD_SCHED, .busy_source = DRM_TELEMETRY_BUSY_SOURCE_QUEUED

static const struct driver_row rows[] = {
	{
		/*
		 * Each ring has a scheduler, which is named after the ring. See
		 * amdgpu_ip_name[] for the engine names.
		 */
		.name = "amdgpu", JOBS,
		.alias_prefix = "amdgpu_xcp",
		.unseen = UNSEEN_KFD,
		.rules = {
			{ "gfx", "gfx" },
			{ "comp_", "compute" },
			{ "sdma", "dma" },
			{ "page", "dma" },
			{ "vcn_dec", "dec" },
			{ "vcn_enc", "enc" },
			{ "vcn_unified", "enc" },
			{ "vce", "enc" },
			{ "uvd_enc", "enc_1" },
			{ "uvd", "dec" },
			{ "jpeg", "jpeg" },
			{ "vpe", "vpe" },
		},
		.regions = { { "vram", TTM_PL_VRAM }, { "gtt", TTM_PL_TT } },
	}, {
		/* See aie2_hwctx_init(). AIE4 chips use doorbells and have no scheduler. */
		.name = "amdxdna_accel_driver", QUEUED,
		.needs_first_job = true,
		.gem_offsets = true,
	}, {
		/* See ethosu_job_init(). */
		.name = "ethosu", JOBS,
		.gem_offsets = true,
	}, {
		/*
		 * See etnaviv_sched_init(). gem_offsets is not set, because an
		 * object gets its mmap offset only when it is mapped.
		 */
		.name = "etnaviv", JOBS,
		.core_driver = "etnaviv-gpu",
	}, {
		/*
		 * i915 does not use drm_sched. gem_offsets is not set, because the
		 * nodes in its mmap offset manager are not GEM objects.
		 */
		.name = "i915",
		.load = LOAD_PMU,
		.busy_source = DRM_TELEMETRY_BUSY_SOURCE_COUNTER,
	}, {
		/* See lima_sched_pipe_init() and lima_devfreq_init(). */
		.name = "lima", JOBS,
		.rules = { { "gp", "gp" }, { "pp", "pp" } },
		.scales_clk = true,
		.clk_name = "core",
		.gem_offsets = true,
	}, {
		/*
		 * See msm_ringbuffer_new() and msm_gem_vm_create(). The DRM device's
		 * parent may be the display controller, hence core_driver. On Linux
		 * 6.1 an object gets its mmap offset only when it is mapped.
		 * scales_clk is not set, because msm lowers the clock while idle and
		 * raises it again without notifying devfreq.
		 */
		.name = "msm", JOBS,
		.rules = { { "ring", "gpu" }, { "msm-vm-bind" } },
		.core_driver = "adreno",
		.gem_offsets = true,
	}, {
		/*
		 * See nouveau_sched_init(). Only VM_BIND clients use schedulers,
		 * both for their channels and for their bind operations.
		 */
		.name = "nouveau", QUEUED,
		.unseen = UNSEEN_PUSHBUF,
		.ttm_in_private = true,
		.regions = { { "vram", TTM_PL_VRAM, true }, { "gtt", TTM_PL_TT, true } },
	}, {
		/* Each job slot has a scheduler. See panfrost_fence_get_timeline_name(). */
		.name = "panfrost", JOBS,
		.rules = {
			{ "fragment", "fragment" },
			{ "panfrost-js-0", "fragment" },
			{ "vertex-tiler", "vertex-tiler" },
			{ "panfrost-js-1", "vertex-tiler" },
		},
		.shared_sched_name = "pan_js",
		.scales_clk = true,
		.gem_offsets = true,
	}, {
		/*
		 * See group_create_queue() and panthor_vm_create(). Firmware decides
		 * which of the submitted jobs run, so the time is only queued time.
		 */
		.name = "panthor", QUEUED,
		.rules = { { "panthor-queue", "panthor" }, { "panthor-vm-bind" } },
		.scales_clk = true,
		.gem_offsets = true,
	}, {
		/* See pvr_queue_create(), which gives all schedulers the same name. */
		.name = "powervr", QUEUED,
		.gem_offsets = true,
	}, {
		/* See qxl_ttm_init(). */
		.name = "qxl",
		.regions = { { "vram", TTM_PL_VRAM, true }, { "surface", TTM_PL_PRIV, true } },
	}, {
		/* See rocket_job_init(), which creates one scheduler for each core. */
		.name = "rocket", JOBS,
		.rules = { { "", "npu" } },
		.core_driver = "rocket",
		.gem_offsets = true,
	}, {
		/* See v3d_sched_init() and v3d_queue_to_string(). */
		.name = "v3d", JOBS,
		.rules = {
			{ "v3d_bin", "bin" },
			{ "v3d_render", "render" },
			{ "v3d_tfu", "tfu" },
			{ "v3d_csd", "csd" },
			{ "v3d_cache_clean", "cache_clean" },
			{ "v3d_cpu", "cpu", .on_cpu = true },
		},
		.gem_offsets = true,
	}, {
		/* See virtio_gpu_fence_emit(). */
		.name = "virtio_gpu",
		.load = LOAD_FENCES,
		.busy_source = DRM_TELEMETRY_BUSY_SOURCE_QUEUED,
		.gem_offsets = true,
	}, {
		/*
		 * See xe_exec_queue_assign_name() and xe_mem_type_to_name[]. The
		 * region "stolen" is left out, because its size is in bytes on some
		 * kernels and in pages on others.
		 */
		.name = "xe", QUEUED,
		.unseen = UNSEEN_FENCELESS,
		.rules = {
			{ "rcs", "rcs" },
			{ "bcs", "bcs" },
			{ "vcs", "vcs" },
			{ "vecs", "vecs" },
			{ "ccs", "ccs" },
		},
		.regions = {
			{ "vram0", TTM_PL_VRAM },
			{ "vram1", TTM_PL_VRAM + 1 },
			{ "gtt", TTM_PL_TT, true },
		},
	}, {
		/* This project's simulated GPU. Its engines are configured at run time. */
		.name = "drm_telemetry_sim", JOBS,
		.main_sched_name = "sim",
		.gem_offsets = true,
	},
};

/*
 * The row for any other driver. We do not know what its jobs mean or what its
 * mmap offset manager holds, so report only queued time for the whole device,
 * and no memory.
 */
static const struct driver_row unknown_row = { QUEUED, .needs_first_job = true };

const struct driver_row *table_find(const char *driver)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(rows); i++)
		if (!strcmp(rows[i].name, driver))
			return &rows[i];

	return &unknown_row;
}
