// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>

#include "cmd/perfetto/group.h"
#include "cmd/perfetto/packet.h"
#include "cmd/perfetto/tracks.h"

/*
 * Perfetto's number for card0. A system trace numbers its own GPUs from 0, in an order that we
 * do not know. When two merged traces have a track for the same GPU, Perfetto hides one of them.
 */
#define FIRST_GPU_ID 100

/* What a sample says about its end, rather than about its window. */
#define STATE_KINDS (ONLY(KIND_FREQUENCY_LIMIT) | ONLY(KIND_USED) | ONLY(KIND_TEMPERATURE) | \
		     ONLY(KIND_POWER))

struct tracks {
	const struct device *dev;
	struct group group;
	uint32_t gpu_id;	/* of Perfetto's own frequency track, or 0 without one */
	uint32_t khz;		/* the last value on that track */
	bool open;		/* the next sample continues from @last */
	struct drmtelem_sample last, part;
};

static void put(struct tracks *tracks, enum kind kind, uint64_t at_ns, double value)
{
	group_put(&tracks->group, kind, "", at_ns, value);
}

/* Put @value on every load track that the device has so far. */
static void put_all_loads(struct tracks *tracks, uint64_t at_ns, double value)
{
	for (size_t i = 0; i < tracks->group.count; i++) {
		const struct track *track = &tracks->group.at[i];

		if (track->kind == KIND_LOAD || track->kind == KIND_ENGINE_LOAD)
			group_put(&tracks->group, track->kind, track->part, at_ns, value);
	}
}

/* Sampled windows lack some engines, and the window after them has no load for those. */
static void put_missing_engines(struct tracks *tracks, const struct drmtelem_sample *sample,
				uint64_t at_ns, double value)
{
	for (size_t i = 0; i < tracks->group.count; i++) {
		const struct track *track = &tracks->group.at[i];
		const struct dt_part *engine = dt_parts_find(&sample->engines, track->part);

		if (track->kind == KIND_ENGINE_LOAD && (!engine || isnan(engine->load_percent)))
			group_put(&tracks->group, track->kind, track->part, at_ns, value);
	}
}

static bool had_clock(const struct tracks *tracks)
{
	return group_has(&tracks->group, KIND_FREQUENCY);
}

/*
 * Perfetto's own track has no value for "unknown". So only a device that counts cycles gets
 * one: the kernel hears of each change of its clock. A second boot would need a second track.
 */
static bool suits_gpu_track(const struct tracks *tracks, const struct drmtelem_sample *sample)
{
	return sample->busy_cycles != UNKNOWN && !tracks->group.run &&
	       tracks->dev->primary_minor < INT32_MAX - FIRST_GPU_ID;
}

static void put_frequency(struct tracks *tracks, const struct drmtelem_sample *sample,
			  uint64_t at_ns, uint64_t hz)
{
	uint32_t khz = (uint32_t)min_u64(hz / 1000, UINT32_MAX);

	if (hz == UNKNOWN)
		return;
	put(tracks, KIND_FREQUENCY, at_ns, (double)hz);
	if (!tracks->gpu_id && suits_gpu_track(tracks, sample))
		tracks->gpu_id = FIRST_GPU_ID + (uint32_t)tracks->dev->primary_minor;
	else if (!tracks->gpu_id || khz == tracks->khz)
		return;
	tracks->khz = khz;
	packet_gpu_frequency(tracks->group.out, tracks->gpu_id, at_ns, khz);
}

/* Put @sample's loads and frequency at @at_ns, or with @stopped a 0 in place of each. */
static void put_activity(struct tracks *tracks, const struct drmtelem_sample *sample,
			 uint64_t at_ns, bool stopped)
{
	bool has_clock = sample->freq_hz != UNKNOWN || tracks->dev->freq_max_hz != UNKNOWN ||
			 had_clock(tracks);
	bool asleep = tracks->last.suspended && dt_sample_is_still(sample);

	if (dt_sample_misses_load(sample))
		put_all_loads(tracks, at_ns, stopped ? 0 : NOT_KNOWN);
	else if (sample->reports_load)
		put(tracks, KIND_LOAD, at_ns, stopped ? 0 : sample->load_percent);
	for (size_t i = 0; i < sample->engines.count; i++)
		group_put(&tracks->group, KIND_ENGINE_LOAD, sample->engines.at[i].name, at_ns,
			  stopped ? 0 : sample->engines.at[i].load_percent);
	if (sample->load_percent >= 0)
		put_missing_engines(tracks, sample, at_ns, stopped || asleep ? 0 : NOT_KNOWN);
	if (has_clock)
		put_frequency(tracks, sample, at_ns, stopped ? 0 : sample->freq_hz);
}

static void put_state(struct tracks *tracks, const struct drmtelem_sample *sample)
{
	uint64_t at_ns = sample->timestamp_ns;

	put(tracks, KIND_FREQUENCY_LIMIT, at_ns, track_value(sample->freq_limit_hz));
	put(tracks, KIND_SUSPENDED, at_ns, (double)sample->suspended);
	group_put_regions(&tracks->group, &sample->regions, at_ns);
	put(tracks, KIND_TEMPERATURE, at_ns, tracks->dev->temperature_celsius);
	put(tracks, KIND_POWER, at_ns, tracks->dev->power_watts);
	group_expire(&tracks->group, STATE_KINDS, at_ns);
}

