// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Tests of the window arithmetic. Most are rows of a table: events, and the expected sample. */

#include <kunit/test.h>
#include <linux/module.h>
#include <linux/units.h>

#include "../telemetry/drm_telemetry_window.h"

#define MS(n)		((u64)(n) * NSEC_PER_MSEC)
#define MHZ(n)		((u64)(n) * HZ_PER_MHZ)
#define UNKNOWN		DRM_TELEMETRY_UNKNOWN
#define PERIOD_NS	MS(50)

struct step {
	enum drm_telemetry_event event;
	u64 now_ns;
	u64 busy_ns;
	u64 freq_hz;
	bool queued;	/* the window is still waiting to be sent at the next step */
};

#define GOVERNOR	DRM_TELEMETRY_GOVERNOR
#define TIMER		DRM_TELEMETRY_TIMER
#define QUERY		DRM_TELEMETRY_QUERY
#define SUSPEND		DRM_TELEMETRY_SUSPEND
#define RESUME		DRM_TELEMETRY_RESUME
#define FREQ		DRM_TELEMETRY_FREQ

/* The device is registered at time 0, running at 200 MHz. */
struct window_case {
	const char *name;
	u64 first_busy_ns;
	struct step steps[4];
	struct {
		u64 seq, window_ns, window_busy_ns, busy_ns, cycles, freq_hz;
		bool suspended;
	} want;
};

