// SPDX-License-Identifier: MIT
#include "cmd/stat/pick.h"

#define NAMES "type, device, bus_id, driver"

struct parser {
	struct picks *picks;
	bool compare;
};

void picks_add(struct picks *picks, const struct pick *pick)
{
	for (size_t i = 0; i < picks->count; i++) {
		const struct pick *old = &picks->at[i];

		if (old->field == pick->field && old->side == pick->side &&
		    old->group == pick->group && old->key == pick->key &&
		    !strcmp(old->part, pick->part))
			return;
	}
	picks->at = xreallocarray(picks->at, picks->count + 1, sizeof(*pick));
	picks->at[picks->count++] = *pick;
}

static bool find_key(struct pick *pick, const char *name)
{
	for (size_t i = 0; (pick->key = figure_key(pick->group, i)); i++)
		if (!strcmp(pick->key, name))
			return true;
	return false;
}

/* @path is KEY, GROUP, GROUP.PART or GROUP.PART.KEY, and is cut up here. */
static bool find_figures(struct pick *pick, char *path)
{
	const char *group, *part;

	if (find_key(pick, path))
		return true;
	group = strsep(&path, ".");
	do {
		if (++pick->group == GROUPS)
			return false;
	} while (strcmp(group, group_keys[pick->group]) != 0);

	part = strsep(&path, ".") ?: "*";
	if (!*part || !memccpy(pick->part, strcmp(part, "*") != 0 ? part : "", 0, NAME_SIZE))
		return false;
	if (pick->group == GROUP_FREQUENCIES && pick->part[strspn(pick->part, "0123456789")])
		return false;
	return !path || find_key(pick, path);
}

static void add_side(struct picks *picks, enum side side)
{
	for (enum figure_group group = GROUP_DEVICE; group < GROUPS; group++)
		picks_add(picks, &(struct pick){ .side = side, .group = group });
}

/* In a comparison, a path may start with a side; without one it is of all three. */
static bool add_path(void *context, char *path)
{
	const struct parser *parser = context;
	int from = FIRST, to = parser->compare ? DIFFERENCE : FIRST;
	struct pick pick = {};

	pick.field = field_find(SCOPE_ROW, path) ?: field_find(SCOPE_DEVICE, path);
	if (pick.field) {
		picks_add(parser->picks, &pick);
		return pick.field->kind == KIND_TEXT;
	}
	for (int side = FIRST; parser->compare && side < SIDES && from != to; side++) {
		size_t len = strlen(side_keys[side]);

		if (!strcmp(path, side_keys[side])) {
			add_side(parser->picks, side);
			return true;
		}
		if (!strncmp(path, side_keys[side], len) && path[len] == '.') {
			path += len + 1;
			from = side;
			to = side;
		}
	}
	if (!find_figures(&pick, path))
		return false;
	for (; from <= to; from++) {
		pick.side = from;
		picks_add(parser->picks, &pick);
	}
	return true;
}

int picks_parse(struct picks *picks, const char *paths, bool compare)
{
	const char *bad = paths_each(paths ?: NAMES, add_path, &(struct parser){ picks, compare });
	struct buf valid = {};
	const char *key;

	for (int side = FIRST; !paths && side < (compare ? SIDES : 1); side++)
		add_side(picks, side);
	if (!bad)
		return 0;

	buf_puts(&valid, NAMES);
	for (enum figure_group group = GROUP_DEVICE; group < GROUPS; group++) {
		for (size_t i = 0; (key = figure_key(group, i)); i++) {
			buf_puts(&valid, ", ");
			figure_path(&valid, group, group == GROUP_FREQUENCIES ? "HZ" : "NAME", key);
		}
	}
	return fail_path(bad, &valid);
}

bool pick_covers(const struct pick *pick, enum side side, const struct figure *figure)
{
	return !pick->field && pick->side == side && pick->group == figure->group &&
	       (!pick->key || pick->key == figure->key) &&
	       (!*pick->part || !strcmp(pick->part, figure->part));
}
