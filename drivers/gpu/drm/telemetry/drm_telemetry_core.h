/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The interface between the core and an adapter. The core does not discover devices
 * itself. An adapter creates a struct drm_telemetry for each device, reports the
 * device's events and registers the netlink family. drm_telemetry_drv.c is the
 * adapter for drivers that set &drm_driver.telemetry.
 *
 * Calls between the core's files go one way. Each file calls only those before it
 * in this list: entry, counter, window, tracker, gauge, access, query, message,
 * netlink, family, update, device.
 *
 * Documentation/gpu/drm-telemetry.rst defines the terms (window, period, listener,
 * query, unseen work, gauge) and the numbered rules.
 */

#ifndef __DRM_TELEMETRY_CORE_H__
#define __DRM_TELEMETRY_CORE_H__

#include "drm_telemetry_family.h"
#include "drm_telemetry_message.h"

struct drm_minor;

struct drm_telemetry *drm_telemetry_create(struct drm_device *dev,
					   const struct drm_telemetry_funcs *funcs);
void drm_telemetry_add(struct drm_telemetry *tel, const struct drm_minor *accel);
void drm_telemetry_remove(struct drm_telemetry *tel);
void drm_telemetry_governor_ran(struct drm_telemetry *tel);
void drm_telemetry_set_suspended(struct drm_telemetry *tel, bool suspended);
void drm_telemetry_set_core_awake(struct drm_telemetry *tel, unsigned int core, bool awake);
void drm_telemetry_set_suspended_async(struct drm_telemetry *tel, bool suspended);
void drm_telemetry_set_freq(struct drm_telemetry *tel, u64 freq_hz);
void drm_telemetry_set_scaling(struct drm_telemetry *tel, const unsigned int *polling_ms,
			       u64 freq_min_hz, u64 freq_max_hz);

#endif /* __DRM_TELEMETRY_CORE_H__ */