static const struct window_case window_cases[] = {
	{
		"a window is the step in the totals", MS(7000),
		{ { GOVERNOR, MS(50), MS(7020), MHZ(200) },
		  { GOVERNOR, MS(106), MS(7030), MHZ(200) } },
		{ 2, MS(56), MS(10), MS(30), 6000000, MHZ(200) },
	}, {
		"a step that no late job explains is clamped", 0,
		{ { GOVERNOR, MS(50), MS(328), MHZ(200) } },
		{ 1, MS(50), MS(50), MS(50), 10000000, MHZ(200) },
	}, {
		"what was clamped does not come back later", 0,
		{ { GOVERNOR, MS(50), MS(328), MHZ(200) },
		  { GOVERNOR, MS(100), MS(328), MHZ(200) } },
		{ 2, MS(50), 0, MS(50), 10000000, MHZ(200) },
	}, {
		"a job that is booked at its end fills that window and no more", 0,
		{ { GOVERNOR, MS(150), 0, MHZ(200) },
		  { GOVERNOR, MS(200), MS(200), MHZ(200) } },
		{ 2, MS(50), MS(50), MS(50), 10000000, MHZ(200) },
	}, {
		"the rest of that job is carried into the following windows", 0,
		{ { GOVERNOR, MS(150), 0, MHZ(200) },
		  { GOVERNOR, MS(200), MS(200), MHZ(200) },
		  { GOVERNOR, MS(300), MS(200), MHZ(200) },
		  { GOVERNOR, MS(400), MS(200), MHZ(200) } },
		{ 4, MS(100), MS(50), MS(200), 40000000, MHZ(200) },
	}, {
		"ten seconds or more are not carried", 0,
		{ { GOVERNOR, MS(60000), 0, MHZ(200) },
		  { GOVERNOR, MS(60050), MS(10050), MHZ(200) },
		  { GOVERNOR, MS(60100), MS(10050), MHZ(200) } },
		{ 3, MS(50), 0, MS(50), 10000000, MHZ(200) },
	}, {
		"a sleep pays none of what is carried", 0,
		{ { GOVERNOR, MS(150), 0, MHZ(200) },
		  { SUSPEND, MS(200), MS(200), MHZ(200) },
		  { RESUME, MS(900), 0, MHZ(200) } },
		{ 3, MS(700), 0, MS(50), 10000000, 0 },
	}, {
		"what is carried outlasts a sleep", 0,
		{ { GOVERNOR, MS(150), 0, MHZ(200) },
		  { SUSPEND, MS(200), MS(200), MHZ(200) },
		  { RESUME, MS(900), 0, MHZ(200) },
		  { GOVERNOR, MS(1100), 0, MHZ(200) } },
		{ 4, MS(200), MS(150), MS(200), 40000000, MHZ(200) },
	}, {
		"the recovery from a dip adds nothing", MS(7000),
		{ { GOVERNOR, MS(50), MS(6700), MHZ(200) },
		  { GOVERNOR, MS(900), MS(6800), MHZ(200) },
		  { GOVERNOR, MS(950), MS(7005), MHZ(200) } },
		{ 3, MS(50), MS(5), MS(5), 1000000, MHZ(200) },
	}, {
		"a fall that lasts over a second was a reset, and loses nothing", MS(7000),
		{ { GOVERNOR, MS(50), MS(5000), MHZ(200) },
		  { GOVERNOR, MS(550), MS(5100), MHZ(200) },
		  { GOVERNOR, MS(1100), MS(5200), MHZ(200) } },
		{ 3, MS(550), MS(200), MS(200), 40000000, MHZ(200) },
	}, {
		"a dip at a resume adds nothing either", MS(7000),
		{ { SUSPEND, MS(50), MS(7000), MHZ(200) },
		  { RESUME, MS(100), MS(6990), MHZ(200) },
		  { GOVERNOR, MS(150), MS(7000), MHZ(200) } },
		{ 3, MS(50), 0, 0, 0, MHZ(200) },
	}, {
		"a counter that steps back adds nothing", MS(40),
		{ { GOVERNOR, MS(50), MS(5), MHZ(200) } },
		{ 1, MS(50), 0, 0, 0, MHZ(200) },
	}, {
		"a counter that was reset counts on from there", MS(40),
		{ { GOVERNOR, MS(50), MS(5), MHZ(200) },
		  { GOVERNOR, MS(100), MS(15), MHZ(200) } },
		{ 2, MS(50), MS(10), MS(10), 2000000, MHZ(200) },
	}, {
		"an empty window has no busy time", 0,
		{ { GOVERNOR, MS(50), MS(10), MHZ(200) },
		  { GOVERNOR, MS(50), MS(11), MHZ(200) } },
		{ 2, 0, 0, MS(10), 2000000, MHZ(200) },
	}, {
		"a counter crosses 32 bits", U32_MAX - MS(4),
		{ { GOVERNOR, MS(50), U32_MAX + MS(6), MHZ(200) } },
		{ 1, MS(50), MS(10), MS(10), 2000000, MHZ(200) },
	}, {
		"a day at 5 GHz overflows nothing", 0,
		{ { FREQ, 1, 0, MHZ(5000) },
		  { QUERY, MS(86400000) + 1, MS(86400000), MHZ(5000) } },
		{ 1, MS(86400000) + 1, MS(86400000), MS(86400000), 86400 * MHZ(5000), MHZ(5000) },
	}, {
		"a window keeps its frequency when the next is chosen", 0,
		{ { GOVERNOR, MS(50), MS(50), MHZ(200) },
		  { FREQ, MS(51), MS(51), MHZ(1000) } },
		{ 1, MS(50), MS(50), MS(50), 10000000, MHZ(200) },
	}, {
		"cycles follow each frequency within a window", 0,
		{ { FREQ, MS(20), MS(10), MHZ(1000) },
		  { GOVERNOR, MS(50), MS(15), MHZ(1000) } },
		{ 1, MS(50), MS(15), MS(15), 7000000, MHZ(1000) },
	}, {
		"without a frequency there are no cycles", 0,
		{ { GOVERNOR, MS(50), MS(10), 0 } },
		{ 1, MS(50), MS(10), MS(10), UNKNOWN, 0 },
	}, {
		"suspend ends a window", 0,
		{ { SUSPEND, MS(30), MS(10), MHZ(200) } },
		{ 1, MS(30), MS(10), MS(10), 2000000, MHZ(200), true },
	}, {
		"a sleep has no busy time and no frequency", 0,
		{ { SUSPEND, MS(30), MS(30), MHZ(200) },
		  { RESUME, MS(1030), MS(1030), MHZ(200) } },
		{ 2, MS(1000), 0, MS(30), 6000000, 0 },
	}, {
		"nothing ends a window during a sleep", 0,
		{ { SUSPEND, MS(30), MS(10), MHZ(200) },
		  { GOVERNOR, MS(200), MS(10), MHZ(200) },
		  { QUERY, MS(400), MS(10), MHZ(200) },
		  { SUSPEND, MS(600), MS(10), MHZ(200) } },
		{ 1, MS(30), MS(10), MS(10), 2000000, MHZ(200), true },
	}, {
		"resume does nothing to a device that is awake", 0,
		{ { GOVERNOR, MS(50), MS(10), MHZ(200) },
		  { RESUME, MS(60), MS(20), MHZ(200) } },
		{ 1, MS(50), MS(10), MS(10), 2000000, MHZ(200) },
	}, {
		"a window merges into one that is still queued", 0,
		{ { GOVERNOR, MS(50), MS(10), MHZ(200), true },
		  { GOVERNOR, MS(100), MS(30), MHZ(200) } },
		{ 1, MS(100), MS(30), MS(30), 6000000, MHZ(200) },
	}, {
		"a merged window has the latest power state", 0,
		{ { SUSPEND, MS(30), MS(10), MHZ(200), true },
		  { RESUME, MS(40), MS(10), MHZ(200) } },
		{ 1, MS(40), MS(10), MS(10), 2000000, MHZ(200) },
	}, {
		"a failed reading is unknown, not 0", 0,
		{ { GOVERNOR, MS(50), UNKNOWN, MHZ(200) } },
		{ 1, MS(50), UNKNOWN, UNKNOWN, UNKNOWN, MHZ(200) },
	}, {
		"the total catches up after a failed reading", 0,
		{ { GOVERNOR, MS(50), UNKNOWN, MHZ(200) },
		  { GOVERNOR, MS(100), MS(80), MHZ(200) } },
		{ 2, MS(50), UNKNOWN, MS(80), 16000000, MHZ(200) },
	}, {
		"a failed reading at resume lets no sleep in", 0,
		{ { SUSPEND, MS(30), MS(10), MHZ(200) },
		  { RESUME, MS(530), UNKNOWN, MHZ(200) },
		  { GOVERNOR, MS(580), MS(510), MHZ(200) } },
		{ 3, MS(50), UNKNOWN, MS(10), 2000000, MHZ(200) },
	}, {
		"the first query ends a window", 0,
		{ { QUERY, MS(3), MS(1), MHZ(200) } },
		{ 1, MS(3), MS(1), MS(1), 200000, MHZ(200) },
	}, {
		"a query within two periods ends none", 0,
		{ { TIMER, MS(50), MS(10), MHZ(200) },
		  { QUERY, MS(150), MS(20), MHZ(200) } },
		{ 1, MS(50), MS(10), MS(10), 2000000, MHZ(200) },
	}, {
		"a query after two periods ends one", 0,
		{ { TIMER, MS(50), MS(10), MHZ(200) },
		  { QUERY, MS(151), MS(20), MHZ(200) } },
		{ 2, MS(101), MS(10), MS(20), 4000000, MHZ(200) },
	}, {
		"the timer does not race a governor", 0,
		{ { GOVERNOR, MS(50), MS(10), MHZ(200) },
		  { TIMER, MS(149), MS(20), MHZ(200) } },
		{ 1, MS(50), MS(10), MS(10), 2000000, MHZ(200) },
	}, {
		"the timer takes over after two periods, then runs each period", 0,
		{ { GOVERNOR, MS(50), MS(10), MHZ(200) },
		  { TIMER, MS(150), MS(20), MHZ(200) },
		  { TIMER, MS(200), MS(25), MHZ(200) } },
		{ 3, MS(50), MS(5), MS(25), 5000000, MHZ(200) },
	}, {
		"a long sleep does not hand over to the timer", 0,
		{ { GOVERNOR, MS(50), MS(10), MHZ(200) },
		  { SUSPEND, MS(60), MS(10), MHZ(200) },
		  { RESUME, MS(900), MS(10), MHZ(200) },
		  { TIMER, MS(955), MS(20), MHZ(200) } },
		{ 3, MS(840), 0, MS(10), 2000000, 0 },
	},
};

