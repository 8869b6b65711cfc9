// SPDX-License-Identifier: GPL-2.0-only
/*
 * Run i915_telemetry.c, and the driver's own code that turns the GuC's records into busy
 * time. The test fakes the GuC, the registers, RPS and the memory allocator.
 */

#include <linux/delay.h>
#include <linux/sizes.h>

#include <i915/i915_telemetry.c>

#include "gt/uc/intel_guc_ads.h"
#include "i915_ttm_buddy_manager.h"

#include "intel.h"

/* A tick of the GuC's clock is a microsecond. */
#define GT_CLOCK_HZ	USEC_PER_SEC
#define NO_CONTEXT	(~0U)

struct fake_engine {
	struct intel_engine_cs base;
	struct guc_engine_usage_record record;
};

struct card {
	struct drm_i915_private i915;
	struct kunit *test;
	struct intel_gt gts[2];
	struct intel_uncore uncore;
	struct fake_engine engines[8];
	unsigned int num_engines;
	struct intel_memory_region regions[3];

	bool powered;
	unsigned int reads;	/* of registers and of the GuC's memory */
	u32 timestamp, actual_mhz, limit_mhz;
	u64 free_pages;
};

static struct card *card;

static void note_read(void)
{
	KUNIT_EXPECT_TRUE_MSG(card->test, card->powered, "a read without power");
	card->reads++;
}

struct iosys_map intel_guc_engine_usage_record_map(struct intel_engine_cs *engine)
{
	struct fake_engine *fake = container_of(engine, struct fake_engine, base);

	note_read();

	return (struct iosys_map)IOSYS_MAP_INIT_VADDR(&fake->record);
}

u32 intel_rps_read_actual_frequency_fw(struct intel_rps *rps)
{
	KUNIT_EXPECT_PTR_EQ(card->test, rps, &card->gts[0].rps);
	KUNIT_EXPECT_GT(card->test, atomic_read(&card->gts[0].wakeref.count), 1);
	note_read();

	return card->actual_mhz;
}

int intel_gpu_freq(struct intel_rps *rps, int val)
{
	return val * 20;
}

u32 intel_rps_get_max_frequency(struct intel_rps *rps)
{
	return card->limit_mhz;
}

u32 intel_rps_get_rpn_frequency(struct intel_rps *rps)
{
	return 300;
}

/* In Hz this needs over 32 bits. */
u32 intel_rps_get_rp0_frequency(struct intel_rps *rps)
{
	return 4400;
}

void i915_ttm_buddy_man_avail(struct ttm_resource_manager *man, u64 *avail, u64 *visible_avail)
{
	*avail = card->free_pages;
	*visible_avail = 1;
}

void __intel_wakeref_put_last(struct intel_wakeref *wf, unsigned long flags)
{
	KUNIT_FAIL(card->test, "a wakeref was put that had not been taken");
}

#define intel_uncore_read64_2x32(uncore, ...)	((void)(uncore), note_read(), card->timestamp)
#define guc_enable_busyness_worker(guc)		((void)(guc))
#define guc_cancel_busyness_worker(guc)		((void)(guc))

#include "gt/intel_gt_clock_utils.h"
#include "i915_lifted.h"

/* Add the engines in the order of their classes, which is the order of i915's uabi_engines tree. */
static struct fake_engine *add_engine(unsigned int gt_id, u16 class)
{
	struct rb_node *parent = rb_last(&card->i915.uabi_engines);
	struct fake_engine *fake = &card->engines[card->num_engines];
	struct intel_engine_cs *engine = &fake->base;

	engine->i915 = &card->i915;
	engine->gt = &card->gts[gt_id];
	engine->gt->engine[card->num_engines++] = engine;
	engine->uabi_class = class;
	engine->flags = I915_ENGINE_SUPPORTS_STATS;
	engine->busyness = guc_engine_busyness;
	fake->record.current_context_index = NO_CONTEXT;

	rb_link_node(&engine->uabi_node, parent,
		     parent ? &parent->rb_right : &card->i915.uabi_engines.rb_node);
	rb_insert_color(&engine->uabi_node, &card->i915.uabi_engines);

	return fake;
}

