/* SPDX-License-Identifier: GPL-2.0-only OR MIT */

#ifndef __DRM_TELEMETRY_H__
#define __DRM_TELEMETRY_H__

#include <linux/ktime.h>

#include <drm/drm_telemetry_types.h>

struct drm_telemetry_engine;

#ifdef CONFIG_DRM_TELEMETRY

void drm_telemetry_set_funcs(struct drm_device *dev, const struct drm_telemetry_funcs *funcs);
void drm_telemetry_window_end(struct drm_device *dev);
void drm_telemetry_suspend(struct drm_device *dev);
void drm_telemetry_resume(struct drm_device *dev);
void drm_telemetry_core_suspend(struct drm_device *dev, unsigned int core);
void drm_telemetry_core_resume(struct drm_device *dev, unsigned int core);
void drm_telemetry_freq_changed(struct drm_device *dev, u64 freq_hz);
void drm_telemetry_set_freq_range(struct drm_device *dev, u64 min_hz, u64 max_hz);

void drm_telemetry_busy_get(struct drm_device *dev);
void drm_telemetry_busy_put(struct drm_device *dev);
void drm_telemetry_busy_set(struct drm_device *dev, bool busy);
int drm_telemetry_busy_load(struct drm_device *dev, struct drm_telemetry_load *load);

struct drm_telemetry_engine *drm_telemetry_engine_get(struct drm_device *dev, const char *name,
						      u32 capacity);
struct drm_telemetry_engine *drm_telemetry_unnamed_engine(struct drm_device *dev);
void drm_telemetry_engine_set_capacity(struct drm_telemetry_engine *engine, u32 capacity);
void drm_telemetry_engine_set_on_cpu(struct drm_telemetry_engine *engine);
void drm_telemetry_engine_begin(struct drm_telemetry_engine *engine);
void drm_telemetry_engine_end(struct drm_telemetry_engine *engine);
void drm_telemetry_engine_begin_at(struct drm_telemetry_engine *engine, ktime_t at);
void drm_telemetry_engine_end_at(struct drm_telemetry_engine *engine, ktime_t at);

void drm_telemetry_unseen_get(struct drm_device *dev);
void drm_telemetry_unseen_put(struct drm_device *dev);

#else

static inline void drm_telemetry_set_funcs(struct drm_device *dev,
					   const struct drm_telemetry_funcs *funcs) {}
static inline void drm_telemetry_window_end(struct drm_device *dev) {}
static inline void drm_telemetry_suspend(struct drm_device *dev) {}
static inline void drm_telemetry_resume(struct drm_device *dev) {}
static inline void drm_telemetry_core_suspend(struct drm_device *dev, unsigned int core) {}
static inline void drm_telemetry_core_resume(struct drm_device *dev, unsigned int core) {}
static inline void drm_telemetry_freq_changed(struct drm_device *dev, u64 freq_hz) {}
static inline void drm_telemetry_set_freq_range(struct drm_device *dev, u64 min_hz, u64 max_hz) {}

static inline void drm_telemetry_busy_get(struct drm_device *dev) {}
static inline void drm_telemetry_busy_put(struct drm_device *dev) {}
static inline void drm_telemetry_busy_set(struct drm_device *dev, bool busy) {}
static inline int drm_telemetry_busy_load(struct drm_device *dev,
					  struct drm_telemetry_load *load)
{
	return 0;
}

static inline struct drm_telemetry_engine *
drm_telemetry_engine_get(struct drm_device *dev, const char *name, u32 capacity)
{
	return NULL;
}

static inline struct drm_telemetry_engine *drm_telemetry_unnamed_engine(struct drm_device *dev)
{
	return NULL;
}

static inline void drm_telemetry_engine_set_capacity(struct drm_telemetry_engine *engine,
						     u32 capacity) {}
static inline void drm_telemetry_engine_set_on_cpu(struct drm_telemetry_engine *engine) {}
static inline void drm_telemetry_engine_begin(struct drm_telemetry_engine *engine) {}
static inline void drm_telemetry_engine_end(struct drm_telemetry_engine *engine) {}
static inline void drm_telemetry_engine_begin_at(struct drm_telemetry_engine *engine, ktime_t at) {}
static inline void drm_telemetry_engine_end_at(struct drm_telemetry_engine *engine, ktime_t at) {}

static inline void drm_telemetry_unseen_get(struct drm_device *dev) {}
static inline void drm_telemetry_unseen_put(struct drm_device *dev) {}

#endif

#endif /* __DRM_TELEMETRY_H__ */
