/* SPDX-License-Identifier: GPL-2.0-only OR MIT */

#ifndef __DRM_TELEMETRY_WINDOW_H__
#define __DRM_TELEMETRY_WINDOW_H__

#include <drm/drm_telemetry_types.h>

#include "drm_telemetry_counter.h"

enum drm_telemetry_event {
	DRM_TELEMETRY_GOVERNOR,		/* a devfreq window ended */
	DRM_TELEMETRY_TIMER,		/* there is a listener, so end the window if due */
	DRM_TELEMETRY_QUERY,
	DRM_TELEMETRY_SUSPEND,
	DRM_TELEMETRY_RESUME,
	DRM_TELEMETRY_FREQ,		/* new frequency or gauge reading; ends no window */
};

/* The busy time of the device or of one engine */
struct drm_telemetry_account {
	/* An engine keeps its slot and name for the lifetime of struct drm_telemetry_window. */
	char name[DRM_TELEMETRY_MAX_NAME + 1];
	struct drm_telemetry_counter counter;
	bool known;		/* the latest reading included this busy time */
	u64 start_total_ns;	/* the total at the start of the last window, or unknown */
	u64 end_total_ns;	/* the total at the end of the last window, or unknown */
};

/* The last completed window, and what has been counted since then in the open window */
struct drm_telemetry_window {
	u64 period_ns;
	bool governed;		/* devfreq is expected to end the next window */
	bool still_asleep;	/* the counters do not run while the device is suspended */
	bool freq_sampled;	/* this and @unseen_engines come from &drm_telemetry_funcs */
	const char *const *unseen_engines;
	bool suspended;
	bool unseen;		/* the open window has work that nothing measured */
	bool sampled;		/* the open window has work that only the gauge measured */
	bool unsent;		/* the last window is waiting to be sent */

	u64 seq;		/* 0 until a window has ended */
	u64 start_ns;
	u64 end_ns;
	u64 end_freq_hz;
	u64 end_cycles;
	u64 suspended_ns;
	u64 unseen_ns;
	u32 busy_source;

	u64 freq_hz;
	u64 cycles;
	unsigned int num_engines;
	struct drm_telemetry_account device;
	struct drm_telemetry_account engines[DRM_TELEMETRY_MAX_ENTRIES];
};

struct drm_telemetry_busy_time {
	const char *name;
	u32 capacity;
	u64 window_ns;
	u64 total_ns;
};

/* An unknown time or cycle count is DRM_TELEMETRY_UNKNOWN. Any other unknown value is 0. */
struct drm_telemetry_sample {
	u64 seq;
	u64 timestamp_ns;
	u64 window_ns;
	u64 busy_cycles;
	u64 freq_hz;
	u64 suspended_ns;
	u64 unseen_ns;
	u32 busy_source;
	bool suspended;
	unsigned int num_engines;
	struct drm_telemetry_busy_time device;
	struct drm_telemetry_busy_time engines[DRM_TELEMETRY_MAX_ENTRIES];
};

static inline void drm_telemetry_load_init(struct drm_telemetry_load *load,
					   u64 now_ns, u64 freq_hz)
{
	load->now_ns = now_ns;
	load->busy_ns = DRM_TELEMETRY_UNKNOWN;
	load->freq_hz = freq_hz;
	load->freq_limit_hz = 0;
	load->busy_source = 0;
	load->dropped = false;
	load->unseen = false;
	load->sampled_ns = DRM_TELEMETRY_UNKNOWN;
	load->num_engines = 0;
}

/* drm_telemetry_entry.c */
bool drm_telemetry_name_is_valid(const char *name);

/* drm_telemetry_window.c */
void drm_telemetry_window_start(struct drm_telemetry_window *w, struct drm_telemetry_load *load);
u64 drm_telemetry_window_deadline(const struct drm_telemetry_window *w);
u64 drm_telemetry_window_fresh_until(const struct drm_telemetry_window *w);
bool drm_telemetry_window_wants(const struct drm_telemetry_window *w,
				enum drm_telemetry_event event, u64 now_ns);
void drm_telemetry_window_apply(struct drm_telemetry_window *w,
				enum drm_telemetry_event event,
				struct drm_telemetry_load *load, bool send);
bool drm_telemetry_window_take(struct drm_telemetry_window *w,
			       struct drm_telemetry_sample *sample);
void drm_telemetry_sample_sleep(struct drm_telemetry_sample *sample, u64 now_ns);

#endif /* __DRM_TELEMETRY_WINDOW_H__ */
