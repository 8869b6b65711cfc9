// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>

#include "packet.h"
#include "text.h"
#include "tracks.h"

/* Of one device. A recording could bring new names with each line. */
#define TRACKS_LIMIT 1024

struct track {
	const char *what;
	char part[NAME_SIZE];
	uint64_t uuid, at_ns;
	double value;
};

struct tracks {
	const struct device *dev;
	struct buf *out;
	struct track *at;
	size_t count;
	unsigned int run;	/* counts the times that the clock started again */
	bool open;		/* @last is the window before the next */
	struct sample last, gap;
};

/* FNV-1a: a track then has the same uuid in each of our traces, and none of a system trace's. */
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
	memcpy(track->part, part, strnlen(part, NAME_SIZE - 1));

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

/* With @stopped, 0 for each figure that the device has. */
static void put_activity(struct tracks *tracks, const struct sample *sample, uint64_t at_ns,
			 bool stopped)
{
	bool has_clock = sample->freq_hz != UNKNOWN || tracks->dev->freq_max_hz != UNKNOWN;

	if (sample_reports_load(sample))
		put(tracks, "", "load (%)", at_ns, stopped ? 0 : sample->load_percent);
	for (size_t i = 0; i < sample->n_engines; i++)
		put(tracks, sample->engines[i].name, "engine load (%)", at_ns,
		    stopped ? 0 : sample->engines[i].load_percent);
	if (has_clock)
		put(tracks, "", "frequency (Hz)", at_ns, stopped ? 0 : number(sample->freq_hz));
}

static void put_state(struct tracks *tracks, const struct sample *sample)
{
	uint64_t at_ns = sample->timestamp_ns;

	put(tracks, "", "frequency limit (Hz)", at_ns, number(sample->freq_limit_hz));
	put(tracks, "", "suspended", at_ns, sample->suspended);
	for (size_t i = 0; i < sample->n_regions; i++)
		put(tracks, sample->regions[i].name, "used (bytes)", at_ns,
		    number(sample->regions[i].used_bytes));
}

/* Windows were lost before @sample, but the totals give their mean load. */
static void bridge(struct tracks *tracks, const struct sample *sample)
{
	sample_copy(&tracks->gap, sample);
	sample_rewind(&tracks->gap);
	sample_span(&tracks->gap, &tracks->last);
	tracks->gap.freq_hz = UNKNOWN;
	put_activity(tracks, &tracks->gap, tracks->last.timestamp_ns, false);
}

void tracks_add(struct buf *out, struct device *dev, const struct sample *sample)
{
	uint64_t end_ns = sample->timestamp_ns;
	uint64_t start_ns = end_ns - min_u64(sample->window_ns, end_ns);
	struct tracks *tracks;

	if (!dev->priv)
		dev->priv = xzalloc(sizeof(*tracks));
	tracks = dev->priv;
	tracks->dev = dev;
	tracks->out = out;

	/* Recordings of two boots, joined, would be shuffled into one track. */
	if (end_ns < tracks->last.timestamp_ns) {
		tracks->open = false;
		tracks->run++;
		tracks->count = 0;
		tracks->last.timestamp_ns = 0;
	}
	if (tracks->open && start_ns > tracks->last.timestamp_ns)
		bridge(tracks, sample);

	/* A counter holds from its timestamp on. A sleep of hours is not to stretch the trace. */
	if (tracks->open || !sample->suspended || sample->load_percent > 0)
		put_activity(tracks, sample, max_u64(start_ns, tracks->last.timestamp_ns), false);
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

void tracks_free(struct device *dev)
{
	struct tracks *tracks = dev->priv;

	if (!tracks)
		return;
	sample_free(&tracks->last);
	sample_free(&tracks->gap);
	free(tracks->at);
	free(tracks);
}
