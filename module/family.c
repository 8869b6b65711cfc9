// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Registers the netlink family that is generated from the spec. Used on kernels
 * that call a family's bind() and unbind() when a socket joins or leaves a
 * multicast group. Other kernels use family_polled.c.
 */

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
