// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The window rules of Documentation/gpu/drm-telemetry.rst as arithmetic: no
 * clock, lock or device. For each event the caller asks whether it is wanted,
 * and if so takes a reading of the load and applies it.
 */

#include <linux/export.h>
#include <linux/math64.h>
#include <linux/minmax.h>
#include <linux/overflow.h>
#include <linux/string.h>
#include <linux/time64.h>

#include <drm/drm_util.h>

#include "drm_telemetry_window.h"

/*
 * devfreq polls on jiffies from a workqueue, so a window of a few milliseconds
 * is often more than a period late. It is not given up for lost before this.
 */
#define GOVERNOR_MIN_SLACK_NS	(50 * NSEC_PER_MSEC)

static void counter_init(struct drm_telemetry_counter *c, const char *name, u32 capacity)
{
	*c = (struct drm_telemetry_counter) {
		.name = name,
		.capacity = capacity,
		.raw_ns = DRM_TELEMETRY_UNKNOWN,
		.start_total_ns = DRM_TELEMETRY_UNKNOWN,
		.end_total_ns = DRM_TELEMETRY_UNKNOWN,
	};
}

/* Returns the busy time that the driver's figure @raw_ns adds. */
static u64 counter_update(struct drm_telemetry_counter *c, u64 raw_ns, u64 now_ns,
			  bool slept)
{
	u64 step = 0, most;

	if (slept)
		c->raw_ns = DRM_TELEMETRY_UNKNOWN;

	c->known = raw_ns != DRM_TELEMETRY_UNKNOWN;
	if (!c->known)
		return 0;

	/* Nothing is above unknown, so a first figure only sets the base. */
	if (raw_ns > c->raw_ns) {
		step = raw_ns - c->raw_ns;
		if (!check_mul_overflow(now_ns - c->read_ns, (u64)c->capacity, &most))
			step = min(step, most);
	}

	c->raw_ns = raw_ns;
	c->read_ns = now_ns;
	c->total_ns += step;

	return step;
}

static void counter_close(struct drm_telemetry_counter *c, bool merge)
{
	if (!merge)
		c->start_total_ns = c->end_total_ns;
	c->end_total_ns = c->known ? c->total_ns : DRM_TELEMETRY_UNKNOWN;
}

static void counter_get(const struct drm_telemetry_counter *c,
			struct drm_telemetry_busy_time *busy)
{
	busy->name = c->name;
	busy->capacity = c->capacity;
	busy->total_ns = c->end_total_ns;

	if (c->start_total_ns == DRM_TELEMETRY_UNKNOWN ||
	    c->end_total_ns == DRM_TELEMETRY_UNKNOWN)
		busy->window_ns = DRM_TELEMETRY_UNKNOWN;
	else
		busy->window_ns = c->end_total_ns - c->start_total_ns;
}

static void window_account(struct drm_telemetry_window *w,
			   const struct drm_telemetry_load *load)
{
	unsigned int i;
	u64 step;

	step = counter_update(&w->device, load->busy_ns, load->now_ns, w->suspended);
	w->cycles += mul_u64_u64_div_u64(step, w->freq_hz, NSEC_PER_SEC);
	w->freq_hz = load->freq_hz;

	for (i = 0; i < DRM_TELEMETRY_MAX_ENTRIES; i++) {
		struct drm_telemetry_counter *c = &w->engines[i];
		u64 raw_ns = DRM_TELEMETRY_UNKNOWN;

		if (i < load->num_engines) {
			if (c->capacity != load->capacity[i] ||
			    strcmp(c->name, load->names[i]))
				counter_init(c, load->names[i], load->capacity[i]);
			raw_ns = load->engine_busy_ns[i];
		} else if (!c->name) {
			break;
		}

		counter_update(c, raw_ns, load->now_ns, w->suspended);
	}
}

static void window_close(struct drm_telemetry_window *w, u64 now_ns)
{
	bool merge = w->unsent;
	unsigned int i;

	if (!merge) {
		w->start_ns = w->end_ns;
		w->end_freq_hz = 0;
	}
	w->end_ns = now_ns;

	if (!w->suspended)
		w->end_freq_hz = w->freq_hz;
	w->end_cycles = w->device.known && w->freq_hz ? w->cycles : DRM_TELEMETRY_UNKNOWN;

	counter_close(&w->device, merge);
	for (i = 0; i < DRM_TELEMETRY_MAX_ENTRIES && w->engines[i].name; i++)
		counter_close(&w->engines[i], merge);
}

