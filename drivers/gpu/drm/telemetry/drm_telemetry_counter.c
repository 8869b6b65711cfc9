// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Real counters book a job only when it ends, dip when a reading races with an
 * update, and are reset. This is rule 9 of Documentation/gpu/drm-telemetry.rst,
 * which makes the total the same however often such a counter is read.
 */

#include <linux/minmax.h>
#include <linux/overflow.h>
#include <linux/time64.h>

#include "drm_telemetry_counter.h"

/* For each unit of capacity */
#define MAX_CARRY_NS	(10ULL * NSEC_PER_SEC)
#define MAX_JITTER_NS	(50ULL * NSEC_PER_MSEC)

#define MAX_DIP_NS	NSEC_PER_SEC

void drm_telemetry_counter_init(struct drm_telemetry_counter *c, u32 capacity)
{
	*c = (struct drm_telemetry_counter) {
		.capacity = capacity,
		.highest_ns = DRM_TELEMETRY_UNKNOWN,
		.fell_ns = DRM_TELEMETRY_UNKNOWN,
	};
}

/* The most busy time that fits in @span_ns */
static u64 counter_room(const struct drm_telemetry_counter *c, u64 span_ns)
{
	u64 room_ns;

	return check_mul_overflow(span_ns, (u64)c->capacity, &room_ns) ? U64_MAX : room_ns;
}

static void counter_rebase(struct drm_telemetry_counter *c, u64 raw_ns, u64 since_ns)
{
	c->highest_ns = raw_ns;
	c->moved_ns = since_ns;
	c->fell_ns = DRM_TELEMETRY_UNKNOWN;
}

/*
 * Two readings far apart can each catch a dip. So a fall this small is never
 * taken for a reset, at the price of losing that much if it was one.
 */
static bool counter_is_jitter(const struct drm_telemetry_counter *c, u64 raw_ns)
{
	return raw_ns <= c->highest_ns && raw_ns >= c->highest_ns / 2 &&
	       c->highest_ns - raw_ns <= counter_room(c, MAX_JITTER_NS);
}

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
		/* It was a reset, so what has been counted since the fall is real. */
		counter_rebase(c, min(raw_ns, c->fell_to_ns), c->fell_ns);
	}
}

/* Returns as much of the rise to @raw_ns as can be believed. */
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
 * A sleep has ended, and the driver's figure is @raw_ns or unknown. Unless the
 * counter is known to have @stood_still, what it did meanwhile is ignored.
 */
void drm_telemetry_counter_wake(struct drm_telemetry_counter *c, u64 raw_ns, u64 now_ns,
				bool stood_still)
{
	c->read_ns = now_ns;
	if (!stood_still)
		counter_rebase(c, counter_is_jitter(c, raw_ns) ? c->highest_ns : raw_ns,
			       now_ns);
}

/* Take the driver's figure, and return the busy time that the total gains. */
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