/* Two GTs with GuC submission, both parked, and no engines yet */
static int card_init(struct kunit *test)
{
	unsigned int i;

	card = container_of(intel_alloc(test, &i915_telemetry_funcs, sizeof(*card)), struct card,
			    i915.drm);
	card->test = test;
	card->powered = true;
	card->timestamp = 1;
	card->limit_mhz = 4400;
	GRAPHICS_VER(&card->i915) = 12;
	spin_lock_init(&card->uncore.lock);

	for (i = 0; i < ARRAY_SIZE(card->gts); i++) {
		struct intel_gt *gt = &card->gts[i];
		struct intel_guc *guc = gt_to_guc(gt);

		card->i915.gt[i] = gt;
		gt->i915 = &card->i915;
		gt->uncore = &card->uncore;
		gt->clock_frequency = GT_CLOCK_HZ;
		gt->submission_method = INTEL_SUBMISSION_GUC;
		guc->submission_initialized = true;
		spin_lock_init(&guc->timestamp.lock);

		/* Make the GuC statistics always look recent, so that parking reads nothing. */
		guc->timestamp.last_stat_jiffies = jiffies ?: 1;
		guc->timestamp.ping_delay = 3600 * HZ;
	}

	return 0;
}

static void probe(void)
{
	i915_telemetry_init(&card->i915);
	intel_register(card->test, &card->i915.drm);
}

static void unpark(struct intel_gt *gt)
{
	intel_guc_busyness_unpark(gt);
	atomic_set(&gt->wakeref.count, 1);
}

static void park(struct intel_gt *gt)
{
	KUNIT_EXPECT_EQ(card->test, atomic_xchg(&gt->wakeref.count, 0), 1);
	intel_guc_busyness_park(gt);
}

static void switch_in(struct fake_engine *engine)
{
	engine->record.current_context_index = 1;
	engine->record.last_switch_in_stamp = card->timestamp;
}

static void switch_out(struct fake_engine *engine)
{
	engine->record.current_context_index = NO_CONTEXT;
	engine->record.total_runtime += card->timestamp - engine->record.last_switch_in_stamp;
}

static void pass(unsigned int us)
{
	fsleep(us);
	card->timestamp += us;
}

/* Run a whole job between two readings: unpark the GT, work for @us, and park it again. */
static void burst(struct fake_engine *engine, unsigned int us)
{
	unpark(engine->base.gt);
	switch_in(engine);
	pass(us);
	switch_out(engine);
	park(engine->base.gt);
}

static const struct drm_telemetry_sample *window(void)
{
	return intel_window(card->test, &card->i915.drm, 1);
}

#define EXPECT_BUSY_US(sample, name, us) \
	KUNIT_EXPECT_EQ(test, intel_engine(test, sample, name)->window_ns, (us) * NSEC_PER_USEC)

static void engines_are_summed_by_class_under_fdinfos_names(struct kunit *test)
{
	static const u32 capacity[] = { 1, 1, 2, 1, 3 };
	const struct drm_telemetry_sample *s;
	unsigned int class, i;

	KUNIT_ASSERT_EQ(test, ARRAY_SIZE(uabi_class_names), ARRAY_SIZE(capacity));
	for (class = 0; class < ARRAY_SIZE(capacity); class++)
		for (i = 0; i < capacity[class]; i++)
			add_engine(i % 2, class);
	probe();

	for (i = 0; i < card->num_engines; i++)
		burst(&card->engines[i], 10 << i);

	s = window();
	KUNIT_ASSERT_EQ(test, s->num_engines, ARRAY_SIZE(capacity));
	for (class = 0; class < ARRAY_SIZE(capacity); class++) {
		KUNIT_EXPECT_STREQ(test, s->engines[class].name, uabi_class_names[class]);
		KUNIT_EXPECT_EQ(test, s->engines[class].capacity, capacity[class]);
	}
	EXPECT_BUSY_US(s, "render", 10);
	EXPECT_BUSY_US(s, "copy", 20);
	EXPECT_BUSY_US(s, "video", 40 + 80);
	EXPECT_BUSY_US(s, "video-enhance", 160);
	EXPECT_BUSY_US(s, "compute", 320 + 640 + 1280);
	KUNIT_EXPECT_EQ(test, s->device.total_ns, DRM_TELEMETRY_UNKNOWN);
	KUNIT_EXPECT_EQ(test, s->busy_source, DRM_TELEMETRY_BUSY_SOURCE_COUNTER);
}

static void bursts_between_parked_readings_are_not_late(struct kunit *test)
{
	struct fake_engine *render = add_engine(0, I915_ENGINE_CLASS_RENDER);
	ktime_t now;

	probe();
	burst(render, 100);
	burst(render, 200);

	/* i915's own accounting has not seen the two jobs yet. */
	KUNIT_EXPECT_EQ(test, intel_engine_get_busy_time(&render->base, &now), 0);
	EXPECT_BUSY_US(window(), "render", 300);

	card->reads = 0;
	EXPECT_BUSY_US(window(), "render", 0);
	KUNIT_EXPECT_EQ(test, card->reads, 0);
}

