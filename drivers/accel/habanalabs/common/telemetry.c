// SPDX-License-Identifier: GPL-2.0

#include <drm/drm_telemetry.h>

#include "habanalabs.h"

static int hl_get_regions(struct drm_device *ddev, struct drm_telemetry_regions *regions)
{
	struct hl_device *hdev = to_hl_device(ddev);
	struct asic_fixed_properties *prop = &hdev->asic_prop;
	s64 total = prop->dram_size - (prop->dram_user_base_address - prop->dram_base_address);
	s64 used = atomic64_read(&hdev->dram_used_mem);

	/* A device that failed to initialize is still registered, and may have no DRAM size. */
	if (total <= 0)
		return 0;

	/* On Gaudi, userspace manages DRAM and reports its own usage, so clamp the value. */
	drm_telemetry_add_region(regions, "dram", clamp_t(s64, used, 0, total), total);

	return 0;
}

static u64 hl_get_resets(struct drm_device *ddev)
{
	struct hl_reset_info *info = &to_hl_device(ddev)->reset_info;

	return (u64)READ_ONCE(info->hard_reset_cnt) + READ_ONCE(info->compute_reset_cnt);
}

const struct drm_telemetry_funcs hl_telemetry_funcs = {
	.get_regions = hl_get_regions,
	.get_resets = hl_get_resets,
};
