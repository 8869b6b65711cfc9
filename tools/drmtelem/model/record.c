// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "base/error.h"
#include "base/units.h"
#include "model/field.h"
#include "model/record.h"

#define PARTS_LIMIT	256	/* in each group of a line: engines, regions or CPUs */
#define NAME_LIMIT	1024	/* bytes in a value that is text */
#define REAL_LIMIT	1e6	/* of a temperature or a power */

/* Returns NULL if the key is absent or its value is null. */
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
		/* json-c clamps a larger number to UINT64_MAX, which is UNKNOWN. */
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

static int read_name(struct record *record, struct json_object *line, const char *key, char **text)
{
	struct json_object *value;

	if (read_typed(line, key, json_type_string, &value))
		return -1;
	*text = (char *)json_object_get_string(value);
	record->past_limit = json_object_get_string_len(value) > NAME_LIMIT;
	if (record->past_limit)
		return fail("\"%s\" is longer than %d bytes, which is the limit", key, NAME_LIMIT);
	return 0;
}

static int read_real(struct json_object *object, const struct field *field, double *real)
{
	struct json_object *value = member(object, field->name);
	double most = field->unit == UNIT_PERCENT ? 100 : REAL_LIMIT;
	double least = field->unit == UNIT_CELSIUS ? -most : 0;

	*real = NAN;
	if (!value)
		return 0;
	if (json_object_is_type(value, json_type_int) ||
	    json_object_is_type(value, json_type_double))
		*real = json_object_get_double(value);
	if (*real >= least && *real <= most)
		return 0;
	return fail("\"%s\" is %.40s, not a number from %.0f to %.0f", field->name,
		    json_object_to_json_string(value), least, most);
}

/* Fill in the struct at @base with each number and text that the line's type has in @holder. */
static int read_fields(struct record *record, struct json_object *object, enum holder holder,
		       void *base)
{
	int err = 0;

	for (const struct field *field = event_fields(record->type); field->name && !err; field++) {
		void *at = (char *)base + field->offset;

		/* A sample's loads are worked out again from its busy times. */
		if (field->holder != holder ||
		    (field->unit == UNIT_PERCENT && record->type == EVENT_SAMPLE))
			continue;
		if (field->unit == UNIT_TEXT)
			err = read_name(record, object, field->name, at);
		else if (field->unit >= UNIT_PERCENT)
			err = read_real(object, field, at);
		else if (field->unit >= UNIT_COUNT)
			err = read_number(object, field->name, at);
	}
	return err;
}

static int read_parts(struct record *record, struct json_object *line, enum holder holder,
		      struct dt_parts *parts)
{
	const char *name = group_names[holder];
	struct json_object_iter part;
	struct json_object *group;

