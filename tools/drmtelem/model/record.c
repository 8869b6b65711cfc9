// SPDX-License-Identifier: MIT
#include <time.h>

#include "base/error.h"
#include "base/units.h"
#include "model/field.h"
#include "model/record.h"

#define WHOLE_LINES "; record with 'drmtelem watch --json' and no --fields"

/* NULL for an absent key and for null alike. */
static struct json_object *member(struct json_object *object, const char *key)
{
	return json_object_object_get(object, key);
}

static int read_number(struct json_object *object, const char *key, uint64_t *number)
{
	struct json_object *value = member(object, key);
	double real;

	*number = UNKNOWN;
	if (!value)
		return 0;
	if (json_object_is_type(value, json_type_int) && json_object_get_int64(value) >= 0) {
		/* json-c makes UINT64_MAX of all that is larger. */
		*number = json_object_get_uint64(value);
	} else if (json_object_is_type(value, json_type_double)) {
		/* jq and JavaScript write large numbers as 1e+17. */
		real = json_object_get_double(value);
		if (real >= 0 && real < 0x1p64 && real == (double)(uint64_t)real)
			*number = (uint64_t)real;
	}
	if (*number == UNKNOWN)
		return fail("\"%s\" is %.40s, not a whole number from 0 to 2^64 - 2", key,
			    json_object_to_json_string(value));
	return 0;
}

static int read_typed(struct json_object *object, const char *key, enum json_type type,
		      struct json_object **value)
{
	*value = member(object, key);
	if (*value && !json_object_is_type(*value, type))
		return fail("\"%s\" is %.40s, not a JSON %s", key,
			    json_object_to_json_string(*value), json_type_to_name(type));
	return 0;
}

static int read_text(struct json_object *object, const char *key, char **text)
{
	struct json_object *value;

	if (read_typed(object, key, json_type_string, &value))
		return -1;
	*text = (char *)json_object_get_string(value);
	if (json_object_get_string_len(value) > TEXT_LIMIT)
		return fail("\"%s\" is longer than %d bytes, which is the limit", key, TEXT_LIMIT);
	return 0;
}

/* Fill in the numbers in the struct at @base, by the table that wrote them. */
static int read_numbers(struct json_object *object, enum holder holder, void *base)
{
	for (const struct field *field = sample_fields; field->name; field++)
		if (field->holder == holder && field->unit >= UNIT_COUNT &&
		    field->unit < UNIT_PERCENT &&
		    read_number(object, field->name, (uint64_t *)((char *)base + field->offset)))
			return -1;
	return 0;
}

static int read_parts(struct json_object *line, enum holder holder, struct dt_parts *parts)
{
	const char *name = group_names[holder];
	struct json_object_iter part;
	struct json_object *group;

	parts->count = 0;
	if (read_typed(line, name, json_type_object, &group))
		return -1;
	if (!group)
		return 0;
	if (json_object_object_length(group) > PARTS_LIMIT)
		return fail("more than %d %s, which is the limit", PARTS_LIMIT, name);
	json_object_object_foreachC(group, part) {
		if (!*part.key || strlen(part.key) >= DT_NAME_SIZE)
			return fail("the name \"%.40s\" in \"%s\" is not 1 to %d characters long",
				    part.key, name, DT_NAME_SIZE - 1);
		if (!json_object_is_type(part.val, json_type_object))
			return fail("\"%s\" in \"%s\" is not a JSON object", part.key, name);
		if (read_numbers(part.val, holder, parts_add(parts, part.key)))
			return -1;
	}
	return 0;
}

/* No figure depends on the wall clock, so a time in another form is merely unknown. */
static uint64_t read_time(struct record *record, const char *text)
{
	const size_t prefix = sizeof(record->minute) - 1;
	size_t len = text ? strlen(text) : 0;
	char seconds[16] = {};
	struct tm tm = {};
	uint64_t ns;

	if (len <= prefix + 1 || len > prefix + sizeof(seconds) || text[len - 1] != 'Z')
		return UNKNOWN;
	if (memcmp(text, record->minute, prefix) != 0) {
		/* The years that 64 bits of nanoseconds hold, with room to spare. */
		if (strptime(text, "%Y-%m-%dT%H:%M:", &tm) != text + prefix || tm.tm_year < 70 ||
		    tm.tm_year > 600)
			return UNKNOWN;
		memcpy(record->minute, text, prefix);
		record->minute_ns = timegm(&tm) * NS_PER_S;
	}
	memcpy(seconds, text + prefix, len - prefix - 1);
	if (parse_duration(seconds, &ns) || ns >= 61 * NS_PER_S)
		return UNKNOWN;
	return record->minute_ns + ns;
}

/* A source that a later release added is unknown, as it is when the kernel sends it. */
static int read_busy_source(struct json_object *line, struct drmtelem_sample *sample)
{
	const char *name;
	char *text;

	if (read_text(line, "busy_source", &text))
		return -1;
	sample->busy_source = UNKNOWN;
	for (uint64_t source = 1; text && (name = drmtelem_busy_source_name(source)); source++)
		if (!strcmp(name, text))
			sample->busy_source = source;
	return 0;
}

static int read_sample(struct record *record, struct json_object *line)
{
	struct drmtelem_sample *sample = &record->sample;
	struct json_object *suspended;

	if (read_numbers(line, IN_DEVICE, &record->device) ||
	    read_numbers(line, IN_BODY, sample) || read_busy_source(line, sample) ||
	    read_typed(line, "suspended", json_type_boolean, &suspended) ||
	    read_parts(line, IN_ENGINE, &sample->engines) ||
	    read_parts(line, IN_REGION, &sample->regions))
		return -1;
	if (sample->timestamp_ns == UNKNOWN || sample->window_ns == UNKNOWN)
		return fail("the sample has no \"%s\"" WHOLE_LINES,
			    sample->window_ns == UNKNOWN ? "window_ns" : "timestamp_ns");
	sample->suspended = json_object_get_boolean(suspended);
	sample->time_ns = record->time_ns;
	dt_sample_derive(sample);
	return 1;
}

/* A later release may add types of line, but a sample in all but name is more likely damage. */
static int skip(struct record *record, struct json_object *line)
{
	record->misspelt = member(line, "seq") && member(line, "window_ns");
	return 0;
}

int record_read(struct record *record, struct json_object *line)
{
	struct device *dev = &record->device;
	char *type;

	record->misspelt = false;
	if (read_text(line, "type", &type))
		return -1;
	if (!type)
		return fail("the line has no \"type\"" WHOLE_LINES);
	for (record->type = EVENT_SAMPLE; strcmp(type, event_type_name(record->type)) != 0;
	     record->type++)
		if (record->type == EVENT_LOST)
			return skip(record, line);

	if (read_text(line, "device", &dev->name) || read_text(line, "bus_id", &dev->bus_id) ||
	    read_text(line, "driver", &dev->driver))
		return -1;
	if (!dev->name)
		return fail("the line has no \"device\"" WHOLE_LINES);
	record->time_ns = read_time(record, json_object_get_string(member(line, "time")));

	record->count = 0;
	if (record->type == EVENT_SAMPLE)
		return read_sample(record, line);
	if (record->type != EVENT_LOST)
		return 1;
	if (read_number(line, "count", &record->count))
		return -1;
	return record->count == UNKNOWN ? fail("the line has no \"count\"") : 1;
}
