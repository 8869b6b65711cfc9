// SPDX-License-Identifier: MIT
/* The source that reads a recording, and skips any other text in it. */
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/lines.h"
#include "base/stop.h"
#include "base/units.h"
#include "model/record.h"
#include "model/source.h"
#include "model/timeline.h"

#define DEPTH_LIMIT	32
#define DEVICE_LIMIT	1024
#define STRAY_MIB	4
#define QUOTE_LIMIT	60
#define BLANKS		" \t\r"
#define BOM		"\xef\xbb\xbf"
#define EXPECTED	"a recording is the output of 'drmtelem record', or of " \
			"'drmtelem watch --json' without --fields: " \
			"uncompressed UTF-8, with lines like {\"type\":\"sample\",...}"

/* A device's @link. */
struct recorded {
	bool selected;
	struct sequence samples;
	struct drmtelem_sample last;	/* only its timestamp and total time asleep */
};

struct recording {
	struct source source;
	struct lines lines;
	const char *rest;		/* the part of the line that is still to be parsed */
	struct json_tokener *tokener;
	struct json_object *object;	/* the last, which holds the event's strings */
	struct record record;
	struct timeline timeline;
	void *devices;			/* a tree, for tsearch() */
	bool any_sample, any_match;	/* of any device; of one that -d selects */
	bool warned;
	size_t stray_bytes;		/* read since the last valid object */
	unsigned long long skipped_lines, last_skipped_line;
	/* For messages: the first text, the first text that was skipped, and why it was. */
	char start[QUOTE_LIMIT + 1], skipped[QUOTE_LIMIT + 1], reason[256];
};

static bool starts_with(const char *text, const char *start)
{
	return !strncmp(text, start, strlen(start));
}

/* Move past @len bytes that are of no use, and note them for the warning. Returns 0. */
static int skip(struct recording *rec, size_t len, const char *reason)
{
	if (!rec->skipped_lines) {
		memcpy(rec->skipped, rec->rest, len < QUOTE_LIMIT ? len : QUOTE_LIMIT);
		snprintf(rec->reason, sizeof(rec->reason), " (line %llu: %s)", rec->lines.number,
			 reason);
	}
	rec->skipped_lines += rec->last_skipped_line != rec->lines.number;
	rec->last_skipped_line = rec->lines.number;
	rec->rest += len;
	return 0;
}

static void take_minor(uint64_t *minor, const char *name, const char *prefix)
{
	if (!starts_with(name, prefix) || parse_count(name + strlen(prefix), minor))
		*minor = UNKNOWN;
}

/* Find or add the device. Returns NULL after fail(). */
static struct device *find_device(struct recording *rec, const struct device *key)
{
	struct device **found = tfind(key, &rec->devices, device_compare);
	struct device *dev = found ? *found : NULL;

	if (dev && !strcmp(dev->name, key->name))
		return dev;
	if (!dev && rec->source.all.count == DEVICE_LIMIT) {
		fail("more than %d devices, which is the limit", DEVICE_LIMIT);
		return NULL;
	}
	if (dev) {
		device_rename(dev, key->name);
	} else {
		dev = source_add_device(&rec->source, key->name, key->bus_id, key->driver);
		dev->link = xzalloc(sizeof(struct recorded));
		must(tsearch(dev, &rec->devices, device_compare));
	}
	take_minor(&dev->primary_minor, dev->name, "card");
	take_minor(&dev->accel_minor, dev->name, "accel");
	((struct recorded *)dev->link)->selected = source_select(&rec->source, dev);
	return dev;
}

/* As a live source does. */
static void find_sleep(struct drmtelem_sample *sample, struct drmtelem_sample *last, bool follows)
{
	uint64_t asleep_ns = sample->window_suspended_ns;

	if (asleep_ns == UNKNOWN && follows)
		asleep_ns = sample_time_asleep(sample, last);
	sample_set_slept(sample, asleep_ns);
	last->timestamp_ns = sample->timestamp_ns;
	last->suspended_ns = sample->suspended_ns;
}

