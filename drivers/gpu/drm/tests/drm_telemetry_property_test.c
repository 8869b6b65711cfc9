// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Feed random sequences of events to the window code. Check the samples that
 * listeners and queries get against a model that tracks the true busy time.
 */

#include <kunit/test.h>
#include <linux/math64.h>
#include <linux/module.h>
#include <linux/prandom.h>

#include "../telemetry/drm_telemetry_window.h"

#define UNKNOWN		DRM_TELEMETRY_UNKNOWN
#define SEEDS		32
#define EVENTS		2000
#define CAPACITY	3

struct model {
	struct kunit *test;
	struct rnd_state rng;
	u64 seed;
	bool faulty;		/* readings may fail, jump and step back */

	/* The device */
	u64 now_ns;
	bool busy, suspended;
	u64 counter_ns;		/* keeps running while suspended, like a stuck busy flag */
	u64 awake_busy_ns;
	u64 asleep_ns;

	/* The true values at the end of the last window */
	u64 end_ns, end_busy_ns, end_asleep_ns;
	bool end_known, queued;

	struct drm_telemetry_window window;
	struct drm_telemetry_load load;
	struct drm_telemetry_sample sample;
	struct drm_telemetry_sample sent;
	u64 sent_totals[2];
};

#define CHECK(m, condition) ({								\
	const struct model *_m = (m);							\
											\
	KUNIT_ASSERT_TRUE_MSG(_m->test, condition, "seed %llu at %llu ns",		\
			      _m->seed, _m->now_ns);					\
})

static u32 below(struct model *m, u32 limit)
{
	return prandom_u32_state(&m->rng) % limit;
}

/* Advance by a random time: none, part of a period, or more nanoseconds than fit in 32 bits. */
static void pass_time(struct model *m)
{
	static const u32 most_us[] = { 1, 100, 30000, 30000, 120000, 6000000 };
	u64 span_ns = (u64)below(m, most_us[below(m, ARRAY_SIZE(most_us))]) * NSEC_PER_USEC;

	m->now_ns += span_ns;
	if (m->busy)
		m->counter_ns += span_ns;
	if (m->busy && !m->suspended)
		m->awake_busy_ns += span_ns;
	if (m->suspended)
		m->asleep_ns += span_ns;
}

static bool read_load(struct model *m)
{
	drm_telemetry_load_init(&m->load, m->now_ns, NSEC_PER_SEC);

	if (m->faulty && !below(m, 8))
		return false;
	if (m->faulty && !below(m, 8))
		m->counter_ns = below(m, U32_MAX) * 16ULL;

	m->load.busy_ns = m->counter_ns;
	drm_telemetry_add_engine(&m->load, "render", CAPACITY, m->counter_ns * CAPACITY);

	return true;
}

static void deliver(struct model *m, enum drm_telemetry_event event)
{
	bool known;

	if (!drm_telemetry_window_wants(&m->window, event, m->now_ns))
		return;

	known = read_load(m);
	drm_telemetry_window_apply(&m->window, event, &m->load, true);
	if (event == DRM_TELEMETRY_FREQ)
		return;

	m->queued = true;
	m->end_known = known;
	m->end_ns = m->now_ns;
	m->end_busy_ns = m->awake_busy_ns;
	m->end_asleep_ns = m->asleep_ns;
}

static void check_busy(struct model *m, const struct drm_telemetry_busy_time *now,
		       const struct drm_telemetry_busy_time *before, u64 *highest)
{
	/* Rule 9: totals never fall, and never rise faster than time passes. */
	CHECK(m, now->total_ns >= *highest);
	CHECK(m, now->total_ns <= m->end_ns * now->capacity);
	CHECK(m, m->faulty || now->total_ns == m->end_busy_ns * now->capacity);
	*highest = now->total_ns;

	/* Rule 1: a window's busy time is the increase in the total, and fits in the window. */
	if (m->sent.device.total_ns == UNKNOWN) {
		CHECK(m, now->window_ns == UNKNOWN);
	} else {
		CHECK(m, now->window_ns == now->total_ns - before->total_ns);
		CHECK(m, now->window_ns <= m->sample.window_ns * now->capacity);
	}
}