static void a_running_job_counts_once_across_a_wrap(struct kunit *test)
{
	struct fake_engine *render = add_engine(0, I915_ENGINE_CLASS_RENDER);

	card->timestamp = U32_MAX - 150;
	render->record.total_runtime = U32_MAX - 150;
	render->base.stats.guc.prev_total = U32_MAX - 150;
	probe();

	unpark(&card->gts[0]);
	switch_in(render);
	pass(100);
	EXPECT_BUSY_US(window(), "render", 100);
	pass(200);
	EXPECT_BUSY_US(window(), "render", 200);
	pass(400);
	switch_out(render);
	park(&card->gts[0]);
	EXPECT_BUSY_US(window(), "render", 400);
	EXPECT_BUSY_US(window(), "render", 0);
}

/* Unparking advances the GT's timestamp before a reader can take a wakeref. */
static void a_record_left_running_does_not_count_the_time_parked(struct kunit *test)
{
	struct fake_engine *render = add_engine(0, I915_ENGINE_CLASS_RENDER);

	probe();
	unpark(&card->gts[0]);
	switch_in(render);
	park(&card->gts[0]);
	window();

	pass(500);
	intel_guc_busyness_unpark(&card->gts[0]);
	EXPECT_BUSY_US(window(), "render", 0);
}

static void a_reset_postpones_the_reading_of_the_records(struct kunit *test)
{
	static const int flags[] = { I915_RESET_BACKOFF, I915_WEDGED };
	struct fake_engine *render = add_engine(0, I915_ENGINE_CLASS_RENDER);
	unsigned int i;

	probe();
	for (i = 0; i < ARRAY_SIZE(flags); i++) {
		burst(render, 100);
		set_bit(flags[i], &card->gts[0].reset.flags);
		EXPECT_BUSY_US(window(), "render", 0);

		clear_bit(flags[i], &card->gts[0].reset.flags);
		pass(100);
		EXPECT_BUSY_US(window(), "render", 100);
	}
}

static void nothing_is_read_or_lost_in_a_sleep(struct kunit *test)
{
	struct fake_engine *render = add_engine(0, I915_ENGINE_CLASS_RENDER);
	struct drm_device *drm = &card->i915.drm;
	struct drm_telemetry_sample query;
	struct drm_telemetry_load *load;

	load = kunit_kzalloc(test, sizeof(*load), GFP_KERNEL);
	KUNIT_ASSERT_NOT_NULL(test, load);
	probe();
	burst(render, 100);
	drm_telemetry_suspend(drm);
	card->powered = false;
	EXPECT_BUSY_US(window(), "render", 100);

	drm_telemetry_get_sample(drm->telemetry, &query);
	KUNIT_EXPECT_TRUE(test, query.suspended);
	KUNIT_EXPECT_EQ(test, i915_telemetry_funcs.get_load(drm, load), 0);

	card->powered = true;
	drm_telemetry_resume(drm);
	burst(render, 200);
	KUNIT_EXPECT_EQ(test, intel_engine(test, window(), "render")->total_ns,
			300 * NSEC_PER_USEC);
}

static void without_guc(void)
{
	card->i915.gt[1] = NULL;
	card->gts[0].submission_method = INTEL_SUBMISSION_ELSP;
	gt_to_guc(&card->gts[0])->submission_initialized = false;
}

static ktime_t execlists_busyness(struct intel_engine_cs *engine, ktime_t *now)
{
	return engine->stats.execlists.total;
}

static void execlists_give_the_time_of_jobs(struct kunit *test)
{
	struct intel_engine_cs *video = &add_engine(0, I915_ENGINE_CLASS_VIDEO)->base;
	const struct drm_telemetry_sample *s;

	without_guc();
	video->busyness = execlists_busyness;
	video->stats.execlists.total = 5 * NSEC_PER_SEC;
	probe();

	pass(100);
	video->stats.execlists.total += 100 * NSEC_PER_USEC;
	s = window();
	KUNIT_EXPECT_EQ(test, s->num_engines, 1);
	EXPECT_BUSY_US(s, "video", 100);
	KUNIT_EXPECT_EQ(test, s->busy_source, DRM_TELEMETRY_BUSY_SOURCE_JOBS);
}

static void ironlake_has_no_load_and_no_clock(struct kunit *test)
{
	struct intel_engine_cs *ring = &add_engine(0, I915_ENGINE_CLASS_RENDER)->base;
	const struct drm_telemetry_sample *s;

	without_guc();
	GRAPHICS_VER(&card->i915) = 5;
	ring->flags = 0;
	ring->busyness = NULL;
	card->actual_mhz = 7;
	probe();
	unpark(&card->gts[0]);

	s = window();
	KUNIT_EXPECT_EQ(test, s->num_engines, 0);
	KUNIT_EXPECT_EQ(test, s->device.total_ns, DRM_TELEMETRY_UNKNOWN);
	KUNIT_EXPECT_EQ(test, s->busy_source, 0);
	intel_expect_clock(test, &card->i915.drm, 0, 0);
	intel_expect_range(test, &card->i915.drm, 0, 0);
}