/* Returns 1 with an event, 0 if -d does not select the record's device, or fail(). */
static int make_event(struct recording *rec, struct event *event)
{
	struct record *record = &rec->record;
	struct recorded *recorded;
	struct device *dev;
	uint64_t last_run;

	*event = (struct event){
		.type = record->type,
		.sample = record->type == EVENT_SAMPLE ? &record->sample : NULL,
		.context = record->type >= EVENT_CPU ? &record->context : NULL,
		.count = record->count,
		.time_ns = record->time_ns,
	};
	if (!record->device.name) {
		timeline_place(&rec->timeline, NULL, event);
		return 1;
	}

	dev = find_device(rec, &record->device);
	if (!dev)
		return -1;
	recorded = dev->link;
	event->device = dev;
	last_run = recorded->samples.run;
	timeline_place(&rec->timeline, &recorded->samples, event);
	if (!event->context)
		dev->present = record->type != EVENT_REMOVED;
	if (event->sample) {
		find_sleep(&record->sample, &recorded->last, last_run == event->run);
		dev->period_ns = record->device.period_ns;
		dev->freq_max_hz = record->device.freq_max_hz;
		dev->temperature_celsius = record->device.temperature_celsius;
		dev->power_watts = record->device.power_watts;
		rec->any_sample = true;
		rec->any_match |= recorded->selected;
	}
	return recorded->selected;
}

/* json-c reads on past an object and takes a '/' for a comment, so retry without that text. */
static struct json_object *parse_object(struct json_tokener *tokener, const char *text,
					const char *end)
{
	struct json_object *object = NULL;

	for (int tries = 0; tries < 2 && !object && end; tries++) {
		json_tokener_reset(tokener);
		object = json_tokener_parse_ex(tokener, text, (int)(end - text));
		end = memrchr(text, '}', json_tokener_get_parse_end(tokener));
		end = end && end[1 + strspn(end + 1, BLANKS)] == '/' ? end + 1 : NULL;
	}
	return object;
}

/*
 * Parse one object, or skip to the next '{', since a whole sample may follow a prompt or a cut
 * line without a newline. Returns 1 with an event, 0 without one, or fail().
 */
static int parse_next(struct recording *rec, struct event *event)
{
	size_t len = strchrnul(rec->rest + 1, '{') - rec->rest;
	struct json_object *object;
	int ret;

	if (*rec->rest != '{')
		return skip(rec, len, "not a JSON object");
	object = parse_object(rec->tokener, rec->rest, rec->lines.text + rec->lines.len);
	if (json_tokener_get_error(rec->tokener) == json_tokener_error_depth)
		return fail("nested more than %d deep, which is the limit", DEPTH_LIMIT);
	if (!object)
		return skip(rec, len, "incomplete or invalid JSON");

	len = json_tokener_get_parse_end(rec->tokener);
	ret = record_read(&rec->record, object);
	if (ret >= 0) {
		rec->rest += len;
		rec->stray_bytes = 0;
		ret = ret ? make_event(rec, event) : 0;
	} else if (!rec->record.past_limit) {
		ret = skip(rec, len, failure());
	}
	json_object_put(rec->object);
	rec->object = object;
	return ret;
}

/* Prepare the line just read for parse_next(). Returns 0 or fail(). */
static int start_line(struct recording *rec)
{
	char *text = rec->lines.text;
	size_t len = rec->lines.len;

	while (len && strchr(BLANKS, text[len - 1]))
		text[--len] = '\0';
	/* A BOM may start any line, since files may have been joined. */
	rec->rest = text + (starts_with(text, BOM) ? strlen(BOM) : 0);
	rec->rest += strspn(rec->rest, BLANKS);
	if (!*rec->start)
		memcpy(rec->start, rec->rest, strnlen(rec->rest, QUOTE_LIMIT));

	if (rec->lines.len > LINE_LIMIT)
		return fail("the line is longer than %zu KiB, which is the limit",
			    LINE_LIMIT / 1024);
	if (rec->stray_bytes > STRAY_MIB << 20)
		return fail("more than %d MiB of stray text in a row, which is the limit",
			    STRAY_MIB);
	/* After a sample, blanks do not count: a power cut can leave any number of NULs. */
	if (*rec->rest || !rec->any_sample)
		rec->stray_bytes += rec->lines.len + 1;
	return 0;
}

