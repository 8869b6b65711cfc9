// SPDX-License-Identifier: GPL-2.0-only
/* Run amdgpu_telemetry.c against the real telemetry core, with fake rings and a fake SMU. */

#include <kunit/device.h>
#include <linux/delay.h>
#include <linux/pm_domain.h>
#include <linux/pm_runtime.h>

#include "engines.h"
#include "fixture.h"
#include "regions.h"

#include <amd/amdgpu/amdgpu_telemetry.c>

#define PERIOD_MS	10
#define PATIENCE	(20 * HZ)

struct sensor {
	u32 value;
	int error;
};

struct card {
	struct amdgpu_device adev;
	struct amdgpu_reset_domain reset_domain;
	struct amdgpu_ring_funcs ring_funcs[AMDGPU_RING_TYPE_MES + 1];
	struct drm_telemetry_funcs funcs;
	struct drm_telemetry_sample sample;
	struct kunit *test;

	struct sensor load, sclk;
	int sclk_low, sclk_high;
	atomic_t gauge_calls, smu_calls;
};

/*
 * The rings of one type: @rings of them on each hardware instance in the mask @instances.
 * @capacity is the expected capacity of their engine.
 */
struct block {
	enum amdgpu_ring_type type;
	unsigned long instances;
	unsigned int rings;
	const char *engine;	/* NULL if they have no scheduler */
	u32 capacity;
};

struct chip {
	const char *name;
	struct block blocks[10];
};

static const struct chip chips[] = {
	{ "two VCNs, of which one cannot encode", {
		{ AMDGPU_RING_TYPE_GFX, 0x1, 2, "gfx", 1 },
		{ AMDGPU_RING_TYPE_COMPUTE, 0x2, 8, "compute", 1 },
		{ AMDGPU_RING_TYPE_KIQ, 0x4, 1 },
		{ AMDGPU_RING_TYPE_SDMA, 0xf, 1, "dma", 4 },
		{ AMDGPU_RING_TYPE_VCN_DEC, 0x3, 1, "dec", 2 },
		{ AMDGPU_RING_TYPE_VCN_ENC, 0x1, 2, "enc", 1 },
		{ AMDGPU_RING_TYPE_VCN_ENC, 0x2, 2 },
		{ AMDGPU_RING_TYPE_VCN_JPEG, 0x1, 1, "jpeg", 1 },
	} },
	{ "UVD, VCE and paging queues", {
		{ AMDGPU_RING_TYPE_GFX, 0x1, 1, "gfx", 1 },
		{ AMDGPU_RING_TYPE_SDMA, 0x3, 2, "dma", 2 },
		{ AMDGPU_RING_TYPE_UVD, 0x3, 1, "dec", 2 },
		{ AMDGPU_RING_TYPE_UVD_ENC, 0x3, 2, "enc_1", 2 },
		/* VCE's rings have their own number in place of an instance's. */
		{ AMDGPU_RING_TYPE_VCE, 0x7, 1, "enc", 1 },
	} },
	{ "no graphics, and a harvested VCN", {
		{ AMDGPU_RING_TYPE_COMPUTE, 0x6, 16, "compute", 1 },
		{ AMDGPU_RING_TYPE_SDMA, 0xffff, 1, "dma", 16 },
		{ AMDGPU_RING_TYPE_VCN_ENC, 0xd, 1, "enc", 3 },
		{ AMDGPU_RING_TYPE_VCN_JPEG, 0xd, 8, "jpeg", 24 },
	} },
	{ "an APU with a VPE", {
		{ AMDGPU_RING_TYPE_GFX, 0x1, 1, "gfx", 1 },
		{ AMDGPU_RING_TYPE_MES, 0x8, 1 },
		{ AMDGPU_RING_TYPE_SDMA, 0x1, 1, "dma", 1 },
		{ AMDGPU_RING_TYPE_VPE, 0x1, 1, "vpe", 1 },
	} },
};