KUNIT_ARRAY_PARAM_DESC(window, window_cases, name);

static struct drm_telemetry_window *window_alloc(struct kunit *test, u64 period_ns)
{
	struct drm_telemetry_window *w = kunit_kzalloc(test, sizeof(*w), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, w);
	w->period_ns = period_ns;

	return w;
}

static noinline_for_stack void window_begin(struct drm_telemetry_window *w, u64 busy_ns)
{
	struct drm_telemetry_load load;

	drm_telemetry_load_init(&load, 0, MHZ(200));
	load.busy_ns = busy_ns;
	drm_telemetry_window_start(w, &load);
}

static noinline_for_stack void window_step(struct drm_telemetry_window *w, const struct step *step)
{
	struct drm_telemetry_load load;

	if (!drm_telemetry_window_wants(w, step->event, step->now_ns))
		return;

	drm_telemetry_load_init(&load, step->now_ns, step->freq_hz);
	load.busy_ns = step->busy_ns;
	drm_telemetry_window_apply(w, step->event, &load, step->queued);
}

static void events_leave_this_window(struct kunit *test)
{
	struct drm_telemetry_window *w = window_alloc(test, PERIOD_NS);
	const struct window_case *c = test->param_value;
	struct drm_telemetry_sample sample;
	unsigned int i;

	window_begin(w, c->first_busy_ns);
	for (i = 0; i < ARRAY_SIZE(c->steps) && c->steps[i].now_ns; i++)
		window_step(w, &c->steps[i]);
	drm_telemetry_window_take(w, &sample);

	KUNIT_EXPECT_EQ(test, sample.seq, c->want.seq);
	KUNIT_EXPECT_EQ(test, sample.window_ns, c->want.window_ns);
	KUNIT_EXPECT_EQ(test, sample.device.window_ns, c->want.window_busy_ns);
	KUNIT_EXPECT_EQ(test, sample.device.total_ns, c->want.busy_ns);
	KUNIT_EXPECT_EQ(test, sample.busy_cycles, c->want.cycles);
	KUNIT_EXPECT_EQ(test, sample.freq_hz, c->want.freq_hz);
	KUNIT_EXPECT_EQ(test, sample.suspended, c->want.suspended);
}

