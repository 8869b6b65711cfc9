// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The window rules of Documentation/gpu/drm-telemetry.rst as pure arithmetic. This
 * file reads no clock, takes no lock and touches no device. For each event, the
 * caller first asks drm_telemetry_window_wants(). If that returns true, the caller
 * reads the load and passes it to drm_telemetry_window_apply().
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
 * devfreq polls from a workqueue with jiffy resolution, so with a period of a few
 * milliseconds its poll is often more than a period late. Allow the poll to be at
 * least this late before concluding that the governor has stopped polling.
 */
#define GOVERNOR_MIN_SLACK_NS	(50 * NSEC_PER_MSEC)

static void account_init(struct drm_telemetry_account *a, u32 capacity)
{
	drm_telemetry_counter_init(&a->counter, capacity);
	a->known = false;
	a->start_total_ns = DRM_TELEMETRY_UNKNOWN;
	a->end_total_ns = DRM_TELEMETRY_UNKNOWN;
}

/* Process the driver's counter value, which may be unknown. Returns the busy time added. */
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

/*
 * Record the totals at the end of a window. @missed means that the window had work
 * that this account did not count, which makes its busy time unknown.
 */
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

/* Returns the index of the engine called @name, adding the engine if it is new, or -ENOSPC. */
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
		/* Keep the total, but a window with two capacities has no meaningful load. */
		a->counter.capacity = capacity;
		a->start_total_ns = DRM_TELEMETRY_UNKNOWN;
		a->end_total_ns = DRM_TELEMETRY_UNKNOWN;
	}

	return i;
}

/* Returns the busy time added to the device's total, from its counter or from the gauge. */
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

	/* The gauge's percentage includes the counted work, so take the larger, not the sum. */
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

/* Returns true if unseen work may have run on the engine called @name in the open window. */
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

/*
 * Begin the first window. This resets all totals, but keeps the period, the power
 * state, the driver's settings and the engines' names and capacities.
 */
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

/* The time after which the open window is overdue: normally two periods after its start */
static u64 window_overdue(const struct drm_telemetry_window *w)
{
	u64 slack = w->period_ns;

	if (w->governed)
		slack = max_t(u64, slack, GOVERNOR_MIN_SLACK_NS);

	return w->end_ns + w->period_ns + slack;
}

/*
 * Returns when the timer should end the open window. Under a polling governor the
 * timer waits until the window is overdue. If it fired after just one period, it
 * would race with the governor's next poll, and both would end a window.
 */
u64 drm_telemetry_window_deadline(const struct drm_telemetry_window *w)
{
	return w->governed ? window_overdue(w) : w->end_ns + w->period_ns;
}
EXPORT_SYMBOL_FOR_TESTS_ONLY(drm_telemetry_window_deadline);

/* Returns the time until which a query can be answered with the last completed window. */
u64 drm_telemetry_window_fresh_until(const struct drm_telemetry_window *w)
{
	if (w->suspended)
		return U64_MAX;

	return w->seq ? window_overdue(w) : 0;
}

/* Returns true if the caller should read the load and apply @event. */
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
 * Add the reading @load to the totals, and end the open window unless @event is
 * DRM_TELEMETRY_FREQ. @send means that the window is to be sent to listeners: later
 * windows are then merged into it until drm_telemetry_window_take() is called. Sets
 * @load->dropped if there was no room for one of its engines.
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

/*
 * Copy the last completed window to @sample. Returns true if the window was waiting
 * to be sent, in which case the caller must send it.
 */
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

/*
 * @sample holds the window that ended at a suspend. Change it to describe the time
 * from that suspend to @now_ns instead.
 */
void drm_telemetry_sample_sleep(struct drm_telemetry_sample *sample, u64 now_ns)
{
	unsigned int i;

	sample->window_ns = now_ns - sample->timestamp_ns;
	sample->timestamp_ns = now_ns;
	sample->suspended_ns += sample->window_ns;
	sample->freq_hz = 0;

	/* Time spent suspended is idle, even if earlier unseen work left the totals unknown. */
	if (sample->device.total_ns != DRM_TELEMETRY_UNKNOWN ||
	    (sample->busy_source && !sample->num_engines))
		sample->device.window_ns = 0;
	for (i = 0; i < sample->num_engines; i++)
		sample->engines[i].window_ns = 0;
}
EXPORT_SYMBOL_FOR_TESTS_ONLY(drm_telemetry_sample_sleep);
