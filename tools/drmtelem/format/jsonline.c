// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "base/text.h"
#include "format/jsonline.h"

/* A recording can have many more devices. They share the last template, to limit the memory. */
#define TEMPLATES_LIMIT 128

struct line {
	struct template *template;
	struct buf *buf;		/* the template's text */
	const struct row *row;
	const struct path *end;
};

static void add_key(struct buf *buf, const char *name)
{
	if (buf->data[buf->len - 1] != '{')
		buf_putc(buf, ',');
	text_json(buf, name);
	buf_putc(buf, ':');
}

static void open_object(struct buf *buf, const char *name)
{
	add_key(buf, name);
	buf_putc(buf, '{');
}

static void add_value(const struct line *line, const struct path *path)
{
	add_key(line->buf, path->field->name);
	template_add_value(line->template, line->row, path);
}

/* From here on, @first is the first path of one group on one side. */
static bool in_group(const struct path *path, const struct path *first)
{
	return path->field->holder == first->field->holder && path->side == first->side;
}

static bool covers(const struct path *path, const struct path *first, const char *part)
{
	return in_group(path, first) && (!*path->part || !strcmp(path->part, part));
}

static void add_part(const struct line *line, const struct path *first, const char *part)
{
	bool opened = false;

	for (const struct path *path = first; path < line->end; path++) {
		const struct path *earlier = first;
		struct path named = *path;

		if (!covers(path, first, part))
			continue;
		while (earlier->field != path->field || !covers(earlier, first, part))
			earlier++;
		if (earlier != path)
			continue;
		if (!opened)
			open_object(line->buf, part);
		opened = true;
		memcpy(named.part, part, DT_NAME_SIZE);
		add_value(line, &named);
	}
	if (opened)
		buf_putc(line->buf, '}');
}

/* Add the parts that the row has, and then any others that --fields names. */
static void add_group(const struct line *line, const struct path *first)
{
	const struct dt_parts *parts = &line->row->parts[first->field->holder];

	open_object(line->buf, group_names[first->field->holder]);
	for (size_t i = 0; i < parts->count; i++)
		add_part(line, first, parts->at[i].name);
	for (const struct path *path = first; path < line->end; path++) {
		const struct path *earlier = first;

		if (!in_group(path, first) || !*path->part || dt_parts_find(parts, path->part))
			continue;
		while (!*earlier->part || !covers(earlier, first, path->part))
			earlier++;
		if (earlier == path)
			add_part(line, first, path->part);
	}
	buf_putc(line->buf, '}');
}

static void make_line(struct template *template, const struct paths *paths, const struct row *row)
{
	struct buf *buf = &template->text;
	const struct line line = { template, buf, row, paths->at + paths->count };
	bool done[SIDES][HOLDERS] = {};
	enum side side = SIDE_NONE;

	template_start(template, row);
	buf_putc(buf, '{');
	for (const struct path *path = paths->at; path < line.end; path++) {
		if (path->side != side) {
			buf_puts(buf, side ? "}" : "");
			side = path->side;
			open_object(buf, side_names[side]);
		}
		if (!group_names[path->field->holder])
			add_value(&line, path);
		else if (!done[side][path->field->holder])
			add_group(&line, path);
		done[side][path->field->holder] = true;
	}
	buf_puts(buf, side ? "}}\n" : "}\n");
}

static struct template *template_of(struct jsonlines *last, const struct device *dev)
{
	for (size_t i = 0; i < last->count; i++)
		if (last->at[i].device == dev)
			return &last->at[i];
	if (last->count == TEMPLATES_LIMIT)
		return &last->at[last->count - 1];
	last->at = xreallocarray(last->at, last->count + 1, sizeof(*last->at));
	last->at[last->count] = (struct template){};
	return &last->at[last->count++];
}

void jsonline_row(struct buf *buf, struct jsonlines *last, const struct paths *paths,
		  const struct row *row)
{
	struct template *template = template_of(last, row->device);

	if (!template_update(template, row))
		make_line(template, paths, row);
	buf_add(buf, template->text.data, template->text.len);
}

void jsonlines_free(struct jsonlines *last)
{
	for (size_t i = 0; i < last->count; i++)
		template_free(&last->at[i]);
	free(last->at);
}
