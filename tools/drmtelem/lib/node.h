/* SPDX-License-Identifier: MIT */
/* The device numbers of /dev/dri and /dev/accel. */
#ifndef DT_NODE_H
#define DT_NODE_H

#include <stdbool.h>
#include <stdint.h>

#define DRM_MAJOR	226
#define ACCEL_MAJOR	261

/* Whether @major and @minor are a node of the device that has these three minor numbers. */
static inline bool dt_is_node(unsigned int major, unsigned int minor, uint64_t primary,
			      uint64_t render, uint64_t accel)
{
	if (major == DRM_MAJOR)
		return minor == primary || minor == render;
	return major == ACCEL_MAJOR && minor == accel;
}

#endif
