// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "format/field.h"

#define LINE_BOTH (LINE_SAMPLE | LINE_DEVICE)
#define LINE_USAGE (LINE_SAMPLE | LINE_CLIENT)
#define LINE_ALL (LINE_BOTH | LINE_CLIENT)

#define FIELD(type, scope, member, kind, lines) \
	{ #member, offsetof(struct type, member), scope, kind, lines }
#define ROW(...)	FIELD(row, SCOPE_ROW, __VA_ARGS__)
#define DEVICE(...)	FIELD(device, SCOPE_DEVICE, __VA_ARGS__)
#define SAMPLE(...)	FIELD(sample, SCOPE_SAMPLE, __VA_ARGS__)
#define ENGINE(...)	FIELD(engine, SCOPE_ENGINE, __VA_ARGS__)
#define REGION(...)	FIELD(region, SCOPE_REGION, __VA_ARGS__)

/* These names are for ever. A new field goes last of all, so that no CSV column moves. */
const struct field all_fields[] = {
	ROW(type, KIND_TEXT, LINE_ALL),
	{ "device", offsetof(struct device, name), SCOPE_DEVICE, KIND_TEXT, LINE_ALL },
	DEVICE(bus_id, KIND_TEXT, LINE_ALL),
	DEVICE(driver, KIND_TEXT, LINE_ALL),
	SAMPLE(pid, KIND_NUMBER, LINE_CLIENT),
	SAMPLE(name, KIND_TEXT, LINE_CLIENT),
	DEVICE(primary_minor, KIND_NUMBER, LINE_DEVICE),
	DEVICE(render_minor, KIND_NUMBER, LINE_DEVICE),
	DEVICE(accel_minor, KIND_NUMBER, LINE_DEVICE),
	ROW(reports_load, KIND_FLAG, LINE_DEVICE),
	SAMPLE(seq, KIND_NUMBER, LINE_SAMPLE),
	{ "time", offsetof(struct sample, time_ns), SCOPE_SAMPLE, KIND_TIME, LINE_USAGE },
	SAMPLE(timestamp_ns, KIND_NUMBER, LINE_SAMPLE),
	SAMPLE(suspended, KIND_FLAG, LINE_SAMPLE),
	SAMPLE(load_percent, KIND_PERCENT, LINE_USAGE),
	SAMPLE(window_ns, KIND_NUMBER, LINE_USAGE),
	SAMPLE(window_busy_ns, KIND_NUMBER, LINE_SAMPLE),
	SAMPLE(window_idle_ns, KIND_NUMBER, LINE_SAMPLE),
	SAMPLE(busy_ns, KIND_NUMBER, LINE_SAMPLE),
	SAMPLE(busy_cycles, KIND_NUMBER, LINE_SAMPLE),
	SAMPLE(freq_hz, KIND_NUMBER, LINE_SAMPLE),
	SAMPLE(freq_limit_hz, KIND_NUMBER, LINE_SAMPLE),
	DEVICE(freq_min_hz, KIND_NUMBER, LINE_DEVICE),
	DEVICE(freq_max_hz, KIND_NUMBER, LINE_BOTH),
	DEVICE(period_ns, KIND_NUMBER, LINE_BOTH),

	ENGINE(load_percent, KIND_PERCENT, LINE_USAGE),
	ENGINE(capacity, KIND_NUMBER, LINE_ALL),
	ENGINE(window_busy_ns, KIND_NUMBER, LINE_USAGE),
	ENGINE(busy_ns, KIND_NUMBER, LINE_USAGE),

	REGION(used_bytes, KIND_NUMBER, LINE_USAGE),
	REGION(total_bytes, KIND_NUMBER, LINE_BOTH),

	SAMPLE(busy_source, KIND_TEXT, LINE_SAMPLE),
	SAMPLE(suspended_ns, KIND_NUMBER, LINE_SAMPLE),
	SAMPLE(window_suspended_ns, KIND_NUMBER, LINE_SAMPLE),
	SAMPLE(unseen_ns, KIND_NUMBER, LINE_SAMPLE),
	SAMPLE(resets, KIND_NUMBER, LINE_SAMPLE),
	{}
};

const char *scope_group(enum scope scope)
{
	if (scope == SCOPE_ENGINE)
		return "engines";
	return scope == SCOPE_REGION ? "regions" : NULL;
}

const char *scope_part(enum scope scope, const struct sample *sample, size_t index)
{
	if (scope == SCOPE_ENGINE)
		return index < sample->n_engines ? sample->engines[index].name : NULL;
	return index < sample->n_regions ? sample->regions[index].name : NULL;
}

void columns_add(struct columns *columns, const struct field *field, const char *part)
{
	struct column *column;

	for (size_t i = 0; i < columns->count; i++)
		if (columns->at[i].field == field && !strcmp(columns->at[i].part, part))
			return;
	columns->at = xreallocarray(columns->at, columns->count + 1, sizeof(*column));
	column = &columns->at[columns->count++];
	*column = (struct column){ .field = field };
	memcpy(column->part, part, strnlen(part, NAME_SIZE - 1));
}

const char *paths_each(const char *paths, bool (*take)(void *context, char *path), void *context)
{
	do {
		size_t len;
		char *path;
		bool taken;

		paths += strspn(paths, " ");
		len = strcspn(paths, ",");
		path = memcpy(xzalloc(len + 1), paths, len);
		/* jq's way to write a path starts with a dot. */
		taken = take(context, path + (*path == '.'));
		free(path);
		if (!taken)
			return paths;
		paths += len;
	} while (*paths++);
	return NULL;
}

int fail_path(const char *bad, struct buf *valid)
{
	fail("unknown field '%.*s'; choose from %s", (int)strcspn(bad, ","), bad, buf_str(valid));
	buf_free(valid);
	return -1;
}

struct parser {
	struct columns *columns;
	enum line line;
};

/* @path is FIELD, GROUP, GROUP.PART or GROUP.PART.FIELD, and is cut up here. */
static bool add_path(void *context, char *path)
{
	const struct parser *parser = context;
	const char *first = strsep(&path, ".");
	const char *part = strsep(&path, ".");
	bool found = false;

	if (part && (!*part || strlen(part) >= NAME_SIZE))
		return false;
	for (const struct field *field = all_fields; field->name; field++) {
		const char *group = scope_group(field->scope);

		if (!(field->lines & parser->line) || strcmp(first, group ?: field->name) != 0)
			continue;
		if (group ? path && strcmp(path, field->name) != 0 : !!part)
			continue;
		columns_add(parser->columns, field, part && strcmp(part, "*") != 0 ? part : "");
		found = true;
	}
	return found;
}

static int fail_unknown(enum line line, const char *bad)
{
	struct buf valid = {};

	for (const struct field *field = all_fields; field->name; field++) {
		if (!(field->lines & line))
			continue;
		buf_puts(&valid, valid.len ? ", " : "");
		if (scope_group(field->scope))
			buf_printf(&valid, "%s.NAME.", scope_group(field->scope));
		buf_puts(&valid, field->name);
	}
	return fail_path(bad, &valid);
}

int columns_parse(struct columns *columns, enum line line, const char *paths)
{
	const char *bad;

	if (!paths) {
		for (const struct field *field = all_fields; field->name; field++)
			if (field->lines & line)
				columns_add(columns, field, "");
		return 0;
	}
	bad = paths_each(paths, add_path, &(struct parser){ columns, line });
	return bad ? fail_unknown(line, bad) : 0;
}

static const void *holder(enum scope scope, const char *part, const struct row *row)
{
	switch (scope) {
	case SCOPE_ROW:
		return row;
	case SCOPE_DEVICE:
		return row->device;
	case SCOPE_SAMPLE:
		return row->sample;
	case SCOPE_ENGINE:
		return sample_engine(row->sample, part);
	default:
		return sample_region(row->sample, part);
	}
}

const struct field *field_find(enum scope scope, const char *name)
{
	const struct field *field = all_fields;

	while (field->name && (field->scope != scope || strcmp(field->name, name) != 0))
		field++;
	return field->name ? field : NULL;
}

uint64_t field_number(const struct field *field, const char *part, const struct row *row)
{
	const char *base = holder(field->scope, part, row);
	const void *value;

	if (!base)
		return UNKNOWN;
	value = base + field->offset;
	return field->kind == KIND_FLAG ? *(const bool *)value : *(const uint64_t *)value;
}

const char *field_text(const struct field *field, const struct row *row)
{
	const void *value = (const char *)holder(field->scope, NULL, row) + field->offset;

	return *(const char *const *)value;
}

static bool is_known(enum kind kind, const void *value)
{
	switch (kind) {
	case KIND_TEXT:
		return *(const char *const *)value;
	case KIND_PERCENT:
		return !isnan(*(const double *)value);
	case KIND_FLAG:
		return true;
	default:
		return *(const uint64_t *)value != UNKNOWN;
	}
}

void field_print(struct buf *buf, const struct field *field, const char *part,
		 const struct row *row, enum format format)
{
	static const struct {
		const char *unknown, *quote;
		void (*text)(struct buf *buf, const char *text);
	} styles[] = {
		[FORMAT_TABLE] = { "-", "", text_terminal },
		[FORMAT_JSON] = { "null", "\"", text_json },
		[FORMAT_CSV] = { "", "", text_csv },
	};
	const char *base = holder(field->scope, part, row);
	const void *value = base ? base + field->offset : NULL;

	if (!value || !is_known(field->kind, value)) {
		buf_puts(buf, styles[format].unknown);
		return;
	}
	switch (field->kind) {
	case KIND_TEXT:
		styles[format].text(buf, *(const char *const *)value);
		break;
	case KIND_NUMBER:
		buf_u64(buf, *(const uint64_t *)value);
		break;
	case KIND_PERCENT:
		text_tenths(buf, *(const double *)value);
		break;
	case KIND_FLAG:
		buf_puts(buf, *(const bool *)value ? "true" : "false");
		break;
	case KIND_TIME:
		buf_puts(buf, styles[format].quote);
		text_time(buf, *(const uint64_t *)value);
		buf_puts(buf, styles[format].quote);
		break;
	}
}