static void send(struct model *m)
{
	const struct drm_telemetry_sample *s = &m->sample;

	CHECK(m, drm_telemetry_window_take(&m->window, &m->sample) == m->queued);
	if (!m->queued) {
		CHECK(m, s->seq == m->sent.seq && s->timestamp_ns == m->sent.timestamp_ns);
		return;
	}
	m->queued = false;

	/* Rule 5: seq has no gap, however many windows were merged. */
	CHECK(m, s->seq == m->sent.seq + 1);
	CHECK(m, s->suspended == m->suspended);
	CHECK(m, s->suspended_ns == m->end_asleep_ns);

	/* Rule 1: each window starts where the previous one ended. */
	CHECK(m, s->timestamp_ns == m->end_ns);
	CHECK(m, s->timestamp_ns - s->window_ns == m->sent.timestamp_ns);

	/* Rule 8: a failed reading makes the busy times unknown, and affects nothing else. */
	CHECK(m, (s->device.total_ns != UNKNOWN) == m->end_known);
	CHECK(m, s->num_engines == m->end_known);
	if (m->end_known) {
		check_busy(m, &s->device, &m->sent.device, &m->sent_totals[0]);
		check_busy(m, &s->engines[0], &m->sent.engines[0], &m->sent_totals[1]);
		/* At 1 GHz, a cycle is a nanosecond. */
		CHECK(m, s->busy_cycles == s->device.total_ns);
	} else {
		CHECK(m, s->device.window_ns == UNKNOWN && s->busy_cycles == UNKNOWN);
	}

	m->sent = *s;
}

static void query(struct model *m)
{
	const struct drm_telemetry_sample *s = &m->sample;

	deliver(m, DRM_TELEMETRY_QUERY);
	send(m);

	if (m->suspended) {
		drm_telemetry_sample_sleep(&m->sample, m->now_ns);
		CHECK(m, s->timestamp_ns - s->window_ns == m->sent.timestamp_ns);
		CHECK(m, s->suspended_ns == m->asleep_ns);
		CHECK(m, s->device.window_ns == (m->end_known ? 0 : UNKNOWN));
	}
	CHECK(m, m->now_ns - s->timestamp_ns <= 2 * m->window.period_ns);
}

static void random_event(struct model *m)
{
	switch (below(m, 10)) {
	case 0:
		m->busy = true;
		break;
	case 1:
		m->busy = false;
		break;
	case 2:
		deliver(m, DRM_TELEMETRY_GOVERNOR);
		break;
	case 3:
		deliver(m, DRM_TELEMETRY_TIMER);
		break;
	case 4:
		deliver(m, DRM_TELEMETRY_FREQ);
		break;
	case 5:
		deliver(m, DRM_TELEMETRY_SUSPEND);
		m->suspended = true;
		break;
	case 6:
		deliver(m, DRM_TELEMETRY_RESUME);
		m->suspended = false;
		break;
	case 7:
		query(m);
		break;
	default:
		send(m);
	}
}

static void run_model(struct kunit *test, bool faulty)
{
	struct model *m = kunit_kmalloc(test, sizeof(*m), GFP_KERNEL);
	unsigned int seed, i;

	KUNIT_ASSERT_NOT_NULL(test, m);

	for (seed = 1; seed <= SEEDS; seed++) {
		memset(m, 0, sizeof(*m));
		m->test = test;
		m->seed = seed;
		prandom_seed_state(&m->rng, seed);

		m->window.period_ns = 50 * NSEC_PER_MSEC;
		read_load(m);
		drm_telemetry_window_start(&m->window, &m->load);
		drm_telemetry_window_take(&m->window, &m->sent);

		m->faulty = faulty;
		for (i = 0; i < EVENTS; i++) {
			pass_time(m);
			random_event(m);
		}
		CHECK(m, m->sent.seq > EVENTS / 20);
	}
}

