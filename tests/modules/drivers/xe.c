// SPDX-License-Identifier: GPL-2.0-only
/*
 * Run xe_telemetry.c with the kernel's real runtime PM and TTM managers. The test fakes the
 * scheduler and the clock's register.
 */

#include <linux/sizes.h>

#include <drm/gpu_scheduler.h>

#include "engines.h"
#include "intel.h"

static void set_engine(struct drm_gpu_scheduler *sched, struct drm_device *dev, const char *name,
		       u32 capacity);
#define drm_sched_set_engine set_engine

#include <xe/xe_telemetry.c>

#include "xe_lifted.h"

struct queue {
	struct drm_gpu_scheduler sched;
	struct drm_sched_rq rq;
	struct drm_sched_entity entity;
	struct drm_telemetry_engine *engine;
	bool attached;
	struct xe_vm vm;
	struct xe_exec_queue *q;
};

struct card {
	struct xe_device xe;
	struct kunit *test;
	struct xe_gt primary, media;
	struct ttm_resource_manager managers[4];
	unsigned int num_managers;

	unsigned int reads;
	u32 actual_mhz;
};

static struct card *card;

static void set_engine(struct drm_gpu_scheduler *sched, struct drm_device *dev, const char *name,
		       u32 capacity)
{
	struct queue *queue = container_of(sched, struct queue, sched);

	queue->attached = dev == &card->xe.drm;
	queue->engine = name ? drm_telemetry_engine_get(dev, name, capacity) : NULL;
}

u32 xe_guc_pc_get_act_freq(struct xe_guc_pc *pc)
{
	KUNIT_EXPECT_PTR_EQ(card->test, pc, &card->primary.uc.guc.pc);
	KUNIT_EXPECT_EQ(card->test, card->xe.drm.dev->power.runtime_status, RPM_ACTIVE);
	card->reads++;

	return card->actual_mhz;
}

/* One tile with a GT for graphics and one for media, held awake as during a probe */
static int card_init(struct kunit *test)
{
	struct xe_device *xe;
	struct xe_tile *tile;

	card = container_of(intel_alloc(test, &xe_telemetry_funcs, sizeof(*card)), struct card,
			    xe.drm);
	card->test = test;
	xe = &card->xe;
	xe->info.tile_count = 1;
	xe->info.gt_count = 2;
	xe->info.media_verx100 = 2000;
#if XE_COUNTS_GTS_BY_TILE
	xe->info.max_gt_per_tile = 2;
#endif
	spin_lock_init(&xe->ttm.lru_lock);

	tile = &xe->tiles[0];
	tile->xe = xe;
	tile->primary_gt = &card->primary;
	tile->media_gt = &card->media;
	card->primary.tile = tile;
	card->primary.info.type = XE_GT_TYPE_MAIN;
	card->media.tile = tile;
	card->media.info.type = XE_GT_TYPE_MEDIA;
	card->media.info.id = 1;

	/* In Hz the top of the range needs over 32 bits. */
	card->primary.uc.guc.pc.rpn_freq = 400;
	card->primary.uc.guc.pc.rp0_freq = 4400;

	pm_runtime_no_callbacks(xe->drm.dev);
	pm_runtime_get_noresume(xe->drm.dev);
	pm_runtime_set_active(xe->drm.dev);

	return devm_pm_runtime_enable(xe->drm.dev);
}

static void probe(void)
{
	u8 *primary = card->primary.user_engines.instances_per_class;
	u8 *media = card->media.user_engines.instances_per_class;

	primary[XE_ENGINE_CLASS_RENDER] = 1;
	primary[XE_ENGINE_CLASS_COPY] = 2;
	primary[XE_ENGINE_CLASS_COMPUTE] = 4;
	primary[XE_ENGINE_CLASS_VIDEO_DECODE] = 1;
	media[XE_ENGINE_CLASS_VIDEO_DECODE] = 2;
	media[XE_ENGINE_CLASS_VIDEO_ENHANCE] = 1;

	KUNIT_ASSERT_EQ(card->test, xe_telemetry_init(&card->xe), 0);
	intel_register(card->test, &card->xe.drm);
}

static struct queue *add_queue(enum xe_engine_class class, u32 flags, u32 vm_flags)
{
	struct queue *queue = kunit_kzalloc(card->test, sizeof(*queue), GFP_KERNEL);
	struct xe_exec_queue *q = kunit_kzalloc(card->test, sizeof(*q), GFP_KERNEL);

