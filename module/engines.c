// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Works out which engine a scheduler's jobs count for, from the driver's rules in table.c. */

#include <linux/cleanup.h>
#include <linux/string.h>

#include <drm/gpu_scheduler.h>

#include "compat/fence.h"
#include "gpu.h"

static_assert(MAX_RULES < MAX_JOB_LISTS);

static int find_rule(const struct driver_row *row, const char *name)
{
	int i;

	for (i = 0; name && i < MAX_RULES && row->rules[i].prefix; i++)
		if (strstarts(name, row->rules[i].prefix))
			return i;

	return -ENOENT;
}

/*
 * Record which engine @sched feeds, for drivers that give several schedulers
 * the same name. Only the timeline name of the hardware fence tells those
 * apart, and that fence does not exist yet when a job starts. So this runs when
 * a scheduler's first job ends, and only later jobs count for the engine.
 */
void engines_learn(struct gpu *gpu, const void *sched, struct dma_fence *hardware)
{
	int rule = find_rule(gpu->row, fence_timeline(hardware));
	unsigned int i;

	lockdep_assert_held(&gpu->lock);

	for (i = 0; rule >= 0 && i < MAX_SHARED_SCHEDS; i++) {
		if (!gpu->shared[i].sched || gpu->shared[i].sched == sched) {
			gpu->shared[i].sched = sched;
			gpu->shared[i].list = &gpu->lists[rule];
			return;
		}
	}
}

static struct job_list *learnt_list(struct gpu *gpu, const void *sched)
{
	unsigned int i;

	guard(spinlock_irqsave)(&gpu->lock);
	for (i = 0; i < MAX_SHARED_SCHEDS; i++)
		if (gpu->shared[i].sched == sched)
			return gpu->shared[i].list;

	return NULL;
}

/* For a driver without rules: find or create the engine @name, and return its list or NULL. */
static struct job_list *named_list(struct gpu *gpu, const char *name)
{
	struct drm_telemetry_engine *engine;
	struct job_list *list;

	engine = drm_telemetry_tracker_engine(&gpu->tel->tracker, name, 1,
					      GFP_NOWAIT | __GFP_NOWARN);
	if (IS_ERR(engine))
		return NULL;

	guard(spinlock_irqsave)(&gpu->lock);
	for (list = gpu->lists; list != device_list(gpu); list++) {
		if (!list->engine)
			list->engine = engine;
		if (list->engine == engine)
			return list;
	}

	return NULL;
}

/*
 * Find the list for the jobs of @sched by its name. Returns NULL if it has no engine, and
 * then sets *@unnamed_sched if engines_learn() may find one.
 */
static struct job_list *find_list(struct gpu *gpu, const struct drm_gpu_scheduler *sched,
				  const void **unnamed_sched)
{
	const struct driver_row *row = gpu->row;
	int rule = find_rule(row, sched->name);
	const char *name = sched->name ?: "";
	struct job_list *list = NULL;

	if (rule >= 0) {
		list = &gpu->lists[rule];
	} else if (row->shared_sched_name && !strcmp(name, row->shared_sched_name)) {
		list = learnt_list(gpu, sched);
		*unnamed_sched = list ? NULL : sched;
	} else if (row->main_sched_name && strcmp(name, row->main_sched_name)) {
		list = named_list(gpu, name);
	}

	return list;
}

/*
 * Return the list for the job of @sched that ends with @fence. The list has no engine if the
 * job is not GPU work. Sets *@unnamed_sched if engines_learn() is to be called at its end.
 *
 * Comparing names would be a large part of a job's cost, so the result is cached. The key is
 * the context of the job's fence, because a scheduler's address can be reused and a context
 * cannot. Each entity has two contexts of its own, and all its schedulers feed one engine.
 */
struct job_list *engines_find_list(struct gpu *gpu, const struct drm_gpu_scheduler *sched,
				   const struct dma_fence *fence, const void **unnamed_sched)
{
	atomic64_t *slot = &gpu->list_cache[fence->context / 2 % ARRAY_SIZE(gpu->list_cache)];
	u64 key = fence->context << BITS_PER_BYTE;
	u64 index = atomic64_read(slot) ^ key;
	struct job_list *list;

	if (index < MAX_JOB_LISTS)
		return &gpu->lists[index];

	list = find_list(gpu, sched, unnamed_sched);
	if (!list)
		return device_list(gpu);

	atomic64_set(slot, key | (list - gpu->lists));

	return list;
}

/*
 * Create the engines that the driver's rules name. Each gets a capacity of 1,
 * even if several rings feed it, because the module cannot find out how many
 * there are.
 */
int engines_start(struct gpu *gpu)
{
	const struct sched_rule *rules = gpu->row->rules;
	struct drm_telemetry_engine *engine;
	unsigned int i;

	device_list(gpu)->engine = &gpu->tel->tracker.unnamed;

	for (i = 0; i < MAX_RULES; i++) {
		if (!rules[i].engine)
			continue;

		engine = drm_telemetry_tracker_engine(&gpu->tel->tracker, rules[i].engine, 1,
						      GFP_KERNEL);
		if (IS_ERR(engine))
			return PTR_ERR(engine);
		engine->on_cpu = rules[i].on_cpu;
		gpu->lists[i].engine = engine;
	}

	return 0;
}
