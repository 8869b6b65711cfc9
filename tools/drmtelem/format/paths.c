// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "base/error.h"
#include "format/paths.h"

#define NAMES_SHOWN 32

/* Add @path with the part name @part, unless @paths already has it. */
static void add(struct paths *paths, struct path path, const char *part)
{
	for (size_t i = 0; i < paths->count; i++) {
		if (paths->at[i].field == path.field && paths->at[i].side == path.side &&
		    !strcmp(paths->at[i].part, part)) {
			paths->at[i].named |= path.named;
			return;
		}
	}
	memccpy(path.part, part, 0, sizeof(path.part));
	paths->at = xreallocarray(paths->at, paths->count + 1, sizeof(path));
	paths->at[paths->count++] = path;
}

/* Whether FIELD or GROUP[.PART[.FIELD]] in @words names @field. Empty @words name any field. */
static bool names(char *const words[3], const struct field *field)
{
	const char *group = group_names[field->holder], *part = words[1];

	if (!words[0])
		return true;
	if (!group)
		return !part && !strcmp(words[0], field->name);
	if (part && field->holder == IN_FREQUENCY && strcmp(part, "*") != 0 &&
	    part[strspn(part, "0123456789")])
		return false;
	return !strcmp(words[0], group) && (!part || (*part && strlen(part) < DT_NAME_SIZE)) &&
	       (!words[2] || !strcmp(words[2], field->name));
}

/* Add the paths that one list item names, and return whether there are any. Modifies @text. */
static bool add_item(struct paths *paths, const struct field *fields, char *text, size_t item,
		     bool compare)
{
	enum side from = SIDE_NONE, to = compare ? SIDE_DIFFERENCE : SIDE_NONE;
	char *words[3] = { strsep(&text, ".") };
	bool found = false;

	for (enum side side = SIDE_FIRST; compare && words[0] && side < SIDES; side++) {
		if (!strcmp(words[0], side_names[side])) {
			from = side;
			to = side;
			words[0] = strsep(&text, ".");
			break;
		}
	}
	words[1] = strsep(&text, ".");
	words[2] = text;

	for (struct path path = { .side = from, .item = item }; path.side <= to; path.side++) {
		for (path.field = fields; path.field->name; path.field++) {
			/* In a comparison, figures have a side; the type and the names do not. */
			bool is_name = path.field->holder < IN_BODY;

			if (!names(words, path.field) || (compare && is_name != !path.side))
				continue;
			path.named = words[group_names[path.field->holder] ? 2 : 0];
			add(paths, path, words[1] && strcmp(words[1], "*") != 0 ? words[1] : "");
			found = true;
		}
	}
	return found;
}

static int fail_unknown(const struct field *field, const char *item, size_t len)
{
	struct buf valid = {};

	for (; field->name; field++) {
		buf_puts(&valid, valid.len ? ", " : "");
		if (group_names[field->holder])
			buf_printf(&valid, "%s.%s.", group_names[field->holder],
				   field->holder == IN_FREQUENCY ? "HZ" : "NAME");
		buf_puts(&valid, field->name);
	}
	fail("unknown field '%.*s'; choose from %s", (int)len, item, buf_str(&valid));
	buf_free(&valid);
	return -1;
}

int paths_parse(struct paths *paths, const struct field *fields, const char *list,
		unsigned int flags)
{
	if (!list)
		add_item(paths, fields, NULL, 0, flags & PATHS_SIDES);
	for (size_t item = 0; list; item += !!(flags & PATHS_BY_ITEM)) {
		const char *start = list + strspn(list, " ");
		size_t len = strcspn(start, ",");
		char *text = must(strndup(start, len));
		/* jq writes a path with a dot at its start, so allow that. */
		bool found = add_item(paths, fields, text + (*text == '.'), item,
				      flags & PATHS_SIDES);

		free(text);
		if (!found)
			return fail_unknown(fields, start, len);
		list = start[len] ? start + len + 1 : NULL;
	}
	return 0;
}

static bool expands_with(const struct path *path, const struct path *first)
{
	return path->field->holder == first->field->holder && !*path->part &&
	       path->side == first->side && path->item == first->item;
}

void paths_expand(struct paths *columns, const struct paths *wanted,
		  const struct dt_parts parts[HOLDERS])
{
	const struct path *end = wanted->at + wanted->count;

	for (const struct path *path = wanted->at; path < end; path++) {
		const struct dt_parts *each = &parts[path->field->holder];

		if (!group_names[path->field->holder] || *path->part) {
			add(columns, *path, path->part);
			continue;
		}
		for (size_t i = 0; i < each->count; i++)
			for (const struct path *p = path; p < end && expands_with(p, path); p++)
				add(columns, *p, each->at[i].name);
	}
}

void parts_print_names(struct buf *buf, const struct dt_parts *parts)
{
	for (size_t i = 0; i < parts->count && i < NAMES_SHOWN; i++)
		buf_printf(buf, "%s%s", i ? ", " : "", parts->at[i].name);
	if (parts->count > NAMES_SHOWN)
		buf_printf(buf, " and %zu more", parts->count - NAMES_SHOWN);
	buf_puts(buf, parts->count ? "" : "none");
}

void paths_warn_missing(const struct paths *wanted, const struct dt_parts parts[HOLDERS])
{
	struct buf text = {};

	for (size_t i = 0; i < wanted->count; i++) {
		const struct path *path = &wanted->at[i], *first = wanted->at;
		enum holder group = path->field->holder;

		while (first->field->holder != group || strcmp(first->part, path->part) != 0)
			first++;
		if (first != path || !*path->part || dt_parts_find(&parts[group], path->part))
			continue;
		buf_printf(&text, "%s%s.%s (%s found: ", text.len ? " or " : "",
			   group_names[group], path->part, group_names[group]);
		parts_print_names(&text, &parts[group]);
		buf_putc(&text, ')');
	}
	if (text.len)
		warning("--fields: no selected device has %s", buf_str(&text));
	buf_free(&text);
}

void path_print(struct buf *buf, const struct path *path, enum format format)
{
	struct buf name = {};

	if (path->side)
		buf_printf(&name, "%s.", side_names[path->side]);
	if (*path->part)
		buf_printf(&name, "%s.%s.", group_names[path->field->holder], path->part);
	buf_puts(&name, path->field->name);
	value_print(buf, (struct value){ .text = buf_str(&name) }, format);
	buf_free(&name);
}