KUNIT_ARRAY_PARAM_DESC(chip, chips, name);

static struct card *call_smu(struct amdgpu_device *adev)
{
	struct card *card = container_of(adev, struct card, adev);

	KUNIT_EXPECT_TRUE_MSG(card->test, rwsem_is_locked(&card->reset_domain.sem),
			      "a reset could start while the SMU is asked");
	atomic_inc(&card->smu_calls);

	return card;
}

int amdgpu_dpm_read_sensor(struct amdgpu_device *adev, enum amd_pp_sensors id, void *data,
			   uint32_t *size)
{
	struct card *card = call_smu(adev);
	struct sensor *sensor = id == AMDGPU_PP_SENSOR_GPU_LOAD ? &card->load : &card->sclk;

	if (*size < sizeof(u32) || (sensor == &card->sclk && id != AMDGPU_PP_SENSOR_GFX_SCLK))
		return -EINVAL;

	/* Write the value even on failure, as the real function may. */
	*(u32 *)data = READ_ONCE(sensor->value);

	return READ_ONCE(sensor->error);
}

int amdgpu_dpm_get_sclk(struct amdgpu_device *adev, bool low)
{
	struct card *card = call_smu(adev);

	return low ? card->sclk_low : card->sclk_high;
}

static int count_gauge_call(struct drm_device *drm, struct drm_telemetry_gauge *gauge)
{
	int ret = amdgpu_telemetry_funcs.get_gauge(drm, gauge);

	atomic_inc(&container_of(drm, struct card, adev.ddev)->gauge_calls);

	return ret;
}

static int card_init(struct kunit *test)
{
	struct drm_driver *driver = kunit_kzalloc(test, sizeof(*driver), GFP_KERNEL);
	struct device *dev = kunit_device_register(test, "amdgpu-fixture");
	struct card *card;

	KUNIT_ASSERT_NOT_NULL(test, driver);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, dev);
	fixture_driver_init(driver, &amdgpu_telemetry_funcs);
	card = devm_drm_dev_alloc(dev, driver, struct card, adev.ddev);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, card);

	card->funcs = amdgpu_telemetry_funcs;
	card->funcs.get_gauge = count_gauge_call;
	card->funcs.period_ms = PERIOD_MS;
	drm_telemetry_set_funcs(&card->adev.ddev, &card->funcs);

	init_rwsem(&card->reset_domain.sem);
	card->adev.reset_domain = &card->reset_domain;
	card->adev.dev = dev;
	card->adev.pm.dpm_enabled = true;
	card->adev.gmc.is_app_apu = true;
	card->sclk.value = 250000;
	card->test = test;
	test->priv = card;

	return 0;
}

static void card_exit(struct kunit *test)
{
	struct card *card = test->priv;

	if (card && card->adev.ddev.registered)
		drm_dev_unregister(&card->adev.ddev);
}

