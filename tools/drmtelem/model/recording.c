// SPDX-License-Identifier: MIT
/* The source that is a file of "watch --json", as people and power cuts leave it. */
#include <search.h>
#include <string.h>

#include "base/error.h"
#include "base/lines.h"
#include "base/stop.h"
#include "base/units.h"
#include "model/record.h"
#include "model/source.h"

#define DEPTH_LIMIT	32
#define DEVICE_LIMIT	1024
#define BOM		"\xef\xbb\xbf"

struct recording {
	struct source source;
	struct lines lines;
	struct json_tokener *tokener;
	struct record record;
	void *devices;			/* a tree, for tsearch() */
	bool any_line, warned;
	unsigned long long cut_line;	/* is incomplete, which only the last line may be */
};

static bool starts_with(const char *text, const char *start)
{
	return !strncmp(text, start, strlen(start));
}

/* What a file is instead, going by its first line; or NULL. */
static const char *other_format(const char *text, size_t len)
{
	if (starts_with(text, "\xff\xfe") || starts_with(text, "\xfe\xff") ||
	    (len > 3 && (text[0] ? !text[1] && text[2] && !text[3] : text[1] && !text[2])))
		return "is UTF-16; convert it with 'iconv -f UTF-16 -t UTF-8'";
	if (starts_with(text, "\x1f\x8b"))
		return "is compressed; pipe it through zcat into '--input -'";
	if (*text == '[')
		return "is a JSON array; make it one object a line with \"jq -c '.[]'\"";
	if (!strcmp(text, "{"))
		return "is indented JSON; make it one object a line with 'jq -c .'";
	if (starts_with(text, "TIME ") || starts_with(text, "DEVICE "))
		return "is a table; record with 'drmtelem watch --json'";
	if (!strchr(text, '{') && strpbrk(text, ",;\t"))
		return "looks like CSV; record with 'drmtelem watch --json'";
	return NULL;
}

/* A power cut can leave NULs where the last blocks were not written. */
static bool is_padding(char c)
{
	return c == ' ' || c == '\t' || c == '\r' || !c;
}

/* Returns 1 with an object, 0 if there is none to be had from this line, or fail(). */
static int parse_line(struct recording *rec, struct json_object **object)
{
	struct lines *lines = &rec->lines;
	enum json_tokener_error error;
	char *text = lines->text;
	size_t len = lines->len;
	/* However many NULs follow the last line, they are not a line that is too long. */
	bool too_long = lines->too_long && (text[len - 1] || !rec->any_line);
	const char *other;

	/* On any line, since files may have been joined, and the first may end in NULs. */
	for (; rec->any_line && len && !*text; len--)
		text++;
	if (starts_with(text, BOM)) {
		text += strlen(BOM);
		len -= strlen(BOM);
	}
	while (len && is_padding(text[len - 1]))
		text[--len] = '\0';
	other = rec->any_line ? NULL : other_format(text, len);
	if (other)
		return fail("%s %s", lines->name, other);
	if (too_long)
		return fail("%s:%llu: the line is longer than %zu KiB, which is the limit",
			    lines->name, lines->number, LINE_LIMIT / 1024);
	if (!len)
		return 0;
	if (rec->cut_line)
		return fail("%s:%llu: the line is cut short, but is not the last; delete it",
			    lines->name, rec->cut_line);
	rec->any_line = true;

	json_tokener_reset(rec->tokener);
	*object = json_tokener_parse_ex(rec->tokener, text, (int)len);
	error = json_tokener_get_error(rec->tokener);
	if (json_object_is_type(*object, json_type_object) &&
	    json_tokener_get_parse_end(rec->tokener) == len)
		return 1;
	json_object_put(*object);

	if (error == json_tokener_continue && text[strspn(text, " \t")] == '{') {
		rec->cut_line = lines->number;
		return 0;
	}
	if (error == json_tokener_error_depth)
		return fail("%s:%llu: nested more than %d deep, which is the limit", lines->name,
			    lines->number, DEPTH_LIMIT);
	if (error == json_tokener_success || error == json_tokener_continue)
		return fail("%s:%llu: not a JSON object; mend or delete the line", lines->name,
			    lines->number);
	return fail("%s:%llu: not JSON at byte %zu (%s); mend or delete the line", lines->name,
		    lines->number, json_tokener_get_parse_end(rec->tokener) + 1,
		    json_tokener_error_desc(error));
}

