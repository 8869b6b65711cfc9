// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/text.h"
#include "cmd/perfetto/packet.h"
#include "cmd/perfetto/tracks.h"

/* For each device. Without a limit, every line of a recording could add tracks. */
#define TRACKS_LIMIT 1024

#define LOAD		"load (%)"
#define ENGINE_LOAD	"engine " LOAD
#define FREQUENCY	"frequency (Hz)"
#define SUSPENDED	"suspended"

/* A track cannot have a gap. Without this value, the last known one would seem to continue. */
#define NOT_KNOWN	(-1)

struct track {
	const char *what;
	char part[DT_NAME_SIZE];
	uint64_t uuid, at_ns;
	double value;
};

struct tracks {
	const struct device *dev;
	struct buf *out;
	struct track *at;
	size_t count;
	unsigned int run;	/* how often the timestamps have gone backwards */
	bool open;		/* the next sample continues from @last */
	struct drmtelem_sample last, part;
};

/* FNV-1a. A track gets the same uuid in all our traces, and one that a system trace lacks. */
static uint64_t hash(const char *text)
{
	uint64_t value = 0xcbf29ce484222325;

	for (; *text; text++)
		value = (value ^ (unsigned char)*text) * 0x100000001b3;
	return value;
}

static struct track *track_of(struct tracks *tracks, const char *part, const char *what)
{
	struct buf raw = {}, name = {};
	struct track *track;

	for (size_t i = 0; i < tracks->count; i++)
		if (!strcmp(tracks->at[i].what, what) && !strcmp(tracks->at[i].part, part))
			return &tracks->at[i];
	if (tracks->count == TRACKS_LIMIT)
		die("%s needs more than %d tracks, which is the limit", tracks->dev->name,
		    TRACKS_LIMIT);
	tracks->at = xreallocarray(tracks->at, tracks->count + 1, sizeof(*track));
	track = &tracks->at[tracks->count++];
	*track = (struct track){ .what = what, .value = NAN };
	memcpy(track->part, part, strnlen(part, DT_NAME_SIZE - 1));

	buf_printf(&raw, "%s %s%s%s", tracks->dev->name, part, *part ? " " : "", what);
	if (tracks->run)
		buf_printf(&raw, ", run %u", tracks->run + 1);
	text_terminal(&name, buf_str(&raw));
	buf_puts(&raw, tracks->dev->bus_id ?: "");
	track->uuid = hash(buf_str(&raw));
	packet_track(tracks->out, track->uuid, buf_str(&name));
	buf_free(&name);
	buf_free(&raw);
	return track;
}

static void put(struct tracks *tracks, const char *part, const char *what, uint64_t at_ns,
		double value)
{
	struct track *track;

	if (isnan(value))
		return;
	track = track_of(tracks, part, what);
	if (track->at_ns == at_ns && track->value == value)
		return;
	track->at_ns = at_ns;
	track->value = value;
	packet_value(tracks->out, track->uuid, at_ns, value);
}

static double number(uint64_t value)
{
	return value == UNKNOWN ? NAN : (double)value;
}

/* Put @value on every load track that the device has so far. */
static void put_all_loads(struct tracks *tracks, uint64_t at_ns, double value)
{
	for (size_t i = 0; i < tracks->count; i++) {
		const struct track *track = &tracks->at[i];

		if (!strcmp(track->what, LOAD) || !strcmp(track->what, ENGINE_LOAD))
			put(tracks, track->part, track->what, at_ns, value);
	}
}

/* Sampled windows lack some engines, and the window after them has no load for those. */
static void put_missing_engines(struct tracks *tracks, const struct drmtelem_sample *sample,
				uint64_t at_ns, double value)
{
	for (size_t i = 0; i < tracks->count; i++) {
		const struct track *track = &tracks->at[i];
		const struct dt_part *engine = dt_parts_find(&sample->engines, track->part);

		if (!strcmp(track->what, ENGINE_LOAD) && (!engine || isnan(engine->load_percent)))
			put(tracks, track->part, track->what, at_ns, value);
	}
}

static bool had_clock(const struct tracks *tracks)
{
	for (size_t i = 0; i < tracks->count; i++)
		if (!strcmp(tracks->at[i].what, FREQUENCY))
			return true;
	return false;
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
		put(tracks, "", LOAD, at_ns, stopped ? 0 : sample->load_percent);
	for (size_t i = 0; i < sample->engines.count; i++)
		put(tracks, sample->engines.at[i].name, ENGINE_LOAD, at_ns,
		    stopped ? 0 : sample->engines.at[i].load_percent);
	if (sample->load_percent >= 0)
		put_missing_engines(tracks, sample, at_ns, stopped || asleep ? 0 : NOT_KNOWN);
	if (has_clock)
		put(tracks, "", FREQUENCY, at_ns, stopped ? 0 : number(sample->freq_hz));
}