static void a_query_during_a_sleep_gets_the_sleep_so_far(struct kunit *test)
{
	struct drm_telemetry_window *w = window_alloc(test, PERIOD_NS);
	struct drm_telemetry_sample sample;

	window_begin(w, 0);
	window_step(w, &(struct step){ SUSPEND, MS(30), MS(10), MHZ(200) });
	drm_telemetry_window_take(w, &sample);
	drm_telemetry_sample_sleep(&sample, MS(530));

	KUNIT_EXPECT_EQ(test, sample.seq, 1);
	KUNIT_EXPECT_EQ(test, sample.timestamp_ns, MS(530));
	KUNIT_EXPECT_EQ(test, sample.window_ns, MS(500));
	KUNIT_EXPECT_EQ(test, sample.device.window_ns, 0);
	KUNIT_EXPECT_EQ(test, sample.device.total_ns, MS(10));
	KUNIT_EXPECT_EQ(test, sample.freq_hz, 0);
	KUNIT_EXPECT_EQ(test, sample.suspended_ns, MS(500));
}

static void a_sleep_that_is_merged_with_the_next_window_still_counts(struct kunit *test)
{
	struct drm_telemetry_window *w = window_alloc(test, PERIOD_NS);
	struct drm_telemetry_sample sample;

	window_begin(w, 0);
	window_step(w, &(struct step){ SUSPEND, MS(30), MS(10), MHZ(200) });
	window_step(w, &(struct step){ RESUME, MS(430), MS(10), MHZ(200), true });
	window_step(w, &(struct step){ GOVERNOR, MS(431), MS(11), MHZ(200) });
	drm_telemetry_window_take(w, &sample);

	KUNIT_EXPECT_EQ(test, sample.window_ns, MS(401));
	KUNIT_EXPECT_EQ(test, sample.suspended_ns, MS(400));
}

