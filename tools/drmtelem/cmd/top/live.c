// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "cmd/top/live.h"
#include "procs/describe.h"
#include "sensors/gpu.h"
#include "sensors/model.h"

#define FIRST_UPDATE_NS		(250 * NS_PER_MS)	/* so that a load shows soon */
#define CLIENTS_NS		(900 * NS_PER_MS)	/* a scan of /proc is expensive */
#define SCAN_PERCENT		10			/* of one CPU, at most */
#define SCAN_SLICE_NS		(20 * NS_PER_MS)	/* then the keys and graphs get a turn */

/* A device's @priv. */
struct watched {
	struct gpu *gpu;
	struct drmtelem_sample answer;		/* as the kernel last gave it */
	struct drmtelem_sample span;		/* the same, since the answer before it */
	uint64_t seen_ns;			/* when it was last present */
	uint64_t point_ns;			/* when its graphs got their last point */
};

static void forget(void *priv)
{
	struct watched *watched = priv;

	gpu_free(watched->gpu);
	dt_sample_release(&watched->answer);
	dt_sample_release(&watched->span);
	free(watched);
}

/* The load comes from the totals, so that a burst between two updates is not missed. */
static void take(struct watched *watched, const struct source *src, const struct device *dev)
{
	const struct drmtelem_sample *answer = &dev->answer;
	struct drmtelem_sample *span = &watched->span;
	bool had_answer = watched->gpu->current;

	if (had_answer && answer->timestamp_ns <= watched->answer.timestamp_ns) {
		span->regions.count = 0;
		parts_append(&span->regions, &answer->regions);
		return;
	}
	sample_copy(span, answer);
	if (had_answer) {
		dt_sample_span(span, &watched->answer);
		sample_set_slept(span, span->window_suspended_ns);
	} else if (source_is_stale(src, dev, answer) ||
		   dt_sample_is_short(answer, device_period(dev))) {
		/* An empty span has no load. */
		dt_sample_span(span, answer);
	}
	sample_copy(&watched->answer, answer);
}

static int update_device(struct live *live, struct device *dev)
{
	struct watched *watched = dev->priv;
	uint64_t now = now_ns();
	struct gpu *gpu;
	int here;

	live->changed = true;
	if (!dev->present && (!watched || now - watched->seen_ns > LINGER_NS)) {
		if (watched)
			forget(watched);
		dev->priv = NULL;
		return 0;
	}
	watched = device_priv(dev, sizeof(*watched));
	watched->gpu = watched->gpu ?: gpu_new(dev);
	gpu = watched->gpu;
	here = source_query(live->src, dev);
	if (here < 0)
		return -1;
	if (here) {
		if (!gpu->current)
			sensors_model(dev);
		take(watched, live->src, dev);
		sensors_read(dev, &dev->answer);
		watched->seen_ns = now;
	}
	gpu_add(gpu, here ? &watched->span : NULL,
		watched->point_ns ? now - watched->point_ns : 0);
	watched->point_ns = now;
	gpu->present = here;
	gpu->temperature_celsius = here ? dev->temperature_celsius : NAN;
	gpu->power_watts = here ? dev->power_watts : NAN;
	return 0;
}

static int update(struct live *live)
{
	uint64_t now = now_ns();
	struct device *dev;
	bool any = false;

	for (size_t i = 0; (dev = source_device(live->src, i)); i++) {
		if (update_device(live, dev))
			return -1;
		any |= dev->present;
	}
	live->changed = true;
	if (any && live->wants_clients && !live->scanning &&
	    now >= max_u64(live->next_scan, clients_due(&live->clients))) {
		live->next_scan = live->clients.scanned_ns ? now + CLIENTS_NS : now;
		live->scanning = true;
	}
	if (live->next_update)
		live->next_update = max_u64(live->next_update + live->interval_ns, now);
	else
		live->next_update = now_ns() + min_u64(live->interval_ns, FIRST_UPDATE_NS);
	return 0;
}

static void scan_clients(struct live *live)
{
	int ret = clients_scan(&live->clients, live->src, now_ns() + SCAN_SLICE_NS);
	const struct device *dev;

	live->scanning = ret > 0;
	if (live->scanning)
		return;
	live->changed = true;
	live->notes.len = 0;
	if (ret) {
		buf_printf(&live->notes, "%s\n", failure());
		return;
	}
	clients_explain_slow(&live->clients, max_u64(live->interval_ns, NS_PER_S), &live->notes);
	clients_explain(&live->clients, &live->notes);
	for (size_t i = 0; (dev = source_device(live->src, i)); i++)
		clients_explain_device(&live->clients, dev, &live->notes);
}

int live_work(struct live *live, uint64_t interval_ns, bool wants_clients, uint64_t *again)
{
	enum source_status status;
	struct event event;

	if (live->next_update && interval_ns != live->interval_ns)
		live->next_update = min_u64(live->next_update, now_ns() + interval_ns);
	live->interval_ns = interval_ns;
	if (wants_clients != live->wants_clients) {
		clients_forget(&live->clients);
		live->clients.scanner.budget.percent = SCAN_PERCENT;
		live->wants_clients = wants_clients;
		live->scanning = wants_clients;
		live->changed = true;
	}

	while ((status = source_next(live->src, 0, &event)) == SOURCE_EVENT)
		if (update_device(live, event.device))
			return -1;
	if (status == SOURCE_ERROR || (now_ns() >= live->next_update && update(live)))
		return -1;
	if (live->scanning)
		scan_clients(live);
	*again = live->scanning ? 0 : live->next_update;
	return 0;
}

void live_scene(struct live *live, struct scene *scene)
{
	const struct clients *clients = &live->clients;
	const struct device *dev;

	scene_clear(scene);
	scene->time_ns = wallclock_now();
	for (size_t i = 0; (dev = source_device(live->src, i)); i++)
		if (dev->priv)
			scene_add_gpu(scene, gpu_copy(((struct watched *)dev->priv)->gpu));
	for (size_t i = 0; i < clients->count; i++)
		if (clients->at[i].dev->present)
			client_copy(scene_add_client(scene), &clients->at[i]);
	if (clients->scanned_ns)
		scene->no_clients = clients->gaps ? "no visible process has a device open" :
						    "no process has a device open";
	buf_puts(&scene->notes, buf_str(&live->notes));
	live->changed = false;
}

void live_close(struct live *live)
{
	clients_free(&live->clients);
	buf_free(&live->notes);
	source_close(live->src, forget);
}