static void put_state(struct tracks *tracks, const struct drmtelem_sample *sample)
{
	uint64_t at_ns = sample->timestamp_ns;

	put(tracks, "", "frequency limit (Hz)", at_ns, number(sample->freq_limit_hz));
	put(tracks, "", SUSPENDED, at_ns, sample->suspended);
	for (size_t i = 0; i < sample->regions.count; i++)
		put(tracks, sample->regions.at[i].name, "used (bytes)", at_ns,
		    number(sample->regions.at[i].used_bytes));
}

/* If we know how long the device slept but not when, the track shows the share of the time. */
static void put_share_asleep(struct tracks *tracks, uint64_t start_ns, uint64_t end_ns,
			     uint64_t asleep_ns)
{
	if (asleep_ns != UNKNOWN && end_ns > start_ns)
		put(tracks, "", SUSPENDED, start_ns,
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
	put_share_asleep(tracks, tracks->last.timestamp_ns, gap->timestamp_ns,
			 gap->window_suspended_ns);
}

/* Whether the kernel merged a sleep and the window after the resume into @sample. */
static bool starts_with_sleep(const struct tracks *tracks, const struct drmtelem_sample *sample,
			      uint64_t start_ns, uint64_t asleep_ns)
{
	return tracks->last.suspended && start_ns == tracks->last.timestamp_ns && asleep_ns &&
	       asleep_ns < sample->timestamp_ns - start_ns &&
	       sample->window_suspended_ns == UNKNOWN;
}

/* All of such a window's work was done from @resume_ns on. */
static void put_after_resume(struct tracks *tracks, const struct drmtelem_sample *sample,
			     uint64_t resume_ns)
{
	struct drmtelem_sample *awake = &tracks->part;

	sample_copy(awake, sample);
	awake->window_ns = sample->timestamp_ns - resume_ns;
	dt_sample_derive(awake);
	put(tracks, "", SUSPENDED, resume_ns, 0);
	put_activity(tracks, awake, resume_ns, false);
}

void tracks_add(struct buf *out, struct device *dev, const struct drmtelem_sample *sample)
{
	uint64_t end_ns = sample->timestamp_ns;
	uint64_t start_ns = end_ns - min_u64(sample->window_ns, end_ns);
	uint64_t asleep_ns = sample->window_suspended_ns;
	struct tracks *tracks = device_priv(dev, sizeof(*tracks));

	tracks->dev = dev;
	tracks->out = out;

	/* Joined recordings of two boots get separate tracks, or their values would interleave. */
	if (end_ns < tracks->last.timestamp_ns) {
		tracks->open = false;
		tracks->run++;
		tracks->count = 0;
		tracks->last.timestamp_ns = 0;
	}
	if (tracks->open)
		asleep_ns = sample_time_asleep(sample, &tracks->last);
	if (tracks->open && start_ns > tracks->last.timestamp_ns)
		bridge(tracks, sample, asleep_ns);
	start_ns = max_u64(start_ns, tracks->last.timestamp_ns);

	/*
	 * A value holds from its timestamp on, so it goes at the start of its window. But if a
	 * device's first window is a sleep, it may have begun hours ago: leave that part out.
	 */
	if (tracks->open && starts_with_sleep(tracks, sample, start_ns, asleep_ns)) {
		put_after_resume(tracks, sample, start_ns + asleep_ns);
	} else if (tracks->open || !sample->suspended || sample->load_percent > 0 ||
		   asleep_ns != UNKNOWN) {
		put_activity(tracks, sample, start_ns, false);
		/* The kernel does not ask firmware for the clock of an awake but idle device. */
		if (sample->freq_hz == UNKNOWN && !asleep_ns && sample->window_ns &&
		    had_clock(tracks))
			put(tracks, "", FREQUENCY, start_ns, NOT_KNOWN);
		put_share_asleep(tracks, start_ns, end_ns, asleep_ns);
	}
	if (sample->suspended)
		put_activity(tracks, sample, end_ns, true);
	put_state(tracks, sample);

	sample_copy(&tracks->last, sample);
	tracks->open = true;
}

void tracks_removed(struct buf *out, struct device *dev)
{
	struct tracks *tracks = dev->priv;

	if (!tracks || !tracks->open)
		return;
	tracks->out = out;
	tracks->open = false;
	put_activity(tracks, &tracks->last, tracks->last.timestamp_ns, true);
}

void tracks_free(void *priv)
{
	struct tracks *tracks = priv;

	dt_sample_release(&tracks->last);
	dt_sample_release(&tracks->part);
	free(tracks->at);
	free(tracks);
}
