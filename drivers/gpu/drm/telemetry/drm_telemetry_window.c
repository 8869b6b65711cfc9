// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The window rules of Documentation/gpu/drm-telemetry.rst as arithmetic: no
 * clock, lock or device. For each event the caller asks whether it is wanted,
 * and if so takes a reading of the load and applies it.
 */

#include <linux/bits.h>
#include <linux/errno.h>
#include <linux/export.h>
#include <linux/math64.h>
#include <linux/minmax.h>
#include <linux/string.h>
#include <linux/time64.h>

#include <drm/drm_util.h>

#include "drm_telemetry_window.h"

/*
 * devfreq polls on jiffies from a workqueue, so a window of a few milliseconds
 * is often more than a period late. It is not given up for lost before this.
 */
#define GOVERNOR_MIN_SLACK_NS	(50 * NSEC_PER_MSEC)

static void account_init(struct drm_telemetry_account *a, u32 capacity)
{
	drm_telemetry_counter_init(&a->counter, capacity);
	a->known = false;
	a->start_total_ns = DRM_TELEMETRY_UNKNOWN;
	a->end_total_ns = DRM_TELEMETRY_UNKNOWN;
}

/* Returns the busy time that the driver's figure adds. */
static u64 account_update(const struct drm_telemetry_window *w, struct drm_telemetry_account *a,
			  u64 raw_ns, u64 now_ns)
{
	if (w->suspended)
		drm_telemetry_counter_wake(&a->counter, raw_ns, now_ns, w->still_asleep);

	a->known = raw_ns != DRM_TELEMETRY_UNKNOWN;
	if (!a->known)
		return 0;

	return drm_telemetry_counter_update(&a->counter, raw_ns, now_ns, w->period_ns);
}

/* With @missed, the window had work that this account knows nothing of. */
static void account_close(const struct drm_telemetry_window *w, struct drm_telemetry_account *a,
			  bool missed)
{
	if (missed)
		a->start_total_ns = DRM_TELEMETRY_UNKNOWN;
	else if (!w->unsent)
		a->start_total_ns = a->end_total_ns;

	a->end_total_ns = a->known && !missed ? a->counter.total_ns : DRM_TELEMETRY_UNKNOWN;
}

static void account_get(const struct drm_telemetry_account *a,
			struct drm_telemetry_busy_time *busy)
{
	busy->name = a->name;
	busy->capacity = a->counter.capacity;
	busy->total_ns = a->end_total_ns;

	if (a->start_total_ns == DRM_TELEMETRY_UNKNOWN ||
	    a->end_total_ns == DRM_TELEMETRY_UNKNOWN)
		busy->window_ns = DRM_TELEMETRY_UNKNOWN;
	else
		busy->window_ns = a->end_total_ns - a->start_total_ns;
}

/* The slot of the engine @name, which is new if need be; or -ENOSPC */
static int window_find_engine(struct drm_telemetry_window *w, const char *name, u32 capacity)
{
	struct drm_telemetry_account *a;
	int i;

	for (i = 0; i < w->num_engines; i++)
		if (!strcmp(w->engines[i].name, name))
			break;
	if (i == DRM_TELEMETRY_MAX_ENTRIES)
		return -ENOSPC;

	a = &w->engines[i];
	if (i == w->num_engines) {
		strscpy(a->name, name, sizeof(a->name));
		account_init(a, capacity);
		w->num_engines++;
	} else if (a->counter.capacity != capacity) {
		/* The total goes on, but this window has no one capacity to be held to. */
		a->counter.capacity = capacity;
		a->start_total_ns = DRM_TELEMETRY_UNKNOWN;
		a->end_total_ns = DRM_TELEMETRY_UNKNOWN;
	}

	return i;
}

/* Returns the busy time that the device gains. */
static u64 window_account_device(struct drm_telemetry_window *w,
				 const struct drm_telemetry_load *load)
{
	u64 span_ns = load->now_ns - w->device.counter.read_ns;
	u64 counted_ns = account_update(w, &w->device, load->busy_ns, load->now_ns);
	u64 gain_ns;

	if (load->sampled_ns == DRM_TELEMETRY_UNKNOWN || !w->device.known) {
		w->unseen |= load->unseen;
		return counted_ns;
	}

	/* The gauge sees the counted work too, so take the larger and not the sum. */
	gain_ns = max(counted_ns, min(load->sampled_ns, span_ns));
	w->device.counter.total_ns += gain_ns - counted_ns;
	w->sampled = true;

	return gain_ns;
}