	KUNIT_ASSERT_TRUE(card->test, queue && q);
	queue->rq.sched = &queue->sched;
	queue->entity.rq = &queue->rq;
	queue->vm.flags = vm_flags;
	queue->q = q;
	q->entity = &queue->entity;
	q->vm = &queue->vm;
	q->gt = &card->primary;
	q->class = class;
	q->flags = flags;

	xe_telemetry_add_queue(q);
	KUNIT_EXPECT_TRUE(card->test, queue->attached);

	return queue;
}

static const struct drm_telemetry_sample *window(void)
{
	return intel_window(card->test, &card->xe.drm, 100);
}

static void engines_are_there_from_the_start_as_in_the_module(struct kunit *test)
{
	const char *names[DRM_TELEMETRY_MAX_ENTRIES];
	const struct drm_telemetry_sample *s;
	unsigned int i;

	/* xe creates the migration queue before the GT has counted its engines. */
	KUNIT_EXPECT_NULL(test, add_queue(XE_ENGINE_CLASS_COPY, EXEC_QUEUE_FLAG_KERNEL, 0)->engine);
	probe();

	s = window();
	for (i = 0; i < s->num_engines; i++) {
		names[i] = s->engines[i].name;
		KUNIT_EXPECT_EQ(test, s->engines[i].window_ns, 0);
	}
	expect_engines_as_in_module(test, "xe", names, s->num_engines);

	KUNIT_EXPECT_EQ(test, intel_engine(test, s, "rcs")->capacity, 1);
	KUNIT_EXPECT_EQ(test, intel_engine(test, s, "bcs")->capacity, 2);
	KUNIT_EXPECT_EQ(test, intel_engine(test, s, "vcs")->capacity, 3);
	KUNIT_EXPECT_EQ(test, intel_engine(test, s, "ccs")->capacity, 4);
	KUNIT_EXPECT_EQ(test, s->device.window_ns, 0);
	KUNIT_EXPECT_EQ(test, s->busy_source, DRM_TELEMETRY_BUSY_SOURCE_QUEUED);
}

static void a_users_queue_counts_for_its_class(struct kunit *test)
{
	const struct drm_telemetry_sample *s;
	unsigned int i;

	probe();
	KUNIT_EXPECT_NULL(test, add_queue(XE_ENGINE_CLASS_COPY, EXEC_QUEUE_FLAG_VM, 0)->engine);

	for (i = 0; i < 2; i++) {
		drm_telemetry_engine_begin(add_queue(XE_ENGINE_CLASS_RENDER, 0, 0)->engine);
		drm_telemetry_engine_begin(add_queue(XE_ENGINE_CLASS_COMPUTE, 0, 0)->engine);
	}
	window();

	s = window();
	KUNIT_EXPECT_EQ(test, s->device.window_ns, s->window_ns);
	KUNIT_EXPECT_EQ(test, intel_engine(test, s, "rcs")->window_ns, s->window_ns);
	KUNIT_EXPECT_EQ(test, intel_engine(test, s, "ccs")->window_ns, 2 * s->window_ns);
	KUNIT_EXPECT_EQ(test, intel_engine(test, s, "bcs")->window_ns, 0);
}

static void a_long_running_queue_is_never_taken_for_idle(struct kunit *test)
{
	struct queue *queue;

	probe();
	add_queue(XE_ENGINE_CLASS_COPY, EXEC_QUEUE_FLAG_VM, XE_VM_FLAG_LR_MODE);
	KUNIT_EXPECT_EQ(test, window()->device.window_ns, 0);

	queue = add_queue(XE_ENGINE_CLASS_COMPUTE, 0, XE_VM_FLAG_LR_MODE);
#if XE_LR_HAS_NO_FENCE
	xe_telemetry_remove_queue(add_queue(XE_ENGINE_CLASS_RENDER, 0, 0)->q);
	window();
	KUNIT_EXPECT_EQ(test, window()->device.total_ns, DRM_TELEMETRY_UNKNOWN);
	KUNIT_EXPECT_GT(test, window()->unseen_ns, 0);
	xe_telemetry_remove_queue(queue->q);
#else
	drm_telemetry_engine_begin(queue->engine);
	KUNIT_EXPECT_GT(test, intel_engine(test, window(), "ccs")->window_ns, 0);
	drm_telemetry_engine_end(queue->engine);
#endif
	window();
	window();
	KUNIT_EXPECT_EQ(test, window()->device.window_ns, 0);
}

static void the_clock_is_unknown_in_c6_and_when_wedged(struct kunit *test)
{
	struct drm_device *drm = &card->xe.drm;

	probe();
	intel_expect_range(test, drm, 400, 4400);
	intel_expect_clock(test, drm, 0, 4400);

	card->actual_mhz = 4350;
	intel_expect_clock(test, drm, 4350, 4400);

	card->primary.uc.guc.pc.user_requested_max = 1200;
	atomic_set(&card->xe.wedged.flag, 1);
	intel_expect_clock(test, drm, 0, 1200);
}