static void take_minor(uint64_t *minor, const char *name, const char *prefix)
{
	if (!starts_with(name, prefix) || parse_count(name + strlen(prefix), minor))
		*minor = UNKNOWN;
}

/* Its @link is set if it is selected. Returns NULL after fail(). */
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
		must(tsearch(dev, &rec->devices, device_compare));
	}
	take_minor(&dev->primary_minor, dev->name, "card");
	take_minor(&dev->accel_minor, dev->name, "accel");
	dev->link = source_select(&rec->source, dev) ? rec : NULL;
	return dev;
}

/* Returns 1 with an event, 0 if the line holds none for the command, or fail(). */
static int make_event(struct recording *rec, struct json_object *object, struct event *event)
{
	struct record *record = &rec->record;
	int ret = record_read(record, object);
	struct device *dev;

	if (record->misspelt && !rec->warned) {
		warning("%s:%llu: warning: samples whose \"type\" is not \"sample\" are left out",
			rec->lines.name, rec->lines.number);
		rec->warned = true;
	}
	if (ret <= 0)
		return ret;
	dev = find_device(rec, &record->device);
	if (!dev)
		return -1;
	dev->present = record->type != EVENT_REMOVED;
	*event = (struct event){
		.type = record->type,
		.device = dev,
		.count = record->count,
		.time_ns = record->time_ns,
	};
	if (record->type == EVENT_SAMPLE) {
		dev->period_ns = record->device.period_ns;
		dev->freq_max_hz = record->device.freq_max_hz;
		event->sample = &record->sample;
	}
	return dev->link ? 1 : 0;
}

static int finish(struct recording *rec)
{
	const struct source *src = &rec->source;

	if (stop_requested())
		return 0;
	if (rec->cut_line)
		warning("%s:%llu: warning: the last line is cut short, and is left out",
			rec->lines.name, rec->cut_line);
	rec->cut_line = 0;
	/* A device may have matched under a name that it has since lost. */
	if (src->selector->count == 1 && src->selected.count)
		return 0;
	if (selector_check(src->selector, src->all.at, src->all.count))
		return fail("%s: %s", rec->lines.name, failure());
	return 0;
}

void source_blame_line(const struct source *src)
{
	const struct lines *lines = &((const struct recording *)src)->lines;

	fail("%s:%llu: %s", lines->name, lines->number, failure());
}

static enum source_status recording_next(struct source *src, uint64_t deadline,
					 struct event *event)
{
	struct recording *rec = (struct recording *)src;
	struct json_object *object = NULL;
	int ret;

	do {
		ret = lines_next(&rec->lines);
		if (!ret)
			return finish(rec) ? SOURCE_ERROR : SOURCE_END;
		if (ret > 0)
			ret = parse_line(rec, &object);
		if (ret <= 0)
			continue;
		ret = make_event(rec, object, event);
		json_object_put(object);
		if (ret < 0)
			source_blame_line(src);
	} while (!ret);
	return ret < 0 ? SOURCE_ERROR : SOURCE_EVENT;
}

static void keep(void *dev)
{
}

static void recording_release(struct source *src)
{
	struct recording *rec = (struct recording *)src;

	tdestroy(rec->devices, keep);
	json_tokener_free(rec->tokener);
	dt_sample_release(&rec->record.sample);
	lines_close(&rec->lines);
}

struct source *source_recording(const char *path, const struct selector *selector)
{
	struct recording *rec = xzalloc(sizeof(*rec));

	rec->source.next = recording_next;
	rec->source.release = recording_release;
	rec->source.selector = selector;
	/* json-c counts the innermost value as a level. */
	rec->tokener = must(json_tokener_new_ex(DEPTH_LIMIT + 1));
	json_tokener_set_flags(rec->tokener, JSON_TOKENER_STRICT);
	if (!lines_open(&rec->lines, path))
		return &rec->source;
	source_close(&rec->source, NULL);
	return NULL;
}