static void add_ring(struct card *card, const struct block *block, unsigned int instance)
{
	struct amdgpu_ring *ring = kunit_kzalloc(card->test, sizeof(*ring), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(card->test, ring);
	card->ring_funcs[block->type].type = block->type;
	ring->funcs = &card->ring_funcs[block->type];
	ring->adev = &card->adev;
	ring->me = instance;
	ring->no_scheduler = !block->engine;
	card->adev.rings[card->adev.num_rings++] = ring;
}

/* Set up the device in the same order as amdgpu's probe. */
static struct card *probe(struct kunit *test, const struct chip *chip)
{
	struct card *card = test->priv;
	struct amdgpu_device *adev = &card->adev;
	const struct block *block;
	unsigned int instance, i;

	for (block = chip->blocks; block->rings; block++) {
		if (block->type == AMDGPU_RING_TYPE_SDMA)
			adev->sdma.num_instances = hweight_long(block->instances);
		for_each_set_bit(instance, &block->instances, BITS_PER_LONG)
			for (i = 0; i < block->rings; i++)
				add_ring(card, block, instance);
	}

	for (i = 0; i < adev->num_rings; i++)
		if (!adev->rings[i]->no_scheduler)
			amdgpu_telemetry_add_ring(adev->rings[i]);
	amdgpu_telemetry_init(adev);
	KUNIT_ASSERT_EQ(test, drm_dev_register(&adev->ddev, 0), 0);
	atomic_set(&card->smu_calls, 0);

	return card;
}

/* Mark the first @count rings of @type busy or idle, as their schedulers would. */
static void mark_rings(struct card *card, enum amdgpu_ring_type type, unsigned int count, bool busy)
{
	struct amdgpu_ring **ring;

	for (ring = card->adev.rings; count; ring++) {
		if ((*ring)->funcs->type != type)
			continue;

		if (busy)
			drm_telemetry_engine_begin((*ring)->sched.telemetry.engine);
		else
			drm_telemetry_engine_end((*ring)->sched.telemetry.engine);
		count--;
	}
}

/* Get a sample whose window began after the last one's. */
static void watch(struct card *card)
{
	msleep(2 * PERIOD_MS + 1);
	drm_telemetry_get_sample(card->adev.ddev.telemetry, &card->sample);
}

#define WATCH_UNTIL(gpu, condition) do {						\
	unsigned long __end = jiffies + PATIENCE;					\
	struct card *__card = (gpu);							\
	bool __met;									\
											\
	do {										\
		watch(__card);								\
		__met = (condition);							\
	} while (!__met && time_before(jiffies, __end));				\
	KUNIT_EXPECT_TRUE_MSG(__card->test, __met, "never true: %s", #condition);	\
} while (0)

/* Return the load to the nearest percent, or -1 if it is unknown. */
static int percent(struct card *card, const struct drm_telemetry_busy_time *busy)
{
	if (!busy || busy->window_ns == DRM_TELEMETRY_UNKNOWN)
		return -1;

	return DIV64_U64_ROUND_CLOSEST(100 * busy->window_ns,
				       card->sample.window_ns * (busy->capacity ?: 1));
}

static const struct drm_telemetry_busy_time *engine(struct card *card, const char *name)
{
	unsigned int i;

	for (i = 0; i < card->sample.num_engines; i++)
		if (!strcmp(card->sample.engines[i].name, name))
			return &card->sample.engines[i];

	return NULL;
}

static int load_of(struct card *card)
{
	return percent(card, &card->sample.device);
}

static void the_engines_are_named_as_in_the_module(struct kunit *test)
{
	expect_engines_as_in_module(test, "amdgpu", amdgpu_engine_names,
				    ARRAY_SIZE(amdgpu_engine_names));
}

static void capacity_is_hardware_instances(struct kunit *test)
{
	const struct chip *chip = test->param_value;
	struct card *card = probe(test, chip);
	const struct block *block;
	unsigned int engines = 0;

	watch(card);
	for (block = chip->blocks; block->rings; block++) {
		if (!block->engine)
			continue;

		KUNIT_ASSERT_NOT_NULL_MSG(test, engine(card, block->engine), "%s", block->engine);
		KUNIT_EXPECT_EQ_MSG(test, engine(card, block->engine)->capacity, block->capacity,
				    "%s", block->engine);
		engines++;
	}
	KUNIT_EXPECT_EQ(test, card->sample.num_engines, engines);
}

static void a_game_reads_100_percent_on_one_ring_or_on_eight(struct kunit *test)
{
	struct card *card = probe(test, &chips[0]);

	/* The SMU's own figure is not used. */
	card->load.value = 63;

	mark_rings(card, AMDGPU_RING_TYPE_GFX, 1, true);
	WATCH_UNTIL(card, load_of(card) == 100 && card->sample.freq_hz == 2500 * HZ_PER_MHZ);
	KUNIT_EXPECT_EQ(test, card->sample.busy_source, DRM_TELEMETRY_BUSY_SOURCE_JOBS);
	KUNIT_EXPECT_EQ(test, percent(card, engine(card, "gfx")), 100);
	KUNIT_EXPECT_EQ(test, percent(card, engine(card, "compute")), 0);
	mark_rings(card, AMDGPU_RING_TYPE_GFX, 1, false);

	mark_rings(card, AMDGPU_RING_TYPE_COMPUTE, 8, true);
	mark_rings(card, AMDGPU_RING_TYPE_SDMA, 1, true);
	WATCH_UNTIL(card, percent(card, engine(card, "compute")) == 100 &&
		    percent(card, engine(card, "dma")) == 25);
	KUNIT_EXPECT_EQ(test, load_of(card), 100);
	mark_rings(card, AMDGPU_RING_TYPE_SDMA, 1, false);

	mark_rings(card, AMDGPU_RING_TYPE_COMPUTE, 7, false);
	WATCH_UNTIL(card, percent(card, engine(card, "dma")) == 0);
	KUNIT_EXPECT_EQ(test, percent(card, engine(card, "compute")), 100);

	mark_rings(card, AMDGPU_RING_TYPE_COMPUTE, 1, false);
	WATCH_UNTIL(card, load_of(card) == 0);
}

static void rocm_reads_what_the_smu_says(struct kunit *test)
{
	struct card *card = probe(test, &chips[0]);

	card->load.value = 100;
	drm_telemetry_unseen_get(&card->adev.ddev);
	WATCH_UNTIL(card, load_of(card) == 100);
	KUNIT_EXPECT_EQ(test, card->sample.busy_source, DRM_TELEMETRY_BUSY_SOURCE_SAMPLED);
	KUNIT_EXPECT_EQ(test, percent(card, engine(card, "gfx")), -1);
	KUNIT_EXPECT_EQ(test, percent(card, engine(card, "compute")), -1);
	KUNIT_EXPECT_EQ(test, percent(card, engine(card, "dma")), -1);
	KUNIT_EXPECT_EQ(test, percent(card, engine(card, "dec")), 0);

	WRITE_ONCE(card->load.value, 35);
	WATCH_UNTIL(card, load_of(card) == 35);

	drm_telemetry_unseen_put(&card->adev.ddev);
	WATCH_UNTIL(card, load_of(card) == 0 && percent(card, engine(card, "compute")) == 0);
	KUNIT_EXPECT_EQ(test, card->sample.busy_source, DRM_TELEMETRY_BUSY_SOURCE_JOBS);
}

static void a_sensor_that_fails_costs_only_its_own_figure(struct kunit *test)
{
	struct card *card = probe(test, &chips[0]);
	struct drm_telemetry_gauge gauge = {};

	card->load = (struct sensor){ 50, -EOPNOTSUPP };
	drm_telemetry_unseen_get(&card->adev.ddev);
	WATCH_UNTIL(card, card->sample.freq_hz);
	KUNIT_EXPECT_EQ(test, load_of(card), -1);

	WRITE_ONCE(card->load.error, 0);
	WRITE_ONCE(card->sclk.error, -EINVAL);
	WATCH_UNTIL(card, load_of(card) == 50 && !card->sample.freq_hz);

	WRITE_ONCE(card->load.value, U16_MAX);
	WATCH_UNTIL(card, load_of(card) == -1);

	drm_dev_unregister(&card->adev.ddev);
	card->load.error = -ETIME;
	card->sclk.error = -ETIME;
	KUNIT_EXPECT_EQ(test, amdgpu_telemetry_funcs.get_gauge(&card->adev.ddev, &gauge), -ETIME);
	KUNIT_EXPECT_FALSE(test, rwsem_is_locked(&card->reset_domain.sem));
}

static void the_smu_of_an_idle_gpu_is_left_alone(struct kunit *test)
{
	struct card *card = probe(test, &chips[0]);

	WATCH_UNTIL(card, card->sample.seq >= 3);
	KUNIT_EXPECT_EQ(test, load_of(card), 0);
	KUNIT_EXPECT_EQ(test, atomic_read(&card->smu_calls), 0);
}

/* Expect the core to call get_gauge, the SMU not to be asked, and the load to be unknown. */
static void expect_no_reading(struct card *card)
{
	int calls = atomic_read(&card->gauge_calls);

	WATCH_UNTIL(card, atomic_read(&card->gauge_calls) >= calls + 2);
	KUNIT_EXPECT_EQ(card->test, atomic_read(&card->smu_calls), 0);
	KUNIT_EXPECT_EQ(card->test, load_of(card), -1);
}

static void the_smu_is_not_asked_in_a_reset_or_when_it_cannot_answer(struct kunit *test)
{
	struct card *card = probe(test, &chips[0]);
	struct amdgpu_device *adev = &card->adev;

	card->load.value = 80;
	down_write(&card->reset_domain.sem);
	drm_telemetry_unseen_get(&adev->ddev);
	expect_no_reading(card);
	adev->in_suspend = true;
	up_write(&card->reset_domain.sem);
	expect_no_reading(card);

	scoped_guard(rwsem_write, &card->reset_domain.sem) {
		adev->in_suspend = false;
		adev->no_hw_access = true;
	}
	expect_no_reading(card);

	scoped_guard(rwsem_write, &card->reset_domain.sem) {
		adev->no_hw_access = false;
		adev->pm.dpm_enabled = false;
	}
	expect_no_reading(card);

	scoped_guard(rwsem_write, &card->reset_domain.sem) {
		adev->pm.dpm_enabled = true;
		adev->virt.caps = AMDGPU_SRIOV_CAPS_IS_VF;
	}
	expect_no_reading(card);

	scoped_guard(rwsem_write, &card->reset_domain.sem)
		adev->virt.gim_feature = AMDGIM_FEATURE_PP_ONE_VF;
	WATCH_UNTIL(card, load_of(card) == 80);
}

/* Do what amdgpu_device_suspend() does first. */
static int card_runtime_suspend(struct device *dev)
{
	drm_telemetry_suspend(dev_get_drvdata(dev));

	return 0;
}

static void a_watched_gpu_goes_to_sleep_and_is_not_read_there(struct kunit *test)
{
	static struct dev_pm_domain domain = { .ops.runtime_suspend = card_runtime_suspend };
	struct card *card = probe(test, &chips[0]);
	struct device *dev = card->adev.dev;
	int calls;

	dev_set_drvdata(dev, &card->adev.ddev);
	dev->pm_domain = &domain;
	pm_runtime_set_active(dev);
	pm_runtime_get_noresume(dev);
	pm_runtime_set_autosuspend_delay(dev, 20 * PERIOD_MS);
	pm_runtime_use_autosuspend(dev);
	pm_runtime_enable(dev);

	/*
	 * Work that bypasses the scheduler makes the core read the SMU, many times per
	 * autosuspend delay.
	 */
	drm_telemetry_unseen_get(&card->adev.ddev);
	WATCH_UNTIL(card, atomic_read(&card->smu_calls));
	pm_runtime_mark_last_busy(dev);
	pm_runtime_put_autosuspend(dev);
	WATCH_UNTIL(card, pm_runtime_suspended(dev) && card->sample.suspended);

	calls = atomic_read(&card->smu_calls);
	WATCH_UNTIL(card, card->sample.window_ns > 5 * PERIOD_MS * NSEC_PER_MSEC);
	KUNIT_EXPECT_EQ(test, atomic_read(&card->smu_calls), calls);
	KUNIT_EXPECT_TRUE(test, pm_runtime_suspended(dev));

	pm_runtime_disable(dev);
	dev->pm_domain = NULL;
	drm_telemetry_resume(&card->adev.ddev);
	WATCH_UNTIL(card, atomic_read(&card->smu_calls) > calls);
}

static void the_clock_range_is_in_hertz_or_absent(struct kunit *test)
{
	struct card *card = test->priv;
	struct drm_telemetry_info info;

	card->sclk_low = -EINVAL;
	card->sclk_high = -EINVAL;
	probe(test, &chips[0]);
	drm_telemetry_get_info(card->adev.ddev.telemetry, &info);
	KUNIT_EXPECT_EQ(test, info.freq_max_hz, 0);

	card->sclk_low = 50000;
	card->sclk_high = 450000;
	amdgpu_telemetry_init(&card->adev);
	drm_telemetry_get_info(card->adev.ddev.telemetry, &info);
	KUNIT_EXPECT_EQ(test, info.freq_min_hz, 500000000ULL);
	KUNIT_EXPECT_EQ(test, info.freq_max_hz, 4500000000ULL);
}

static void resets_do_not_go_negative(struct kunit *test)
{
	struct card *card = test->priv;

	atomic_set(&card->adev.gpu_reset_counter, INT_MIN);
	KUNIT_EXPECT_EQ(test, amdgpu_telemetry_funcs.get_resets(&card->adev.ddev), 1ULL << 31);
}

static void vram_keeps_its_size_and_an_apu_may_have_none(struct kunit *test)
{
	struct card *card = test->priv;
	struct amdgpu_mman *mman = &card->adev.mman;
	struct drm_telemetry_regions regions;

	spin_lock_init(&mman->bdev.lru_lock);
	ttm_resource_manager_init(&mman->gtt_mgr.manager, &mman->bdev, SZ_32G);
	ttm_set_driver_manager(&mman->bdev, TTM_PL_TT, &mman->gtt_mgr.manager);
	ttm_resource_manager_set_used(&mman->gtt_mgr.manager, true);
	mman->gtt_mgr.manager.usage = SZ_8G;

	/* The fixture starts as an APU that has no VRAM of its own. */
	drm_telemetry_get_regions(card->adev.ddev.telemetry, &regions);
	KUNIT_EXPECT_EQ(test, regions.count, 1);
	expect_region(test, &regions, 0, "gtt", SZ_8G, SZ_32G);

	/* A suspended card, whose VRAM manager has shrunk to the size of the BAR */
	card->adev.gmc.is_app_apu = false;
	card->adev.gmc.real_vram_size = SZ_16G;
	ttm_resource_manager_init(&mman->vram_mgr.manager, &mman->bdev, SZ_256M);
	mman->vram_mgr.manager.usage = SZ_16M;
	drm_telemetry_get_regions(card->adev.ddev.telemetry, &regions);
	expect_region(test, &regions, 0, "vram", SZ_16M, SZ_16G);
	expect_region(test, &regions, 1, "gtt", SZ_8G, SZ_32G);
}

static struct kunit_case amdgpu_cases[] = {
	KUNIT_CASE(the_engines_are_named_as_in_the_module),
	KUNIT_CASE_PARAM(capacity_is_hardware_instances, chip_gen_params),
	KUNIT_CASE(a_game_reads_100_percent_on_one_ring_or_on_eight),
	KUNIT_CASE(rocm_reads_what_the_smu_says),
	KUNIT_CASE(a_sensor_that_fails_costs_only_its_own_figure),
	KUNIT_CASE(the_smu_of_an_idle_gpu_is_left_alone),
	KUNIT_CASE(the_smu_is_not_asked_in_a_reset_or_when_it_cannot_answer),
	KUNIT_CASE(a_watched_gpu_goes_to_sleep_and_is_not_read_there),
	KUNIT_CASE(the_clock_range_is_in_hertz_or_absent),
	KUNIT_CASE(resets_do_not_go_negative),
	KUNIT_CASE(vram_keeps_its_size_and_an_apu_may_have_none),
	{}
};

static struct kunit_suite amdgpu_suite = {
	.name = "amdgpu",
	.init = card_init,
	.exit = card_exit,
	.test_cases = amdgpu_cases,
};

kunit_test_suite(amdgpu_suite);