	parts->count = 0;
	if (read_typed(line, name, json_type_object, &group))
		return -1;
	if (!group)
		return 0;
	record->past_limit = json_object_object_length(group) > PARTS_LIMIT;
	if (record->past_limit)
		return fail("more than %d %s, which is the limit", PARTS_LIMIT, name);
	json_object_object_foreachC(group, part) {
		record->past_limit = strlen(part.key) >= DT_NAME_SIZE;
		if (record->past_limit || !*part.key)
			return fail("the name \"%.40s\" in \"%s\" is not 1 to %d bytes long",
				    part.key, name, DT_NAME_SIZE - 1);
		if (!json_object_is_type(part.val, json_type_object))
			return fail("\"%s\" in \"%s\" is not a JSON object", part.key, name);
		if (read_fields(record, part.val, holder, parts_add(parts, part.key)))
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
		/* Accept 1970 to 2500, which fit in 64 bits of nanoseconds. */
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

/* A busy source that a later release added is unknown, as it is when the kernel sends it. */
static uint64_t parse_busy_source(const char *text)
{
	const char *name;

	for (uint64_t source = 1; text && (name = drmtelem_busy_source_name(source)); source++)
		if (!strcmp(name, text))
			return source;
	return UNKNOWN;
}

static int read_sample(struct record *record, struct json_object *line)
{
	struct drmtelem_sample *sample = &record->sample;
	struct json_object *busy_source, *suspended;

	if (read_fields(record, line, IN_BODY, sample) ||
	    read_typed(line, "busy_source", json_type_string, &busy_source) ||
	    read_typed(line, "suspended", json_type_boolean, &suspended) ||
	    read_parts(record, line, IN_ENGINE, &sample->engines) ||
	    read_parts(record, line, IN_REGION, &sample->regions))
		return -1;
	if (sample->timestamp_ns == UNKNOWN || sample->window_ns == UNKNOWN)
		return fail("the sample has no \"%s\"",
			    sample->window_ns == UNKNOWN ? "window_ns" : "timestamp_ns");
	sample->busy_source = parse_busy_source(json_object_get_string(busy_source));
	sample->suspended = json_object_get_boolean(suspended);
	sample->time_ns = record->time_ns;
	dt_sample_derive(sample);
	return 1;
}

static int read_context(struct record *record, struct json_object *line)
{
	struct context *context = &record->context;

	*context = (struct context){
		.time_ns = record->time_ns,
		.load_percent = NAN,
		.busiest_load_percent = NAN,
		.busiest_freq_hz = UNKNOWN,
		.pid = UNKNOWN,
		.cpus = context->cpus,
		.engines = context->engines,
		.regions = context->regions,
	};
	if (read_fields(record, line, IN_BODY, context) ||
	    read_parts(record, line, IN_CPU, &context->cpus) ||
	    read_parts(record, line, IN_ENGINE, &context->engines) ||
	    read_parts(record, line, IN_REGION, &context->regions))
		return -1;
	if (context->timestamp_ns == UNKNOWN || context->window_ns == UNKNOWN)
		return fail("the line has no \"%s\"",
			    context->window_ns == UNKNOWN ? "window_ns" : "timestamp_ns");
	if (record->type == EVENT_MARK && !context->name)
		return fail("the mark has no \"name\"");
	if (record->type == EVENT_CLIENT && context->pid == UNKNOWN)
		return fail("the client has no \"pid\"");
	return 1;
}

int record_read(struct record *record, struct json_object *line)
{
	struct json_object *type;

	if (read_typed(line, "type", json_type_string, &type))
		return -1;
	if (!type)
		return fail("the line has no \"type\"");
	for (record->type = EVENT_SAMPLE; record->type < EVENT_TYPES; record->type++)
		if (!strcmp(json_object_get_string(type), event_type_name(record->type)))
			break;
	/* A later release may add types, but one with a sample's keys is more likely damage. */
	if (record->type > EVENT_LOST && member(line, "seq") && member(line, "window_ns"))
		return fail("it has the keys of a sample, but its \"type\" is not \"sample\"");
	if (record->type == EVENT_TYPES)
		return 0;
	/* "clients --json" prints such lines. They have no place in time, but are not damage. */
	if (record->type == EVENT_CLIENT && !member(line, "timestamp_ns"))
		return 0;

	if (read_fields(record, line, IN_DEVICE, &record->device))
		return -1;
	if (record->type == EVENT_CPU || record->type == EVENT_MARK)
		record->device.name = NULL;
	else if (!record->device.name)
		return fail("the line has no \"device\"");
	record->time_ns = read_time(record, json_object_get_string(member(line, "time")));

	record->count = 0;
	if (record->type == EVENT_SAMPLE)
		return read_sample(record, line);
	if (record->type >= EVENT_CPU)
		return read_context(record, line);
	if (record->type != EVENT_LOST)
		return 1;
	if (read_number(line, "count", &record->count))
		return -1;
	return record->count == UNKNOWN ? fail("the line has no \"count\"") : 1;
}

void record_release(struct record *record)
{
	dt_sample_release(&record->sample);
	free(record->context.cpus.at);
	free(record->context.engines.at);
	free(record->context.regions.at);
}