static void a_vf_has_load_but_no_clock(struct kunit *test)
{
	card->xe.info.skip_guc_pc = true;
	card->actual_mhz = 1000;
	probe();

	intel_expect_range(test, &card->xe.drm, 0, 0);
	intel_expect_clock(test, &card->xe.drm, 0, 0);
	KUNIT_EXPECT_EQ(test, window()->device.window_ns, 0);
	KUNIT_EXPECT_EQ(test, card->reads, 0);
}

static void watching_neither_wakes_the_device_nor_postpones_its_sleep(struct kunit *test)
{
	struct drm_device *drm = &card->xe.drm;
	struct device *dev = drm->dev;
	u64 last_busy;

	card->actual_mhz = 1000;
	pm_runtime_set_autosuspend_delay(dev, 3600 * MSEC_PER_SEC);
	pm_runtime_use_autosuspend(dev);
	pm_runtime_mark_last_busy(dev);
	last_busy = dev->power.last_busy;
	probe();
	intel_expect_clock(test, drm, 1000, 4400);
	KUNIT_EXPECT_EQ(test, atomic_read(&dev->power.usage_count), 1);

	/* The device now has no users, and waits for its autosuspend delay. */
	card->reads = 0;
	pm_runtime_put_noidle(dev);
	intel_expect_clock(test, drm, 0, 4400);
	KUNIT_EXPECT_EQ(test, dev->power.last_busy, last_busy);

	/* xe tells the telemetry core of a suspend only after the GTs are off. */
	KUNIT_ASSERT_EQ(test, pm_runtime_suspend(dev), 0);
	drm_telemetry_suspend(drm);
	KUNIT_EXPECT_TRUE(test, window()->suspended);

	/*
	 * xe tells it of a resume before the GTs are on again, while the task that woke the
	 * device holds a reference and waits.
	 */
	pm_runtime_get_noresume(dev);
	drm_telemetry_resume(drm);
	KUNIT_EXPECT_TRUE(test, pm_runtime_suspended(dev));
	KUNIT_EXPECT_EQ(test, card->reads, 0);

	KUNIT_ASSERT_GE(test, pm_runtime_resume(dev), 0);
	intel_expect_clock(test, drm, 1000, 4400);
}

static void add_manager(int mem_type, u64 size, u64 used_bytes)
{
	struct ttm_resource_manager *man = &card->managers[card->num_managers++];

	ttm_resource_manager_init(man, &card->xe.ttm, size);
	ttm_set_driver_manager(&card->xe.ttm, mem_type, man);
	ttm_resource_manager_set_used(man, true);
	man->usage = used_bytes;
}

static void each_region_is_in_bytes_whatever_its_managers_unit(struct kunit *test)
{
	static const struct intel_region expected[] = {
		{ "vram0", SZ_8G, SZ_16G },
		{ "vram1", SZ_4K, SZ_8G },
		{ "gtt", SZ_1G, SZ_32G },
		{ "stolen", SZ_1M, SZ_64M },
	};

	add_manager(XE_PL_TT, SZ_32G >> PAGE_SHIFT, SZ_1G);
	intel_expect_regions(test, &card->xe.drm, &expected[2], 1);

	add_manager(XE_PL_STOLEN, XE_STOLEN_IN_PAGES ? SZ_64M >> PAGE_SHIFT : SZ_64M, SZ_1M);
	add_manager(XE_PL_VRAM0, SZ_16G, SZ_8G);
	add_manager(XE_PL_VRAM1, SZ_8G, SZ_4K);
	intel_expect_regions(test, &card->xe.drm, expected, ARRAY_SIZE(expected));
}

static struct kunit_case xe_cases[] = {
	KUNIT_CASE(engines_are_there_from_the_start_as_in_the_module),
	KUNIT_CASE(a_users_queue_counts_for_its_class),
	KUNIT_CASE(a_long_running_queue_is_never_taken_for_idle),
	KUNIT_CASE(the_clock_is_unknown_in_c6_and_when_wedged),
	KUNIT_CASE(a_vf_has_load_but_no_clock),
	KUNIT_CASE(watching_neither_wakes_the_device_nor_postpones_its_sleep),
	KUNIT_CASE(each_region_is_in_bytes_whatever_its_managers_unit),
	{}
};

static struct kunit_suite xe_suite = { .name = "xe", .init = card_init, .test_cases = xe_cases };

kunit_test_suite(xe_suite);