/* If we know how long the device slept but not when, the track shows the share of the time. */
static void put_share_asleep(struct tracks *tracks, uint64_t start_ns, uint64_t end_ns,
			     uint64_t asleep_ns)
{
	if (asleep_ns != UNKNOWN && end_ns > start_ns)
		put(tracks, KIND_SUSPENDED, start_ns,
		    (double)asleep_ns / (double)(end_ns - start_ns));
}

/* Windows were lost before @sample, but the totals give their mean load and their sleep. */
static void bridge(struct tracks *tracks, const struct drmtelem_sample *sample, uint64_t asleep_ns)
{
	struct drmtelem_sample *gap = &tracks->part;

	sample_copy(gap, sample);
	gap->window_suspended_ns = asleep_ns;
	dt_sample_rewind(gap);
	dt_sample_span(gap, &tracks->last);
	gap->freq_hz = UNKNOWN;
	put_activity(tracks, gap, tracks->last.timestamp_ns, false);
	/* Only a device that slept throughout is known to have kept its clock, of 0. */
	if (had_clock(tracks) && !(tracks->last.suspended && dt_sample_is_still(gap)))
		put(tracks, KIND_FREQUENCY, tracks->last.timestamp_ns, NOT_KNOWN);
	put_share_asleep(tracks, tracks->last.timestamp_ns, gap->timestamp_ns,
			 gap->window_suspended_ns);
}

/* @sample starts with a sleep, so all of its work was done from @resume_ns on. */
static void put_after_resume(struct tracks *tracks, const struct drmtelem_sample *sample,
			     uint64_t resume_ns)
{
	struct drmtelem_sample *awake = &tracks->part;

	sample_copy(awake, sample);
	awake->window_ns = sample->timestamp_ns - resume_ns;
	dt_sample_derive(awake);
	put(tracks, KIND_SUSPENDED, resume_ns, 0);
	put_activity(tracks, awake, resume_ns, false);
}

static void start_run(struct tracks *tracks, struct buf *out, unsigned int run)
{
	const struct device *dev = tracks->dev;

	group_close(&tracks->group);
	group_open(&tracks->group, out, group_device_heading(out, dev), dev->name, dev->bus_id,
		   run);
	tracks->open = false;
	tracks->gpu_id = 0;
	tracks->last.timestamp_ns = 0;
}

void tracks_add(struct buf *out, struct device *dev, const struct drmtelem_sample *sample)
{
	uint64_t end_ns = sample->timestamp_ns;
	uint64_t start_ns = end_ns - min_u64(sample->window_ns, end_ns);
	uint64_t asleep_ns = sample->window_suspended_ns;
	struct tracks *tracks = device_priv(dev, sizeof(*tracks));

	tracks->dev = dev;
	if (!tracks->group.uuid)
		start_run(tracks, out, 0);
	/* Joined recordings of two boots get separate tracks, or their values would interleave. */
	if (end_ns < tracks->last.timestamp_ns)
		start_run(tracks, out, tracks->group.run + 1);
	if (tracks->open)
		asleep_ns = sample_time_asleep(sample, &tracks->last);
	if (tracks->open && start_ns > tracks->last.timestamp_ns)
		bridge(tracks, sample, asleep_ns);
	start_ns = max_u64(start_ns, tracks->last.timestamp_ns);

	/*
	 * A value holds from its timestamp on, so it goes at the start of its window. But if a
	 * device's first window is a sleep, it may have begun hours ago: leave that part out.
	 */
	if (tracks->open && sample_merged_sleep(sample, &tracks->last)) {
		put_after_resume(tracks, sample, start_ns + asleep_ns);
	} else if (tracks->open || !sample->suspended || sample->load_percent > 0 ||
		   asleep_ns != UNKNOWN) {
		put_activity(tracks, sample, start_ns, false);
		/* The kernel does not ask firmware for the clock of an awake but idle device. */
		if (sample->freq_hz == UNKNOWN && !asleep_ns && sample->window_ns &&
		    had_clock(tracks))
			put(tracks, KIND_FREQUENCY, start_ns, NOT_KNOWN);
		put_share_asleep(tracks, start_ns, end_ns, asleep_ns);
	}
	if (sample->suspended)
		put_activity(tracks, sample, end_ns, true);
	put_state(tracks, sample);

	sample_copy(&tracks->last, sample);
	tracks->open = true;
}

void tracks_removed(struct device *dev)
{
	struct tracks *tracks = dev->priv;

	if (!tracks || !tracks->open)
		return;
	tracks->open = false;
	put_activity(tracks, &tracks->last, tracks->last.timestamp_ns, true);
	group_expire(&tracks->group, STATE_KINDS, tracks->last.timestamp_ns + 1);
}

void tracks_free(void *priv)
{
	struct tracks *tracks = priv;

	dt_sample_release(&tracks->last);
	dt_sample_release(&tracks->part);
	group_close(&tracks->group);
	free(tracks);
}