static void any_order_of_events_counts_busy_time_exactly(struct kunit *test)
{
	run_model(test, false);
}

static void any_order_of_events_and_bad_readings_keeps_the_rules(struct kunit *test)
{
	run_model(test, true);
}

/*
 * Read a counter for one simulated minute, on average every @mean_us, and return
 * the total busy time. If @job_ns is not 0, the device is always busy and its
 * counter rises only at the end of each job. Otherwise the device is idle, and one
 * reading in three dips by up to 10 ms.
 */
static u64 read_rough_counter(struct model *m, u64 job_ns, u32 mean_us)
{
	const u64 base_ns = 1000ULL * NSEC_PER_SEC;

	drm_telemetry_load_init(&m->load, 0, 0);
	m->load.busy_ns = base_ns;
	drm_telemetry_window_start(&m->window, &m->load);

	for (m->now_ns = 0; m->now_ns < 60ULL * NSEC_PER_SEC;) {
		m->now_ns += (u64)(mean_us / 2 + below(m, mean_us)) * NSEC_PER_USEC;
		drm_telemetry_load_init(&m->load, m->now_ns, 0);
		if (job_ns)
			m->load.busy_ns = base_ns + div64_u64(m->now_ns, job_ns) * job_ns;
		else
			m->load.busy_ns = base_ns - (below(m, 3) ? 0 : below(m, 10000000));

		drm_telemetry_window_apply(&m->window, DRM_TELEMETRY_GOVERNOR, &m->load, false);
		drm_telemetry_window_take(&m->window, &m->sample);
		CHECK(m, m->sample.device.window_ns <= m->sample.window_ns);
	}

	return m->sample.device.total_ns;
}

static void rough_counters_total_the_same_at_any_rate_of_reading(struct kunit *test)
{
	static const u32 means_ms[] = { 10, 50, 120, 170, 300, 1000, 2500, 15000 };
	static const u32 jobs_ms[] = { 16, 200, 3000 };
	struct model *m = kunit_kzalloc(test, sizeof(*m), GFP_KERNEL);
	unsigned int i, j;

	KUNIT_ASSERT_NOT_NULL(test, m);
	m->test = test;
	m->window.period_ns = 50 * NSEC_PER_MSEC;

	for (i = 0; i < ARRAY_SIZE(means_ms); i++) {
		u32 mean_us = means_ms[i] * USEC_PER_MSEC;

		m->seed = means_ms[i];
		prandom_seed_state(&m->rng, m->seed);
		CHECK(m, read_rough_counter(m, 0, mean_us) == 0);

		/* The total lags by at most one job: the one that is still running. */
		for (j = 0; j < ARRAY_SIZE(jobs_ms); j++) {
			u64 job_ns = (u64)jobs_ms[j] * NSEC_PER_MSEC;
			u64 total_ns = read_rough_counter(m, job_ns, mean_us);

			CHECK(m, total_ns <= m->now_ns && m->now_ns - total_ns <= job_ns);
		}
	}
}

static struct kunit_case property_tests[] = {
	KUNIT_CASE(any_order_of_events_counts_busy_time_exactly),
	KUNIT_CASE(any_order_of_events_and_bad_readings_keeps_the_rules),
	KUNIT_CASE(rough_counters_total_the_same_at_any_rate_of_reading),
	{}
};

static struct kunit_suite property_suite = {
	.name = "drm_telemetry_property",
	.test_cases = property_tests,
};

kunit_test_suite(property_suite);

MODULE_DESCRIPTION("KUnit property tests of DRM telemetry's windows");
MODULE_LICENSE("Dual MIT/GPL");