/* Add to failure() what a file without a sample holds, and what it should hold. */
static int explain(struct recording *rec)
{
	if (!*rec->start)
		return fail("%s; it has no text; " EXPECTED, failure());
	return fail("%s; it starts with '%s'%s; " EXPECTED, failure(), rec->start, rec->reason);
}

static int finish(struct recording *rec)
{
	const struct source *src = &rec->source;
	const char *name = rec->lines.name;

	if (!rec->any_sample && !stop_requested()) {
		fail("%s holds no samples", name);
		return explain(rec);
	}
	if (rec->skipped_lines && !rec->warned)
		warning("%s: warning: skipped stray or damaged text in %llu line%s, first '%s'%s",
			name, rec->skipped_lines, rec->skipped_lines == 1 ? "" : "s", rec->skipped,
			rec->reason);
	rec->warned = rec->skipped_lines;
	if (stop_requested())
		return rec->any_match ? 0 : fail("%s: interrupted before the first sample", name);
	/* A lone -d may have matched a device under a name that it has since lost. */
	if ((src->selector->count != 1 || !src->selected.count) &&
	    selector_check(src->selector, src->all.at, src->all.count))
		return fail("%s: %s", name, failure());
	return rec->any_match ? 0 : fail("%s holds no samples that match -d", name);
}

void source_blame_line(const struct source *src)
{
	const struct lines *lines = &((const struct recording *)src)->lines;

	fail("%s:%llu: %s", lines->name, lines->number, failure());
}

int source_keep(struct source *src)
{
	return lines_keep(&((struct recording *)src)->lines);
}

int source_rewind(struct source *src)
{
	struct recording *rec = (struct recording *)src;

	for (size_t i = 0; i < src->all.count; i++)
		((struct recorded *)src->all.at[i]->link)->samples = (struct sequence){};
	rec->timeline = (struct timeline){};
	rec->rest = NULL;
	rec->stray_bytes = 0;
	return lines_rewind(&rec->lines);
}

static enum source_status recording_next(struct source *src, uint64_t deadline,
					 struct event *event)
{
	struct recording *rec = (struct recording *)src;
	int ret = 0;

	rec->lines.deadline = deadline;
	while (!ret) {
		if (rec->rest && *rec->rest) {
			ret = parse_next(rec, event);
			continue;
		}
		ret = lines_next(&rec->lines);
		if (ret == LINES_TIMEOUT)
			return SOURCE_TIMEOUT;
		if (ret <= 0)
			return ret || finish(rec) ? SOURCE_ERROR : SOURCE_END;
		ret = start_line(rec);
		if (ret && !rec->any_sample)
			explain(rec);
	}
	if (ret < 0)
		source_blame_line(src);
	return ret < 0 ? SOURCE_ERROR : SOURCE_EVENT;
}

static void keep(void *dev)
{
}

static void recording_release(struct source *src)
{
	struct recording *rec = (struct recording *)src;

	for (size_t i = 0; i < src->all.count; i++)
		free(src->all.at[i]->link);
	tdestroy(rec->devices, keep);
	json_tokener_free(rec->tokener);
	json_object_put(rec->object);
	record_release(&rec->record);
	lines_close(&rec->lines);
}

struct source *source_recording(const char *path, const struct selector *selector)
{
	struct recording *rec = xzalloc(sizeof(*rec));

	rec->source.next = recording_next;
	rec->source.release = recording_release;
	rec->source.selector = selector;
	/* json-c counts the innermost value as a level. Its strict mode would refuse "{}^C". */
	rec->tokener = must(json_tokener_new_ex(DEPTH_LIMIT + 1));
	if (!lines_open(&rec->lines, path))
		return &rec->source;
	source_close(&rec->source, NULL);
	return NULL;
}