/* Begin the first window. The period, and what is known of the device, stay. */
void drm_telemetry_window_start(struct drm_telemetry_window *w,
				const struct drm_telemetry_load *load)
{
	w->unsent = false;
	w->seq = 0;
	w->end_ns = load->now_ns;
	w->cycles = 0;
	counter_init(&w->device, NULL, 1);
	memset(w->engines, 0, sizeof(w->engines));

	window_account(w, load);
	window_close(w, load->now_ns);
}
EXPORT_SYMBOL_FOR_TESTS_ONLY(drm_telemetry_window_start);

static u64 window_overdue(const struct drm_telemetry_window *w)
{
	u64 slack = w->period_ns;

	if (w->governed)
		slack = max_t(u64, slack, GOVERNOR_MIN_SLACK_NS);

	return w->end_ns + w->period_ns + slack;
}

/*
 * When the timer ends the open window. One that ran a period behind the last
 * devfreq window would race the next and double it.
 */
u64 drm_telemetry_window_deadline(const struct drm_telemetry_window *w)
{
	return w->governed ? window_overdue(w) : w->end_ns + w->period_ns;
}
EXPORT_SYMBOL_FOR_TESTS_ONLY(drm_telemetry_window_deadline);

bool drm_telemetry_window_wants(const struct drm_telemetry_window *w,
				enum drm_telemetry_event event, u64 now_ns)
{
	if (w->suspended)
		return event == DRM_TELEMETRY_RESUME;

	switch (event) {
	case DRM_TELEMETRY_TIMER:
		return now_ns >= drm_telemetry_window_deadline(w);
	case DRM_TELEMETRY_QUERY:
		return !w->seq || now_ns > window_overdue(w);
	default:
		return event != DRM_TELEMETRY_RESUME;
	}
}
EXPORT_SYMBOL_FOR_TESTS_ONLY(drm_telemetry_window_wants);

/* With @send, later windows merge into this one until it has been taken. */
void drm_telemetry_window_apply(struct drm_telemetry_window *w,
				enum drm_telemetry_event event,
				const struct drm_telemetry_load *load, bool send)
{
	window_account(w, load);
	if (event == DRM_TELEMETRY_FREQ)
		return;

	if (event == DRM_TELEMETRY_GOVERNOR)
		w->governed = true;
	else if (!w->suspended && load->now_ns >= window_overdue(w))
		w->governed = false;

	window_close(w, load->now_ns);
	if (!w->unsent)
		w->seq++;
	w->unsent |= send;
	w->suspended = event == DRM_TELEMETRY_SUSPEND;
}
EXPORT_SYMBOL_FOR_TESTS_ONLY(drm_telemetry_window_apply);

/* Get the last window. Returns true if it falls to the caller to send it. */
bool drm_telemetry_window_take(struct drm_telemetry_window *w,
			       struct drm_telemetry_sample *sample)
{
	bool unsent = w->unsent;
	unsigned int i;

	sample->seq = w->seq;
	sample->timestamp_ns = w->end_ns;
	sample->window_ns = w->end_ns - w->start_ns;
	sample->busy_cycles = w->end_cycles;
	sample->freq_hz = w->end_freq_hz;
	sample->suspended = w->suspended;
	counter_get(&w->device, &sample->device);

	sample->num_engines = 0;
	for (i = 0; i < DRM_TELEMETRY_MAX_ENTRIES && w->engines[i].name; i++)
		if (w->engines[i].end_total_ns != DRM_TELEMETRY_UNKNOWN)
			counter_get(&w->engines[i], &sample->engines[sample->num_engines++]);

	w->unsent = false;

	return unsent;
}
EXPORT_SYMBOL_FOR_TESTS_ONLY(drm_telemetry_window_take);

/* Turn the window that a suspend ended into the sleep that has followed it. */
void drm_telemetry_sample_sleep(struct drm_telemetry_sample *sample, u64 now_ns)
{
	unsigned int i;

	sample->window_ns = now_ns - sample->timestamp_ns;
	sample->timestamp_ns = now_ns;
	sample->freq_hz = 0;

	if (sample->device.total_ns != DRM_TELEMETRY_UNKNOWN)
		sample->device.window_ns = 0;
	for (i = 0; i < sample->num_engines; i++)
		sample->engines[i].window_ns = 0;
}
EXPORT_SYMBOL_FOR_TESTS_ONLY(drm_telemetry_sample_sleep);
