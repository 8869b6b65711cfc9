// SPDX-License-Identifier: GPL-2.0-only
/* Test drm_telemetry_ticks_update() with counters that wrap, are reset, or read as all ones. */

#include <kunit/test.h>

#include <drm/drm_telemetry_devfreq.h>

#define RATE_HZ	19200000UL

/* Expect the reading @counter to add @seconds. */
#define EXPECT_ADDS(test, ticks, counter, seconds) \
	KUNIT_EXPECT_EQ(test, gain_ns(ticks, counter), (u64)(seconds) * NSEC_PER_SEC)

/* Not inlined: x86's mul_u64_u64_div_u64() goes wrong on operands known to be equal. */
static noinline u64 gain_ns(struct drm_telemetry_ticks *ticks, u64 counter)
{
	u64 before_ns = ticks->busy_ns;

	drm_telemetry_ticks_update(ticks, counter, RATE_HZ);

	return ticks->busy_ns - before_ns;
}

static void a_counter_that_is_reset_adds_nothing(struct kunit *test)
{
	struct drm_telemetry_ticks wide = {}, narrow = { .bits = 32 };

	EXPECT_ADDS(test, &wide, 3600ULL * RATE_HZ, 3600);
	EXPECT_ADDS(test, &wide, 0, 0);
	/* A drop from just below 2^32 is a reset too: a 64-bit counter does not wrap there. */
	EXPECT_ADDS(test, &wide, 223 * RATE_HZ, 223);
	EXPECT_ADDS(test, &wide, RATE_HZ, 0);

	EXPECT_ADDS(test, &narrow, 100 * RATE_HZ, 100);
	EXPECT_ADDS(test, &narrow, RATE_HZ, 0);
	EXPECT_ADDS(test, &narrow, 3 * RATE_HZ, 2);
}

static void a_counter_that_wraps_loses_nothing(struct kunit *test)
{
	struct drm_telemetry_ticks narrow = { .bits = 32 };
	u64 seconds;

	/* At this rate, 32 bits wrap every 224 s. */
	for (seconds = 100; seconds <= 1000; seconds += 100)
		EXPECT_ADDS(test, &narrow, (u32)(seconds * RATE_HZ), 100);
}

static void a_dead_device_adds_nothing(struct kunit *test)
{
	struct drm_telemetry_ticks wide = {}, narrow = { .bits = 32 };

	EXPECT_ADDS(test, &wide, RATE_HZ, 1);
	EXPECT_ADDS(test, &wide, U64_MAX, 0);
	EXPECT_ADDS(test, &wide, 3 * RATE_HZ, 2);

	/* The device died between the reads of the counter's two halves. */
	EXPECT_ADDS(test, &wide, GENMASK_ULL(63, 32) | (4 * RATE_HZ), 0);
	EXPECT_ADDS(test, &wide, 5 * RATE_HZ, 0);
	EXPECT_ADDS(test, &wide, 6 * RATE_HZ, 1);

	EXPECT_ADDS(test, &narrow, RATE_HZ, 1);
	EXPECT_ADDS(test, &narrow, U32_MAX, 0);
	EXPECT_ADDS(test, &narrow, 3 * RATE_HZ, 2);
}

static void ticks_at_an_unknown_rate_add_nothing(struct kunit *test)
{
	struct drm_telemetry_ticks ticks = {};

	drm_telemetry_ticks_update(&ticks, RATE_HZ, 0);
	KUNIT_EXPECT_EQ(test, ticks.busy_ns, 0);
	EXPECT_ADDS(test, &ticks, 2 * RATE_HZ, 1);
}

static struct kunit_case ticks_cases[] = {
	KUNIT_CASE(a_counter_that_is_reset_adds_nothing),
	KUNIT_CASE(a_counter_that_wraps_loses_nothing),
	KUNIT_CASE(a_dead_device_adds_nothing),
	KUNIT_CASE(ticks_at_an_unknown_rate_add_nothing),
	{}
};

static struct kunit_suite ticks_suite = { .name = "ticks", .test_cases = ticks_cases };

kunit_test_suite(ticks_suite);
