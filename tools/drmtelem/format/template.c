// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "format/template.h"

/* One value of the line */
struct slot {
	size_t start, len;	/* of its text */
	enum holder holder;
	enum unit unit;
	size_t offset;		/* from the start of the holder, or of its first part */
	uint64_t bits;		/* the uint64_t or double that was printed, */
	char *text;		/* or a copy of the UNIT_TEXT */
};

static void forget_slots(struct template *template)
{
	while (template->count)
		free(template->slots[--template->count].text);
}

void template_start(struct template *template, const struct row *row)
{
	forget_slots(template);
	template->text.len = 0;
	template->device = row->device;
	template->reusable = !row->second;
	template->has_body = row->body;
	for (enum holder group = IN_FREQUENCY; group < HOLDERS; group++) {
		template->parts[group].count = 0;
		parts_append(&template->parts[group], &row->parts[group]);
	}
}

static void remember(struct slot *slot, const void *at)
{
	if (slot->unit == UNIT_TEXT) {
		free(slot->text);
		slot->text = xstrdup(*(const char *const *)at);
	} else {
		memcpy(&slot->bits, at, sizeof(slot->bits));
	}
}

static bool has_changed(const struct slot *slot, const void *at)
{
	const char *text;

	if (slot->unit != UNIT_TEXT)
		return memcmp(&slot->bits, at, sizeof(slot->bits)) != 0;
	text = *(const char *const *)at;
	return text && slot->text ? strcmp(text, slot->text) != 0 : text != slot->text;
}

void template_add_value(struct template *template, const struct row *row, const struct path *path)
{
	const char *at = row_locate(row, path);
	size_t start = template->text.len;
	struct slot *slot;

	value_print(&template->text, row_value(row, path), FORMAT_JSON);
	/* A value whose holder is missing stays null for as long as the keys stay the same. */
	if (!at)
		return;

	if (template->count == template->room) {
		template->room = 2 * template->room + 32;
		template->slots = xreallocarray(template->slots, template->room, sizeof(*slot));
	}
	slot = &template->slots[template->count++];
	*slot = (struct slot){
		.start = start,
		.len = template->text.len - start,
		.holder = path->field->holder,
		.unit = path->field->unit,
		.offset = at - (const char *)row_holder(row, path->field->holder),
	};
	remember(slot, at);
}

static bool has_same_keys(const struct template *template, const struct row *row)
{
	if (!template->reusable || row->second || template->device != row->device ||
	    template->has_body != !!row->body)
		return false;
	for (enum holder group = IN_FREQUENCY; group < HOLDERS; group++) {
		const struct dt_parts *old = &template->parts[group], *new = &row->parts[group];

		if (old->count != new->count)
			return false;
		for (size_t i = 0; i < old->count; i++)
			if (strcmp(old->at[i].name, new->at[i].name) != 0)
				return false;
	}
	return true;
}

/* Put the value at @at in place of @slot's. */
static void replace(struct template *template, struct slot *slot, const void *at)
{
	struct buf *text = &template->text, *value = &template->value;

	remember(slot, at);
	value->len = 0;
	/* Most values that change are whole numbers, and this is the shortest way to print one. */
	if (slot->unit >= UNIT_COUNT && slot->unit < UNIT_PERCENT && slot->bits != UNKNOWN)
		buf_u64(value, slot->bits);
	else
		value_print(value, value_at(at, slot->unit), FORMAT_JSON);

	if (value->len != slot->len) {
		size_t end = slot->start + slot->len;

		buf_reserve(text, value->len);
		memmove(text->data + slot->start + value->len, text->data + end, text->len - end);
		text->len += value->len - slot->len;
		for (size_t i = slot - template->slots + 1; i < template->count; i++)
			template->slots[i].start += value->len - slot->len;
		slot->len = value->len;
	}
	memcpy(text->data + slot->start, value->data, value->len);
}

bool template_update(struct template *template, const struct row *row)
{
	struct slot *slot = template->slots;
	const char *holders[HOLDERS];

	if (!has_same_keys(template, row))
		return false;
	for (enum holder holder = 0; holder < HOLDERS; holder++)
		holders[holder] = row_holder(row, holder);
	for (size_t left = template->count; left; left--, slot++)
		if (has_changed(slot, holders[slot->holder] + slot->offset))
			replace(template, slot, holders[slot->holder] + slot->offset);
	return true;
}

void template_free(struct template *template)
{
	forget_slots(template);
	free(template->slots);
	for (enum holder group = IN_FREQUENCY; group < HOLDERS; group++)
		free(template->parts[group].at);
	buf_free(&template->text);
	buf_free(&template->value);
}
