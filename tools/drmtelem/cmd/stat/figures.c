// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdio.h>

#include "cmd/stat/figures.h"

const char *const group_keys[GROUPS] = { NULL, "frequencies", "engines", "regions" };
const char *const side_keys[SIDES] = { "first", "second", "difference" };

struct meaning {
	const char *key, *label;
	enum unit unit;
};

#define MAX_MEANINGS 11

/* In the order of the values that the functions below give. */
static const struct meaning meanings[GROUPS][MAX_MEANINGS] = {
	[GROUP_DEVICE] = {
		{ "duration_ns", "duration", UNIT_NS },
		{ "load_mean_percent", "mean load", UNIT_PERCENT },
		{ "load_p95_percent", "p95 load", UNIT_PERCENT },
		{ "load_peak_percent", "peak load", UNIT_PERCENT },
		{ "busy_ns", "busy time", UNIT_NS },
		{ "busy_cycles", "work in cycles", UNIT_CYCLES },
		{ "suspended_ns", "time asleep", UNIT_NS },
		{ "throttled_ns", "time throttled", UNIT_NS },
		{ "windows", "windows", UNIT_COUNT },
		{ "windows_lost", "windows lost", UNIT_COUNT },
		{ "freq_mean_hz", "mean frequency", UNIT_HZ },
	},
	[GROUP_FREQUENCIES] = {
		{ "time_ns", "time at", UNIT_NS },
	},
	[GROUP_ENGINES] = {
		{ "load_mean_percent", "mean load of", UNIT_PERCENT },
		{ "busy_ns", "busy time of", UNIT_NS },
	},
	[GROUP_REGIONS] = {
		{ "used_peak_bytes", "peak use of", UNIT_BYTES },
		{ "total_bytes", "size of", UNIT_BYTES },
	},
};

struct values {
	bool known;
	double at[MAX_MEANINGS];
};

static double real(uint64_t number)
{
	return number == UNKNOWN ? NAN : (double)number;
}

static struct values device_values(const struct summary *s)
{
	if (!s)
		return (struct values){};
	return (struct values){ true, {
		real(s->duration_ns), mean_value(&s->load), summary_load_quantile(s, 0.95),
		s->load_peak, real(s->busy_ns), real(s->busy_cycles), real(s->suspended_ns),
		real(s->throttled_ns), real(s->windows), real(s->lost), mean_value(&s->freq),
	} };
}

static struct values frequency_values(const struct summary *s, uint64_t hz)
{
	struct values values = { .known = s && s->n_freqs };

	for (size_t i = 0; s && i < s->n_freqs; i++)
		if (s->freqs[i].hz == hz)
			values.at[0] = real(s->freqs[i].time_ns);
	return values;
}

static const struct part_summaries *parts_of(const struct summary *s, enum figure_group group)
{
	static const struct part_summaries none;

	if (!s)
		return &none;
	return group == GROUP_ENGINES ? &s->engines : &s->regions;
}

static struct values part_values(const struct summary *s, enum figure_group group, const char *name)
{
	const struct part_summary *part = summary_part(parts_of(s, group), name);

	if (!part)
		return (struct values){};
	if (group == GROUP_ENGINES)
		return (struct values){ true, { mean_value(&part->load), real(part->busy_ns) } };
	return (struct values){ true, { real(part->peak_bytes), real(part->total_bytes) } };
}

static void add(struct figures *figures, enum figure_group group, const char *part,
		struct values first, struct values second)
{
	for (size_t i = 0; i < MAX_MEANINGS && meanings[group][i].key; i++) {
		const struct meaning *meaning = &meanings[group][i];
		struct figure figure = {
			.group = group,
			.key = meaning->key,
			.label = meaning->label,
			.unit = meaning->unit,
			.value[FIRST] = first.known ? first.at[i] : NAN,
			.value[SECOND] = second.known ? second.at[i] : NAN,
		};

		figure.value[DIFFERENCE] = figure.value[SECOND] - figure.value[FIRST];
		snprintf(figure.part, sizeof(figure.part), "%s", part);
		figures->at = xreallocarray(figures->at, figures->count + 1, sizeof(figure));
		figures->at[figures->count++] = figure;
	}
}

/* The lowest frequency in @s that is at least @hz, or UNKNOWN. */
static uint64_t frequency_from(const struct summary *s, uint64_t hz)
{
	for (size_t i = 0; s && i < s->n_freqs; i++)
		if (s->freqs[i].hz >= hz)
			return s->freqs[i].hz;
	return UNKNOWN;
}

static void add_parts(struct figures *figures, enum figure_group group, const struct summary *first,
		      const struct summary *second)
{
	const struct part_summaries *lists[] = { parts_of(first, group), parts_of(second, group) };

	for (int side = FIRST; side <= SECOND; side++) {
		for (size_t i = 0; i < lists[side]->count; i++) {
			const char *name = lists[side]->at[i].name;

			if (side == FIRST || !summary_part(lists[FIRST], name))
				add(figures, group, name, part_values(first, group, name),
				    part_values(second, group, name));
		}
	}
}

struct figures figures_of(const struct summary *first, const struct summary *second)
{
	struct figures figures = {};
	char name[NAME_SIZE];

	add(&figures, GROUP_DEVICE, "", device_values(first), device_values(second));
	for (uint64_t hz = 0;; hz++) {
		hz = min_u64(frequency_from(first, hz), frequency_from(second, hz));
		if (hz == UNKNOWN)
			break;
		snprintf(name, sizeof(name), "%ju", (uintmax_t)hz);
		add(&figures, GROUP_FREQUENCIES, name, frequency_values(first, hz),
		    frequency_values(second, hz));
	}
	add_parts(&figures, GROUP_ENGINES, first, second);
	add_parts(&figures, GROUP_REGIONS, first, second);
	return figures;
}

void figures_need(struct figures *figures, enum figure_group group, const char *part)
{
	for (size_t i = 0; i < figures->count; i++)
		if (figures->at[i].group == group && !strcmp(figures->at[i].part, part))
			return;
	add(figures, group, part, (struct values){}, (struct values){});
}

const char *figure_key(enum figure_group group, size_t index)
{
	return index < MAX_MEANINGS ? meanings[group][index].key : NULL;
}

void figure_path(struct buf *out, enum figure_group group, const char *part, const char *key)
{
	if (group != GROUP_DEVICE)
		buf_printf(out, "%s.%s.", group_keys[group], part);
	buf_puts(out, key);
}

uint64_t figure_steps(const struct figure *figure, enum side side)
{
	double size = fabs(figure->value[side]) * (figure->unit == UNIT_PERCENT ? 10 : 1) + 0.5;

	return size < 0x1p64 ? (uint64_t)size : UNKNOWN - 1;
}

void figure_print(struct buf *out, const struct figure *figure, enum side side, const char *unknown)
{
	if (isnan(figure->value[side])) {
		buf_puts(out, unknown);
		return;
	}
	if (figure->value[side] < 0 && figure_steps(figure, side))
		buf_putc(out, '-');
	buf_fixed(out, figure_steps(figure, side), figure->unit == UNIT_PERCENT);
}
