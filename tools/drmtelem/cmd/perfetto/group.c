// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/text.h"
#include "cmd/perfetto/group.h"
#include "cmd/perfetto/packet.h"

/* For each group. Without a limit, every line of a recording could add tracks. */
#define TRACKS_LIMIT 1024

/* A heading comes after the tracks that are beside it. */
#define HEADING_RANK (KINDS * TRACKS_LIMIT)

/* Users' queries depend on these names, so they never change. */
static const struct {
	const char *name, *unit;
	bool shares_axis;		/* with the group's other tracks of that unit */
} kinds[KINDS] = {
	[KIND_LOAD] = { "load (%)", "%", true },
	[KIND_ENGINE_LOAD] = { "engine load (%)", "%", true },
	[KIND_FREQUENCY] = { "frequency (Hz)", "Hz", true },
	[KIND_FREQUENCY_LIMIT] = { "frequency limit (Hz)", "Hz", true },
	[KIND_SUSPENDED] = { "suspended" },
	[KIND_USED] = { "used (bytes)", "bytes" },
	[KIND_TEMPERATURE] = { "temperature (C)", "°C" },
	[KIND_POWER] = { "power (W)", "W" },
};

/* FNV-1a. A track gets the same uuid in all our traces, and one that a system trace lacks. */
static uint64_t hash(const char *text)
{
	uint64_t value = 0xcbf29ce484222325;

	for (; *text; text++)
		value = (value ^ (unsigned char)*text) * 0x100000001b3;
	return value;
}

/* Add @track under the name in @name, which is then freed. Returns its uuid. */
static uint64_t describe(struct buf *out, struct track_descriptor *track, struct buf *name,
			 unsigned int run, const char *key)
{
	struct buf text = {};

	if (run)
		buf_printf(name, ", run %u", run + 1);
	text_terminal(&text, buf_str(name));
	buf_puts(name, key);
	track->uuid = hash(buf_str(name));
	track->name = buf_str(&text);
	packet_track(out, track);
	buf_free(&text);
	buf_free(name);
	return track->uuid;
}

uint64_t group_heading(struct buf *out, uint64_t parent, const char *name, const char *details)
{
	struct track_descriptor track = { .parent = parent, .rank = HEADING_RANK };
	struct buf raw = {}, text = {}, key = {};

	if (details) {
		text_terminal(&text, details);
		track.description = buf_str(&text);
	}
	buf_puts(&raw, name);
	buf_u64(&key, parent);
	describe(out, &track, &raw, 0, buf_str(&key));
	buf_free(&text);
	buf_free(&key);
	return track.uuid;
}

uint64_t group_device_heading(struct buf *out, const struct device *dev)
{
	struct buf name = {};
	uint64_t uuid;

	buf_printf(&name, "%s (%s, %s)", dev->name, dev->driver ?: "-", dev->bus_id ?: "-");
	uuid = group_heading(out, 0, buf_str(&name), NULL);
	buf_free(&name);
	return uuid;
}

uint64_t group_event_track(struct buf *out, uint64_t parent, const char *name, unsigned int run)
{
	struct track_descriptor track = { .parent = parent };
	struct buf raw = {};

	buf_puts(&raw, name);
	return describe(out, &track, &raw, run, "drmtelem");
}

void group_open(struct group *group, struct buf *out, uint64_t uuid, const char *prefix,
		const char *key, unsigned int run)
{
	*group = (struct group){
		.out = out,
		.uuid = uuid,
		.prefix = xstrdup(prefix),
		.key = xstrdup(key ?: ""),
		.run = run,
	};
}

void group_close(struct group *group)
{
	free(group->prefix);
	free(group->key);
	free(group->at);
	*group = (struct group){};
}

static struct track *add_track(struct group *group, enum kind kind, const char *part)
{
	struct track_descriptor descriptor = {
		.parent = group->uuid,
		.rank = (int)kind * TRACKS_LIMIT + (int)group->count,
		.counter = true,
		.unit = kinds[kind].unit,
		.shares_axis = kinds[kind].shares_axis,
	};
	struct buf name = {};
	struct track *track;

	if (group->count == TRACKS_LIMIT)
		die("%s needs more than %d tracks, which is the limit", group->prefix,
		    TRACKS_LIMIT);
	group->at = xreallocarray(group->at, group->count + 1, sizeof(*track));
	track = &group->at[group->count++];
	*track = (struct track){ .kind = kind, .value = NAN };
	memcpy(track->part, part, strnlen(part, DT_NAME_SIZE - 1));

	buf_printf(&name, "%s %s%s%s", group->prefix, part, *part ? " " : "", kinds[kind].name);
	track->uuid = describe(group->out, &descriptor, &name, group->run, group->key);
	return track;
}

/* Each line has its values in the same order, so the search starts after the last match. */
static struct track *find_track(struct group *group, enum kind kind, const char *part)
{
	for (size_t tries = 0; tries < group->count; tries++) {
		struct track *track = &group->at[group->next];

		group->next = (group->next + 1) % group->count;
		if (track->kind == kind && !strcmp(track->part, part))
			return track;
	}
	return NULL;
}

static void put(struct group *group, struct track *track, uint64_t at_ns, double value)
{
	if (track->at_ns == at_ns && track->value == value)
		return;
	track->at_ns = at_ns;
	track->value = value;
	packet_value(group->out, track->uuid, at_ns, value);
}

void group_put(struct group *group, enum kind kind, const char *part, uint64_t at_ns, double value)
{
	if (!isnan(value))
		put(group, find_track(group, kind, part) ?: add_track(group, kind, part), at_ns,
		    value);
}

void group_put_regions(struct group *group, const struct dt_parts *regions, uint64_t at_ns)
{
	for (size_t i = 0; i < regions->count; i++)
		group_put(group, KIND_USED, regions->at[i].name, at_ns,
			  track_value(regions->at[i].used_bytes));
}

void group_expire(struct group *group, unsigned int mask, uint64_t at_ns)
{
	for (size_t i = 0; i < group->count; i++) {
		struct track *track = &group->at[i];

		if (mask & ONLY(track->kind) && track->at_ns < at_ns && track->value != NOT_KNOWN)
			put(group, track, at_ns, NOT_KNOWN);
	}
}

bool group_has(const struct group *group, enum kind kind)
{
	for (size_t i = 0; i < group->count; i++)
		if (group->at[i].kind == kind)
			return true;
	return false;
}

double track_value(uint64_t number)
{
	return number == UNKNOWN ? NAN : (double)number;
}
