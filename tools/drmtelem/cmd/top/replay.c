// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/stop.h"
#include "cmd/top/history.h"
#include "cmd/top/replay.h"
#include "model/timeline.h"

#define FIRST_SLICE_NS	(200 * NS_PER_MS)	/* so that a short file is whole at once */
#define SLICE_NS	(20 * NS_PER_MS)
#define INTERVAL_MOST	(86400 * NS_PER_S)	/* a graph's span must not overflow */

static int64_t limited(uint64_t interval_ns)
{
	return (int64_t)min_u64(interval_ns, INTERVAL_MOST);
}

int64_t replay_length(const struct replay *replay)
{
	return replay->range.last_ns;
}

int64_t replay_position(const struct replay *replay)
{
	return (int64_t)min_u64(replay->wanted_ns, replay_length(replay));
}

void replay_seek(struct replay *replay, int64_t ns)
{
	replay->wanted_ns = ns > 0 ? ns : 0;
	replay->seeking_from = false;
	replay->stepped_ns = now_ns();
	replay->changed = true;
}

void replay_step(struct replay *replay, int intervals, uint64_t interval_ns)
{
	replay_seek(replay, replay_position(replay) + intervals * limited(interval_ns));
}

bool replay_seek_mark(struct replay *replay, bool later)
{
	int64_t ns = replay_position(replay);

	if (!contexts_find_mark(replay->contexts, &ns, later))
		return false;
	replay_seek(replay, ns);
	return true;
}

static void keep(struct replay *replay, const struct event *event)
{
	struct device *dev = event->device;

	range_feed(&replay->range, event);
	if (event->context) {
		contexts_add(replay->contexts, event);
	} else if (event->sample || event->type == EVENT_REMOVED) {
		dev->priv = dev->priv ?: history_new(&replay->spool);
		history_add(dev->priv, event);
		replay->any_sample |= !!event->sample;
	}
	replay->changed = true;
}

static int read_until(struct replay *replay, uint64_t deadline)
{
	enum source_status status;
	struct event event;

	warnings_hold(&replay->warnings);
	while ((status = source_next(replay->src, deadline, &event)) == SOURCE_EVENT)
		keep(replay, &event);
	warnings_hold(NULL);
	if (status == SOURCE_ERROR || replay->spool.failed)
		return -1;
	if (replay->seeking_from && !replay->range.from.mark)
		replay_seek(replay, range_from(&replay->range));
	else if (replay->seeking_from)
		replay->wanted_ns = INT64_MAX;
	if (status != SOURCE_END)
		return 0;
	replay->reading = false;
	replay->changed = true;
	return stop_requested() ? 0 : range_check(&replay->range, replay->path);
}

struct replay *replay_open(const char *path, const struct selector *selector,
			   const struct range *range)
{
	struct source *src = source_recording(path, selector);
	struct replay *replay;

	if (!src)
		return NULL;
	replay = xzalloc(sizeof(*replay));
	*replay = (struct replay){
		.speed = 1,
		.reading = true,
		.path = path,
		.src = src,
		.range = *range,
		.spool.fd = -1,
		.contexts = contexts_new(&replay->spool),
		.seeking_from = true,
	};
	while (replay->reading && !replay->any_sample) {
		if (read_until(replay, now_ns() + FIRST_SLICE_NS)) {
			replay_close(replay);
			return NULL;
		}
	}
	replay->stepped_ns = now_ns();
	return replay;
}

void replay_close(struct replay *replay)
{
	char *rest = (char *)buf_str(&replay->warnings), *line;

	while ((line = strsep(&rest, "\n")) && *line)
		warning("%s", line);
	buf_free(&replay->warnings);
	contexts_free(replay->contexts);
	source_close(replay->src, history_free);
	spool_close(&replay->spool);
	free(replay);
}

/* The position moves by whole intervals, so that the graphs shift and do not flicker. */
int replay_work(struct replay *replay, uint64_t interval_ns, bool paused, uint64_t *again)
{
	uint64_t step_ns = (uint64_t)((double)limited(interval_ns) / replay->speed), now, steps;

	if (replay->reading && read_until(replay, now_ns() + SLICE_NS))
		return -1;
	now = now_ns();
	*again = NEVER;
	if (paused || replay->wanted_ns >= replay_length(replay)) {
		replay->stepped_ns = 0;
	} else {
		replay->stepped_ns = replay->stepped_ns ?: now;
		steps = (now - replay->stepped_ns) / step_ns;
		replay->stepped_ns += steps * step_ns;
		replay->wanted_ns += (int64_t)min_u64(steps * limited(interval_ns), TIMELINE_MAX);
		replay->changed |= !!steps;
		*again = replay->stepped_ns + step_ns;
	}
	if (replay->reading)
		*again = 0;
	return 0;
}

int replay_scene(struct replay *replay, struct scene *scene, uint64_t interval_ns, int points)
{
	int64_t at_ns = replay_position(replay);
	struct device *dev;

	scene_clear(scene);
	for (size_t i = 0; (dev = source_device(replay->src, i)); i++) {
		struct gpu *gpu = dev->priv ? history_gpu(dev->priv, dev, at_ns,
							  limited(interval_ns), points,
							  &scene->time_ns) : NULL;

		if (gpu)
			scene_add_gpu(scene, gpu);
	}
	contexts_show(replay->contexts, scene, at_ns, limited(interval_ns));
	buf_puts(&scene->notes, buf_str(&replay->warnings));
	replay->changed = false;
	return replay->spool.failed ? -1 : 0;
}