static void window_account(struct drm_telemetry_window *w, struct drm_telemetry_load *load)
{
	unsigned long reported = 0;
	int i;

	w->cycles += mul_u64_u64_div_u64(window_account_device(w, load), w->freq_hz, NSEC_PER_SEC);
	w->freq_hz = load->freq_hz;

	for (i = 0; i < load->num_engines; i++) {
		int slot = window_find_engine(w, load->names[i], load->capacity[i]);

		if (slot < 0) {
			load->dropped = true;
			continue;
		}
		account_update(w, &w->engines[slot], load->engine_busy_ns[i], load->now_ns);
		reported |= BIT(slot);
	}

	for (i = 0; i < w->num_engines; i++)
		if (!(reported & BIT(i)))
			account_update(w, &w->engines[i], DRM_TELEMETRY_UNKNOWN, load->now_ns);
}

static bool window_misses_engine(const struct drm_telemetry_window *w, const char *name)
{
	if (w->unseen)
		return true;

	return w->sampled && (!w->unseen_engines || match_string(w->unseen_engines, -1, name) >= 0);
}

static u32 window_busy_source(const struct drm_telemetry_window *w,
			      const struct drm_telemetry_load *load)
{
	if (!w->device.known && !load->num_engines)
		return 0;
	if (w->sampled || (w->unsent && w->busy_source == DRM_TELEMETRY_BUSY_SOURCE_SAMPLED))
		return DRM_TELEMETRY_BUSY_SOURCE_SAMPLED;

	return load->busy_source;
}

static void window_close(struct drm_telemetry_window *w, const struct drm_telemetry_load *load)
{
	unsigned int i;

	if (w->suspended)
		w->suspended_ns += load->now_ns - w->end_ns;
	else if (w->unseen)
		w->unseen_ns += load->now_ns - w->end_ns;

	if (!w->unsent) {
		w->start_ns = w->end_ns;
		w->end_freq_hz = 0;
	}
	w->end_ns = load->now_ns;
	w->busy_source = window_busy_source(w, load);

	account_close(w, &w->device, w->unseen);
	for (i = 0; i < w->num_engines; i++)
		account_close(w, &w->engines[i], window_misses_engine(w, w->engines[i].name));
	w->unseen = false;
	w->sampled = false;

	if (!w->suspended)
		w->end_freq_hz = w->freq_hz;
	if (w->freq_hz && !w->freq_sampled && w->device.end_total_ns != DRM_TELEMETRY_UNKNOWN)
		w->end_cycles = w->cycles;
	else
		w->end_cycles = DRM_TELEMETRY_UNKNOWN;
}

/* Begin the first window. The period, and what is known of the device, stay. */
void drm_telemetry_window_start(struct drm_telemetry_window *w, struct drm_telemetry_load *load)
{
	unsigned int i;

	w->unseen = false;
	w->sampled = false;
	w->unsent = false;
	w->seq = 0;
	w->end_ns = load->now_ns;
	w->suspended_ns = 0;
	w->unseen_ns = 0;
	w->cycles = 0;
	account_init(&w->device, 1);
	for (i = 0; i < w->num_engines; i++)
		account_init(&w->engines[i], w->engines[i].counter.capacity);

	window_account(w, load);
	window_close(w, load);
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

/* Until when the last window answers a query */
u64 drm_telemetry_window_fresh_until(const struct drm_telemetry_window *w)
{
	if (w->suspended)
		return U64_MAX;

	return w->seq ? window_overdue(w) : 0;
}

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

/*
 * With @send, later windows merge into this one until it has been taken. An
 * engine for which there is no slot marks @load as having dropped one.
 */
void drm_telemetry_window_apply(struct drm_telemetry_window *w,
				enum drm_telemetry_event event,
				struct drm_telemetry_load *load, bool send)
{
	window_account(w, load);
	if (event == DRM_TELEMETRY_FREQ)
		return;

	if (event == DRM_TELEMETRY_GOVERNOR)
		w->governed = true;
	else if (!w->suspended && load->now_ns >= window_overdue(w))
		w->governed = false;

	window_close(w, load);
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
	sample->suspended_ns = w->suspended_ns;
	sample->unseen_ns = w->unseen_ns;
	sample->busy_source = w->busy_source;
	account_get(&w->device, &sample->device);

	sample->num_engines = 0;
	for (i = 0; i < w->num_engines; i++)
		if (w->engines[i].end_total_ns != DRM_TELEMETRY_UNKNOWN)
			account_get(&w->engines[i], &sample->engines[sample->num_engines++]);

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
	sample->suspended_ns += sample->window_ns;
	sample->freq_hz = 0;

	/* A sleep is idle even if unseen work came before it, and left no totals. */
	if (sample->device.total_ns != DRM_TELEMETRY_UNKNOWN ||
	    (sample->busy_source && !sample->num_engines))
		sample->device.window_ns = 0;
	for (i = 0; i < sample->num_engines; i++)
		sample->engines[i].window_ns = 0;
}
EXPORT_SYMBOL_FOR_TESTS_ONLY(drm_telemetry_sample_sleep);
