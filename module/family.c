// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The generated family, for kernels that tell a family when a socket joins a group. */

#include "drm_telemetry_nl.h"
#include "gpu.h"

int __init family_register(void)
{
	drm_telemetry_nl_family.bind = drm_telemetry_group_bind;
	drm_telemetry_nl_family.unbind = drm_telemetry_group_unbind;

	return drm_telemetry_family_register();
}

void family_unregister(void)
{
	drm_telemetry_family_unregister();
}
