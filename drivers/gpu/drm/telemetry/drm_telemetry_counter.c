// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Turns a driver's raw busy counter into a total that does not depend on how often
 * the counter is read. Raw counters may add a job's time only when the job ends,
 * dip when a read races with an update, or be reset. This file implements rule 9 of
 * Documentation/gpu/drm-telemetry.rst.
 */

#include <linux/minmax.h>
#include <linux/overflow.h>
#include <linux/time64.h>

#include "drm_telemetry_counter.h"

/* The limits of carried busy time and of jitter, both per unit of capacity */
#define MAX_CARRY_NS	(10ULL * NSEC_PER_SEC)
#define MAX_JITTER_NS	(50ULL * NSEC_PER_MSEC)

/* A fall that exceeds jitter and lasts longer than this is a reset. */
#define MAX_DIP_NS	NSEC_PER_SEC

void drm_telemetry_counter_init(struct drm_telemetry_counter *c, u32 capacity)
{
	*c = (struct drm_telemetry_counter) {
		.capacity = capacity,
		.highest_ns = DRM_TELEMETRY_UNKNOWN,
		.fell_ns = DRM_TELEMETRY_UNKNOWN,
	};
}

/* The most busy time that all units together can accumulate in @span_ns */
static u64 counter_room(const struct drm_telemetry_counter *c, u64 span_ns)
{
	u64 room_ns;

	return check_mul_overflow(span_ns, (u64)c->capacity, &room_ns) ? U64_MAX : room_ns;
}

/* Measure further rises from @raw_ns, a value that was reached at @since_ns or later. */
static void counter_rebase(struct drm_telemetry_counter *c, u64 raw_ns, u64 since_ns)
{
	c->highest_ns = raw_ns;
	c->moved_ns = since_ns;
	c->fell_ns = DRM_TELEMETRY_UNKNOWN;
}

/*
 * Returns true if @raw_ns is only slightly below the highest value. Such a fall
 * never counts as a reset, however long it seems to last, because two readings far
 * apart can each hit a separate dip. If it really was a reset, busy time up to the
 * size of the fall is lost.
 */
static bool counter_is_jitter(const struct drm_telemetry_counter *c, u64 raw_ns)
{
	return raw_ns <= c->highest_ns && raw_ns >= c->highest_ns / 2 &&
	       c->highest_ns - raw_ns <= counter_room(c, MAX_JITTER_NS);
}

/* Handle a value at or below the highest one: decide between a dip and a reset. */
static void counter_fall(struct drm_telemetry_counter *c, u64 raw_ns, u64 now_ns)
{
	if (raw_ns < c->highest_ns / 2) {
		counter_rebase(c, raw_ns, c->read_ns);
	} else if (counter_is_jitter(c, raw_ns)) {
		c->fell_ns = DRM_TELEMETRY_UNKNOWN;
	} else if (c->fell_ns == DRM_TELEMETRY_UNKNOWN) {
		c->fell_ns = now_ns;
		c->fell_to_ns = raw_ns;
	} else if (now_ns - c->fell_ns > MAX_DIP_NS) {
		/* Too long for a dip, so it was a reset. Count the rise since the fall. */
		counter_rebase(c, min(raw_ns, c->fell_to_ns), c->fell_ns);
	}
}

/*
 * Returns the busy time that a rise to @raw_ns adds. A rise that exceeds the time
 * since the last reading is accepted in full only if a job that was counted late
 * can explain it. Otherwise it is clamped to that time.
 */
static u64 counter_rise(struct drm_telemetry_counter *c, u64 raw_ns, u64 now_ns, u64 period_ns)
{
	u64 room_ns = counter_room(c, now_ns - c->read_ns);
	u64 step_ns = raw_ns - c->highest_ns;

	if (step_ns > room_ns &&
	    (step_ns > counter_room(c, now_ns - c->moved_ns + period_ns) ||
	     step_ns - room_ns >= counter_room(c, MAX_CARRY_NS)))
		step_ns = room_ns;

	counter_rebase(c, raw_ns, c->read_ns);

	return step_ns;
}

/*
 * Call this at a resume, with the driver's counter in @raw_ns, which may be
 * DRM_TELEMETRY_UNKNOWN. Any change of the counter during the suspend is discarded,
 * unless @stood_still says that the counter does not run while suspended.
 */
void drm_telemetry_counter_wake(struct drm_telemetry_counter *c, u64 raw_ns, u64 now_ns,
				bool stood_still)
{
	c->read_ns = now_ns;
	if (!stood_still)
		counter_rebase(c, counter_is_jitter(c, raw_ns) ? c->highest_ns : raw_ns,
			       now_ns);
}

/* Process a new value of the driver's counter. Returns the busy time added to the total. */
u64 drm_telemetry_counter_update(struct drm_telemetry_counter *c, u64 raw_ns, u64 now_ns,
				 u64 period_ns)
{
	u64 gain_ns;

	if (c->highest_ns == DRM_TELEMETRY_UNKNOWN) {
		counter_rebase(c, raw_ns, now_ns);
		c->read_ns = now_ns;
	}

	if (raw_ns <= c->highest_ns)
		counter_fall(c, raw_ns, now_ns);
	if (raw_ns > c->highest_ns)
		c->carry_ns += counter_rise(c, raw_ns, now_ns, period_ns);

	gain_ns = min(c->carry_ns, counter_room(c, now_ns - c->read_ns));
	c->carry_ns = min(c->carry_ns - gain_ns, counter_room(c, MAX_CARRY_NS));
	c->total_ns += gain_ns;
	c->read_ns = now_ns;

	return gain_ns;
}
