// SPDX-License-Identifier: GPL-2.0-only
/*
 * Test v3d's engines, its jobs that have no fence, and its reset, with no hardware and no
 * running scheduler.
 */

/* Turn off the driver's tracepoints, because the file that defines them is not included. */
#define NOTRACE

#include <kunit/device.h>
#include <linux/delay.h>
#include <linux/module.h>

#include "fixture.h"

/* Do not register the platform driver, so that the compiler drops the code that no test uses. */
#undef module_platform_driver
#define module_platform_driver(driver) \
	static struct platform_driver *const unregistered __maybe_unused = &(driver)
#undef MODULE_DEVICE_TABLE
#define MODULE_DEVICE_TABLE(...)

#include <v3d/v3d_drv.c>

#define drm_sched_stop(...)		((void)0)
#define drm_sched_increase_karma(...)	((void)0)
#define drm_sched_resubmit_jobs(...)	((void)0)
#define drm_sched_start(...)		((void)0)
#define v3d_perfmon_stop(v3d, ...)	((void)(v3d))
#define v3d_reset(...)			((void)0)
#define v3d_clean_caches(...)		fsleep(1000)
#define run_on_cpu(...)			fsleep(1000)

#include "v3d_sched.inc"

/* A device with one client, which has a job for each queue */
struct rig {
	struct v3d_dev *v3d;
	struct drm_file file;
	struct v3d_file_priv client;
	struct drm_sched_fence fence;
	struct v3d_job jobs[V3D_MAX_QUEUES];
	struct v3d_stats *queue_stats[V3D_MAX_QUEUES], *client_stats[V3D_MAX_QUEUES];
	struct v3d_stats storage[V3D_MAX_QUEUES][2];
};

#if V3D_ALLOCATES_STATS

static void link_stats(struct rig *r, enum v3d_queue q)
{
	r->queue_stats[q] = &r->storage[q][0];
	r->client_stats[q] = &r->storage[q][1];
	r->v3d->queue[q].stats = r->queue_stats[q];
	r->jobs[q].global_stats = r->queue_stats[q];
	r->jobs[q].client_stats = r->client_stats[q];
}

#define start_stats(r, q)	v3d_job_start_stats(&(r)->jobs[q])

static void __maybe_unused time_out(struct rig *r, enum v3d_queue q)
{
	v3d_gpu_reset_for_timeout(r->v3d, &r->jobs[q].base, q);
}

#else

static void link_stats(struct rig *r, enum v3d_queue q)
{
	r->queue_stats[q] = &r->v3d->queue[q].stats;
	r->client_stats[q] = &r->client.stats[q];
	r->jobs[q].file = &r->file;
}

static void __maybe_unused start_stats(struct rig *r, enum v3d_queue q)
{
	v3d_job_start_stats(&r->jobs[q], q);
}

static void __maybe_unused time_out(struct rig *r, enum v3d_queue q)
{
	v3d_gpu_reset_for_timeout(r->v3d, &r->jobs[q].base);
}

#endif

static void unplug(void *data)
{
	struct rig *r = data;

	list_del(&r->file.lhead);
	drm_dev_unregister(&r->v3d->drm);
}

static struct rig *plug(struct kunit *test, int version)
{
	struct device *dev = kunit_device_register(test, "v3d-fixture");
	struct rig *r = kunit_kzalloc(test, sizeof(*r), GFP_KERNEL);
	static struct drm_driver driver;
	enum v3d_queue q;

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, dev);
	KUNIT_ASSERT_NOT_NULL(test, r);
	fixture_driver_init(&driver, &v3d_telemetry);
	r->v3d = devm_drm_dev_alloc(dev, &driver, struct v3d_dev, drm);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, r->v3d);
	r->v3d->ver = version;
	mutex_init(&r->v3d->reset_lock);

	for (q = 0; q < V3D_MAX_QUEUES; q++) {
		link_stats(r, q);
		seqcount_init(&r->queue_stats[q]->lock);
		seqcount_init(&r->client_stats[q]->lock);
		r->jobs[q].v3d = r->v3d;
		r->jobs[q].base.s_fence = &r->fence;
	}

	v3d_set_engines(r->v3d);
	KUNIT_ASSERT_EQ(test, drm_dev_register(&r->v3d->drm, 0), 0);
	r->file.driver_priv = &r->client;
	list_add(&r->file.lhead, &r->v3d->drm.filelist);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, unplug, r), 0);

	return r;
}