/* The counter is read 5 ms after the resume, so it already includes 5 ms of the next job. */
static void a_counter_that_stands_still_asleep_can_be_read_late(struct kunit *test)
{
	struct drm_telemetry_window *w = window_alloc(test, PERIOD_NS);
	struct drm_telemetry_sample sample;

	w->still_asleep = true;
	window_begin(w, 0);
	window_step(w, &(struct step){ SUSPEND, MS(30), MS(10), MHZ(200) });
	window_step(w, &(struct step){ RESUME, MS(430), MS(15), MHZ(200) });
	drm_telemetry_window_take(w, &sample);
	KUNIT_EXPECT_EQ(test, sample.device.window_ns, 0);

	window_step(w, &(struct step){ GOVERNOR, MS(480), MS(30), MHZ(200) });
	drm_telemetry_window_take(w, &sample);
	KUNIT_EXPECT_EQ(test, sample.device.window_ns, MS(20));
}

static void a_governor_that_polls_within_a_jiffy_is_not_raced(struct kunit *test)
{
	struct drm_telemetry_window *w = window_alloc(test, MS(1));

	window_begin(w, 0);
	window_step(w, &(struct step){ GOVERNOR, MS(20), 0, MHZ(200) });

	/* At HZ=100 the next window takes two jiffies. */
	KUNIT_EXPECT_FALSE(test, drm_telemetry_window_wants(w, TIMER, MS(40)));
	KUNIT_EXPECT_FALSE(test, drm_telemetry_window_wants(w, QUERY, MS(40)));
	KUNIT_EXPECT_TRUE(test, drm_telemetry_window_wants(w, TIMER, MS(71)));
}

/* Report the engines @first, unless it is NULL, and @second. Returns false if one was dropped. */
static noinline_for_stack bool engines_step(struct drm_telemetry_window *w, u64 now_ns,
					    const char *first, const char *second, u64 busy_ns)
{
	struct drm_telemetry_load load;

	drm_telemetry_load_init(&load, now_ns, 0);
	if (first)
		drm_telemetry_add_engine(&load, first, 1, busy_ns);
	drm_telemetry_add_engine(&load, second, 4, busy_ns);

	if (now_ns)
		drm_telemetry_window_apply(w, GOVERNOR, &load, false);
	else
		drm_telemetry_window_start(w, &load);

	return !load.dropped;
}

static void each_engine_is_clamped_to_its_capacity(struct kunit *test)
{
	struct drm_telemetry_window *w = window_alloc(test, PERIOD_NS);
	struct drm_telemetry_sample sample;

	engines_step(w, 0, "render", "video", 0);
	engines_step(w, MS(50), "render", "video", MS(1000));
	drm_telemetry_window_take(w, &sample);

	KUNIT_ASSERT_EQ(test, sample.num_engines, 2);
	KUNIT_EXPECT_EQ(test, sample.engines[0].window_ns, MS(50));
	KUNIT_EXPECT_EQ(test, sample.engines[1].window_ns, MS(200));
	KUNIT_EXPECT_EQ(test, sample.device.window_ns, UNKNOWN);
}