static void the_clock_is_unknown_while_parked_and_in_rc6(struct kunit *test)
{
	struct drm_device *drm = &card->i915.drm;

	card->actual_mhz = 4350;
	probe();
	intel_expect_range(test, drm, 300, 4400);
	intel_expect_clock(test, drm, 0, 4400);
	KUNIT_EXPECT_EQ(test, card->reads, 0);

	unpark(&card->gts[0]);
	intel_expect_clock(test, drm, 4350, 4400);

	card->actual_mhz = 0;
	card->limit_mhz = 900;
	intel_expect_clock(test, drm, 0, 900);
	park(&card->gts[0]);
}

static void the_punit_is_never_asked(struct kunit *test)
{
	static const enum intel_platform atoms[] = { INTEL_VALLEYVIEW, INTEL_CHERRYVIEW };
	struct intel_runtime_info *info = RUNTIME_INFO(&card->i915);
	unsigned int i;

	without_guc();
	card->gts[0].rps.cur_freq = 32;
	probe();
	unpark(&card->gts[0]);

	for (i = 0; i < ARRAY_SIZE(atoms); i++) {
		info->platform_mask[__platform_mask_index(info, atoms[i])] =
			BIT(__platform_mask_bit(info, atoms[i]));
		intel_expect_clock(test, &card->i915.drm, 640, 4400);
	}
	KUNIT_EXPECT_EQ(test, card->reads, 0);
}

static void add_region(enum intel_region_id id, u16 type, const char *name, u64 total)
{
	struct intel_memory_region *mr = card->regions;

	while (mr->total)
		mr++;
	mr->type = type;
	mr->total = total;
	strscpy(mr->uabi_name, name);
	card->i915.mm.regions[id] = mr;
}

static void local_memory_is_privileged_and_stolen_is_left_out(struct kunit *test)
{
	static const struct intel_region expected[] = {
		{ "system0", SZ_4G + SZ_4K, SZ_32G },
		{ "local0", SZ_16G - SZ_1G, SZ_16G, .privileged = true },
	};

	add_region(INTEL_REGION_SMEM, INTEL_MEMORY_SYSTEM, "system0", SZ_32G);
	add_region(INTEL_REGION_STOLEN_LMEM, INTEL_MEMORY_STOLEN_LOCAL, "stolen-local0", SZ_64M);
	card->i915.mm.shrink_memory = SZ_4G + SZ_4K;
	card->powered = false;
	intel_expect_regions(test, &card->i915.drm, expected, 1);

	add_region(INTEL_REGION_LMEM_0, INTEL_MEMORY_LOCAL, "local0", SZ_16G);
	card->free_pages = SZ_1G / PAGE_SIZE;
	intel_expect_regions(test, &card->i915.drm, expected, 2);
}

static void resets_are_those_of_gts_and_of_engines(struct kunit *test)
{
	struct i915_gpu_error *error = &card->i915.gpu_error;

	KUNIT_EXPECT_EQ(test, i915_telemetry_funcs.get_resets(&card->i915.drm), 0);

	atomic_set(&error->reset_count, 1);
	atomic_set(&error->reset_engine_count[RENDER_CLASS], 2);
	atomic_set(&error->reset_engine_count[OTHER_CLASS], 4);
	KUNIT_EXPECT_EQ(test, i915_telemetry_funcs.get_resets(&card->i915.drm), 7);
}

static struct kunit_case i915_cases[] = {
	KUNIT_CASE(engines_are_summed_by_class_under_fdinfos_names),
	KUNIT_CASE(bursts_between_parked_readings_are_not_late),
	KUNIT_CASE(a_running_job_counts_once_across_a_wrap),
	KUNIT_CASE(a_record_left_running_does_not_count_the_time_parked),
	KUNIT_CASE(a_reset_postpones_the_reading_of_the_records),
	KUNIT_CASE(nothing_is_read_or_lost_in_a_sleep),
	KUNIT_CASE(execlists_give_the_time_of_jobs),
	KUNIT_CASE(ironlake_has_no_load_and_no_clock),
	KUNIT_CASE(the_clock_is_unknown_while_parked_and_in_rc6),
	KUNIT_CASE(the_punit_is_never_asked),
	KUNIT_CASE(local_memory_is_privileged_and_stolen_is_left_out),
	KUNIT_CASE(resets_are_those_of_gts_and_of_engines),
	{}
};

static struct kunit_suite i915_suite = {
	.name = "i915",
	.init = card_init,
	.test_cases = i915_cases,
};

kunit_test_suite(i915_suite);