static void expect_engines(struct kunit *test, int version)
{
	static const char *const names[] = { "bin", "render", "tfu", "csd", "cache_clean", "cpu" };
	struct v3d_dev *v3d = plug(test, version)->v3d;
	struct drm_telemetry_sample s;
	enum v3d_queue q;

	fixture_end_window(&v3d->drm, &s);
	fixture_expect_module_engines(test, &s, "v3d");
	KUNIT_EXPECT_EQ(test, s.busy_source, DRM_TELEMETRY_BUSY_SOURCE_JOBS);
	KUNIT_ASSERT_EQ(test, s.num_engines, ARRAY_SIZE(names));
	for (q = 0; q < ARRAY_SIZE(names); q++)
		KUNIT_EXPECT_STREQ(test, s.engines[q].name, names[q]);

	for (q = 0; q < V3D_CSD + v3d_has_csd(v3d); q++)
		fixture_expect_sched_is_engine(test, &v3d->drm, &v3d->queue[q].sched, names[q]);
}

static void each_queue_is_an_engine(struct kunit *test)
{
	expect_engines(test, 71);
}

static void a_chip_without_compute_has_the_same_engines(struct kunit *test)
{
	expect_engines(test, 33);
}

static void cleaning_the_caches_is_load(struct kunit *test)
{
	struct rig *r = plug(test, 71);
	struct drm_telemetry_sample s;

	v3d_cache_clean_job_run(&r->jobs[V3D_CACHE_CLEAN].base);
	fixture_end_window(&r->v3d->drm, &s);
	fixture_expect_only_engine(test, &s, "cache_clean");
	KUNIT_EXPECT_GE(test, s.device.window_ns, NSEC_PER_MSEC);

	fixture_end_window(&r->v3d->drm, &s);
	KUNIT_EXPECT_EQ(test, s.device.window_ns, 0);
}

static void a_cpu_job_is_no_load(struct kunit *test)
{
	struct rig *r = plug(test, 71);
	struct v3d_cpu_job *job = kunit_kzalloc(test, sizeof(*job), GFP_KERNEL);
	struct drm_telemetry_sample s;

	KUNIT_ASSERT_NOT_NULL(test, job);
	job->base = r->jobs[V3D_CPU];
	v3d_cpu_job_run(&job->base.base);
	fixture_end_window(&r->v3d->drm, &s);
	fixture_expect_only_engine(test, &s, "cpu");
	KUNIT_EXPECT_EQ(test, s.device.window_ns, 0);

	fixture_end_window(&r->v3d->drm, &s);
	KUNIT_EXPECT_EQ(test, s.engines[V3D_CPU].window_ns, 0);
}

#if V3D_RESET_FIXED
static u64 runtime_at(const struct v3d_stats *stats, u64 at_ns)
{
	u64 runtime, jobs;

	v3d_get_stats(stats, at_ns, &runtime, &jobs);

	return runtime;
}

static void expect_ended(struct kunit *test, const struct v3d_stats *stats)
{
	u64 now_ns = local_clock();

	KUNIT_EXPECT_GT(test, runtime_at(stats, now_ns), 0);
	KUNIT_EXPECT_EQ(test, runtime_at(stats, now_ns + NSEC_PER_SEC), runtime_at(stats, now_ns));
	KUNIT_EXPECT_EQ(test, stats->jobs_completed, 0);
}

static void a_reset_ends_the_time_of_queues_and_clients(struct kunit *test)
{
	struct rig *r = plug(test, 71);
	enum v3d_queue q;

	/* Start a bin job and a render job. The render job then hangs. */
	for (q = V3D_BIN; q <= V3D_RENDER; q++) {
		r->v3d->queue[q].active_job = &r->jobs[q];
		start_stats(r, q);
	}
	fsleep(1000);
	time_out(r, V3D_RENDER);

	for (q = V3D_BIN; q <= V3D_RENDER; q++) {
		expect_ended(test, r->queue_stats[q]);
		expect_ended(test, r->client_stats[q]);
	}
	KUNIT_EXPECT_EQ(test, runtime_at(r->queue_stats[V3D_TFU], local_clock()), 0);
}
#endif

#if V3D_COUNTS_RESETS
static void resets_are_counted(struct kunit *test)
{
	struct rig *r = plug(test, 71);

	time_out(r, V3D_BIN);
	time_out(r, V3D_CSD);
	KUNIT_EXPECT_EQ(test, v3d_telemetry.get_resets(&r->v3d->drm), 2);
}
#endif

static struct kunit_case v3d_cases[] = {
	KUNIT_CASE(each_queue_is_an_engine),
	KUNIT_CASE(a_chip_without_compute_has_the_same_engines),
	KUNIT_CASE(cleaning_the_caches_is_load),
	KUNIT_CASE(a_cpu_job_is_no_load),
#if V3D_RESET_FIXED
	KUNIT_CASE(a_reset_ends_the_time_of_queues_and_clients),
#endif
#if V3D_COUNTS_RESETS
	KUNIT_CASE(resets_are_counted),
#endif
	{}
};

static struct kunit_suite v3d_suite = { .name = "v3d", .test_cases = v3d_cases };

kunit_test_suite(v3d_suite);