static void a_new_engine_inherits_nothing(struct kunit *test)
{
	struct drm_telemetry_window *w = window_alloc(test, PERIOD_NS);
	struct drm_telemetry_sample sample;

	engines_step(w, 0, "render", "video", 0);
	engines_step(w, MS(50), "render", "video", MS(10));
	engines_step(w, MS(100), "render", "copy", MS(30));
	drm_telemetry_window_take(w, &sample);

	KUNIT_ASSERT_EQ(test, sample.num_engines, 2);
	KUNIT_EXPECT_EQ(test, sample.engines[0].total_ns, MS(30));
	KUNIT_EXPECT_STREQ(test, sample.engines[1].name, "copy");
	KUNIT_EXPECT_EQ(test, sample.engines[1].total_ns, 0);
	KUNIT_EXPECT_EQ(test, sample.engines[1].window_ns, UNKNOWN);
}

static void an_engine_that_appears_in_front_leaves_the_others_alone(struct kunit *test)
{
	struct drm_telemetry_window *w = window_alloc(test, PERIOD_NS);
	struct drm_telemetry_sample sample;

	engines_step(w, 0, NULL, "video", 0);
	engines_step(w, MS(50), NULL, "video", MS(10));
	engines_step(w, MS(100), "render", "video", MS(30));
	drm_telemetry_window_take(w, &sample);

	KUNIT_ASSERT_EQ(test, sample.num_engines, 2);
	KUNIT_EXPECT_STREQ(test, sample.engines[0].name, "video");
	KUNIT_EXPECT_EQ(test, sample.engines[0].total_ns, MS(30));
	KUNIT_EXPECT_EQ(test, sample.engines[0].window_ns, MS(20));
	KUNIT_EXPECT_STREQ(test, sample.engines[1].name, "render");
}

static void names_are_copied_until_there_is_no_room(struct kunit *test)
{
	struct drm_telemetry_window *w = window_alloc(test, PERIOD_NS);
	struct drm_telemetry_sample sample;
	char name[8];
	unsigned int i;

	for (i = 0; i <= DRM_TELEMETRY_MAX_ENTRIES; i++) {
		snprintf(name, sizeof(name), "e%u", i);
		KUNIT_EXPECT_EQ(test, engines_step(w, MS(i), NULL, name, 0),
				i < DRM_TELEMETRY_MAX_ENTRIES);
	}

	engines_step(w, MS(50), NULL, "e3", MS(7));
	drm_telemetry_window_take(w, &sample);
	KUNIT_ASSERT_EQ(test, sample.num_engines, 1);
	KUNIT_EXPECT_STREQ(test, sample.engines[0].name, "e3");
	KUNIT_EXPECT_EQ(test, sample.engines[0].total_ns, MS(7));
}

static struct kunit_case window_tests[] = {
	KUNIT_CASE_PARAM(events_leave_this_window, window_gen_params),
	KUNIT_CASE(a_query_during_a_sleep_gets_the_sleep_so_far),
	KUNIT_CASE(a_sleep_that_is_merged_with_the_next_window_still_counts),
	KUNIT_CASE(a_counter_that_stands_still_asleep_can_be_read_late),
	KUNIT_CASE(a_governor_that_polls_within_a_jiffy_is_not_raced),
	KUNIT_CASE(each_engine_is_clamped_to_its_capacity),
	KUNIT_CASE(a_new_engine_inherits_nothing),
	KUNIT_CASE(an_engine_that_appears_in_front_leaves_the_others_alone),
	KUNIT_CASE(names_are_copied_until_there_is_no_room),
	{}
};

static struct kunit_suite window_suite = {
	.name = "drm_telemetry_window",
	.test_cases = window_tests,
};

kunit_test_suite(window_suite);

MODULE_DESCRIPTION("KUnit tests of DRM telemetry's window arithmetic");
MODULE_LICENSE("Dual MIT/GPL");
