// SPDX-License-Identifier: MIT
#include "base/text.h"
#include "format/jsonline.h"

void jsonline_key(struct buf *buf, const char *name)
{
	if (buf->data[buf->len - 1] != '{')
		buf_putc(buf, ',');
	text_json(buf, name);
	buf_putc(buf, ':');
}

static void open_line(struct buf *buf, const char *type, const struct device *dev)
{
	buf_puts(buf, "{\"type\":");
	text_json(buf, type);
	jsonline_key(buf, "device");
	text_json(buf, dev->name);
	jsonline_key(buf, "bus_id");
	text_json(buf, dev->bus_id);
	jsonline_key(buf, "driver");
	text_json(buf, dev->driver);
}

static bool covers(const struct column *column, enum scope scope, const char *part)
{
	return column->field->scope == scope && (!*column->part || !strcmp(column->part, part));
}

/* Whether a column before @end covers @part, with @field if that is given. */
static bool any_covers(const struct columns *columns, const struct column *end, enum scope scope,
		       const char *part, const struct field *field)
{
	for (const struct column *column = columns->at; column < end; column++)
		if ((!field || column->field == field) && covers(column, scope, part))
			return true;
	return false;
}

static void add_part(struct buf *buf, const struct columns *columns, const struct column *first,
		     const char *part, const struct row *row)
{
	const struct column *end = columns->at + columns->count;
	enum scope scope = first->field->scope;

	jsonline_key(buf, part);
	buf_putc(buf, '{');
	for (const struct column *column = first; column < end; column++) {
		if (!covers(column, scope, part) ||
		    any_covers(columns, column, scope, part, column->field))
			continue;
		jsonline_key(buf, column->field->name);
		field_print(buf, column->field, part, row, FORMAT_JSON);
	}
	buf_putc(buf, '}');
}

static bool has_part(const struct sample *sample, enum scope scope, const char *part)
{
	if (scope == SCOPE_ENGINE)
		return sample_engine(sample, part);
	return sample_region(sample, part);
}

/* The parts that the device has, then those that were asked for by name in vain. */
static void add_group(struct buf *buf, const struct columns *columns, const struct column *first,
		      const struct row *row)
{
	const struct column *end = columns->at + columns->count;
	enum scope scope = first->field->scope;
	const char *part;

	jsonline_key(buf, scope_group(scope));
	buf_putc(buf, '{');
	for (size_t i = 0; (part = scope_part(scope, row->sample, i)); i++)
		if (any_covers(columns, end, scope, part, NULL))
			add_part(buf, columns, first, part, row);
	for (const struct column *column = first; column < end; column++) {
		bool skip = column->field->scope != scope || !*column->part ||
			    has_part(row->sample, scope, column->part);

		for (const struct column *before = first; before < column && !skip; before++)
			skip = *before->part && covers(before, scope, column->part);
		if (!skip)
			add_part(buf, columns, first, column->part, row);
	}
	buf_putc(buf, '}');
}

void jsonline_row(struct buf *buf, const struct columns *columns, const struct row *row)
{
	unsigned int groups_done = 0;

	buf_putc(buf, '{');
	for (size_t i = 0; i < columns->count; i++) {
		const struct field *field = columns->at[i].field;

		if (!scope_group(field->scope)) {
			jsonline_key(buf, field->name);
			field_print(buf, field, NULL, row, FORMAT_JSON);
		} else if (!(groups_done & (1U << field->scope))) {
			groups_done |= 1U << field->scope;
			add_group(buf, columns, &columns->at[i], row);
		}
	}
	buf_puts(buf, "}\n");
}

void jsonline_event(struct buf *buf, const struct event *event)
{
	const struct row row = { .sample = &(struct sample){ .time_ns = event->time_ns } };

	open_line(buf, event_type_name(event->type), event->device);
	jsonline_key(buf, "time");
	field_print(buf, field_find(SCOPE_SAMPLE, "time"), NULL, &row, FORMAT_JSON);
	if (event->type == EVENT_LOST) {
		jsonline_key(buf, "count");
		buf_u64(buf, event->count);
	}
	buf_puts(buf, "}\n");
}
