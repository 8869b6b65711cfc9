// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Drivers add engines and regions to a reading only through these functions. They
 * check names and counts, so the rest of the core does not have to.
 */

#include <linux/bits.h>
#include <linux/ctype.h>
#include <linux/export.h>
#include <linux/string.h>

#include "drm_telemetry_window.h"

bool drm_telemetry_name_is_valid(const char *name)
{
	size_t i;

	if (!name)
		return false;

	/* Test isascii() too, because the kernel's isalnum() accepts Latin-1 letters. */
	for (i = 0; name[i]; i++)
		if (!(isascii(name[i]) && isalnum(name[i])) && name[i] != '_' && name[i] != '-')
			return false;

	return i > 0 && i <= DRM_TELEMETRY_MAX_NAME;
}

static bool name_fits(const char *name, const char *const *names, unsigned int count)
{
	return count < DRM_TELEMETRY_MAX_ENTRIES && drm_telemetry_name_is_valid(name) &&
	       match_string(names, count, name) < 0;
}

/**
 * drm_telemetry_add_engine - report the load of one engine
 * @load: the reading that was passed to &drm_telemetry_funcs.get_load
 * @name: the engine's name in fdinfo: at most %DRM_TELEMETRY_MAX_NAME letters,
 *	digits, underscores and hyphens. The string must stay valid and unchanged
 *	until drm_dev_unregister() returns.
 * @capacity: the number of identical hardware units that make up the engine
 * @busy_ns: cumulative busy time, summed over those units
 *
 * The core identifies engines by name, and the set of engines may differ from one
 * reading to the next. An engine is left out if its name is invalid, if the reading
 * already has that name, or if the device has already used
 * %DRM_TELEMETRY_MAX_ENTRIES other names. The core logs this once per device.
 */
void drm_telemetry_add_engine(struct drm_telemetry_load *load, const char *name,
			      u32 capacity, u64 busy_ns)
{
	unsigned int i = load->num_engines;

	if (!name_fits(name, load->names, i)) {
		load->dropped = true;
		return;
	}

	load->names[i] = name;
	load->capacity[i] = capacity ?: 1;
	load->engine_busy_ns[i] = busy_ns;
	load->num_engines++;
}
EXPORT_SYMBOL(drm_telemetry_add_engine);

/**
 * drm_telemetry_add_region - report the use of one memory region
 * @regions: the reading that was passed to &drm_telemetry_funcs.get_regions
 * @name: the region's name in fdinfo
 * @used_bytes: bytes in use
 * @total_bytes: the region's size, or 0 if it has no fixed size
 *
 * Add the regions in the same order in every reading. Names follow the same rules
 * as in drm_telemetry_add_engine().
 */
void drm_telemetry_add_region(struct drm_telemetry_regions *regions,
			      const char *name, u64 used_bytes, u64 total_bytes)
{
	unsigned int i = regions->count;

	if (!name_fits(name, regions->names, i)) {
		regions->dropped = true;
		return;
	}

	regions->names[i] = name;
	regions->used_bytes[i] = used_bytes;
	regions->total_bytes[i] = total_bytes;
	regions->count++;
}
EXPORT_SYMBOL(drm_telemetry_add_region);

/**
 * drm_telemetry_add_privileged_region - report a region to privileged readers only
 * @regions: the reading that was passed to &drm_telemetry_funcs.get_regions
 * @name: the region's name in fdinfo
 * @used_bytes: bytes in use
 * @total_bytes: the region's size, or 0 if it has no fixed size
 *
 * Use this instead of drm_telemetry_add_region() if the driver's own interfaces
 * hide the region's use from callers without CAP_PERFMON. Whatever the value of
 * drm.telemetry_access, the region is reported only to readers that the value
 * "perfmon" would admit.
 */
void drm_telemetry_add_privileged_region(struct drm_telemetry_regions *regions,
					 const char *name, u64 used_bytes, u64 total_bytes)
{
	unsigned int i = regions->count;

	drm_telemetry_add_region(regions, name, used_bytes, total_bytes);
	if (regions->count > i)
		regions->privileged |= BIT(i);
}
EXPORT_SYMBOL(drm_telemetry_add_privileged_region);
