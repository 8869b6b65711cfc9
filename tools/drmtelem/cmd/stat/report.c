// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "base/units.h"
#include "cmd/stat/report.h"

#define FIGURE(key, member, in, words) FIELD(key, IN_BODY, summary, member, in, .label = (words))

/* These names never change. */
static const struct field stat_fields[] = {
	NAME_FIELDS,
	FIGURE("duration_ns", duration_ns, UNIT_NS, "duration"),
	FIGURE("load_mean_percent", load_mean, UNIT_PERCENT, "mean load"),
	FIGURE("load_p95_percent", load_p95, UNIT_PERCENT, "p95 load"),
	FIGURE("load_peak_percent", load_peak, UNIT_PERCENT, "peak load"),
	FIGURE("busy_ns", busy_ns, UNIT_NS, "busy time"),
	FIGURE("busy_cycles", busy_cycles, UNIT_CYCLES, "work in cycles"),
	FIGURE("suspended_ns", suspended_ns, UNIT_NS, "time asleep"),
	FIGURE("throttled_ns", throttled_ns, UNIT_NS, "time throttled"),
	FIGURE("windows", windows, UNIT_COUNT, "windows"),
	FIGURE("windows_lost", lost, UNIT_COUNT, "windows lost"),
	FIGURE("freq_mean_hz", freq_mean, UNIT_MEAN_HZ, "mean frequency"),
	FIELD("time_ns", IN_FREQUENCY, dt_part, busy_ns, UNIT_NS, .label = "time at"),
	FIELD("load_mean_percent", IN_ENGINE, dt_part, load_percent, UNIT_PERCENT,
	      .label = "mean load of"),
	ENGINE_FIELD(busy_ns, UNIT_NS, .label = "busy time of"),
	FIELD("used_peak_bytes", IN_REGION, dt_part, used_bytes, UNIT_BYTES,
	      .label = "peak use of"),
	REGION_FIELD(total_bytes, UNIT_BYTES, .label = "size of"),
	{}
};

/* JSON has the device's names first, in the order of --fields, then each side as in the table. */
static int json_order(const void *a, const void *b)
{
	const struct path *x = a, *y = b;
	bool names = x->field->holder < IN_BODY && y->field->holder < IN_BODY;

	return (int)x->side - (int)y->side ?: (names ? 0 : (int)(x->field - y->field)) ?:
	       (int)x->item - (int)y->item;
}

int report_init(struct output *out, const struct output_style *style, bool compare)
{
	if (output_init(out, style, stat_fields, NULL, PATHS_BY_ITEM | (compare ? PATHS_SIDES : 0)))
		return -1;
	if (style->format == FORMAT_JSON && style->fields)
		qsort(out->wanted.at, out->wanted.count, sizeof(struct path), json_order);
	return 0;
}

/* The first frequency in @summary that is at least @hz; an unknown one if there is none. */
static struct residency frequency_from(const struct summary *summary, uint64_t hz)
{
	for (size_t i = 0; summary && i < summary->n_freqs; i++)
		if (summary->freqs[i].hz >= hz)
			return summary->freqs[i];
	return (struct residency){ UNKNOWN, UNKNOWN };
}

/* A side that has a clock spent no time at the frequencies that only the other side has. */
static void add_frequencies(struct row rows[2], const struct pair *pair)
{
	char name[DT_NAME_SIZE];

	for (uint64_t hz = 0;; hz++) {
		struct residency next[] = {
			frequency_from(pair->of[0], hz), frequency_from(pair->of[1], hz)
		};

		hz = min_u64(next[0].hz, next[1].hz);
		if (hz == UNKNOWN)
			return;
		snprintf(name, sizeof(name), "%ju", (uintmax_t)hz);
		for (int side = 0; side < 2; side++) {
			struct dt_part *part = parts_add(&rows[side].parts[IN_FREQUENCY], name);

			if (pair->of[side] && pair->of[side]->n_freqs)
				part->busy_ns = next[side].hz == hz ? next[side].time_ns : 0;
		}
	}
}

/* The first row decides what is printed, so it gets the names of both sides' parts. */
static void add_parts(struct row rows[2], int side, enum holder group, const struct dt_parts *parts)
{
	for (size_t i = 0; i < parts->count; i++) {
		*parts_add(&rows[side].parts[group], "") = parts->at[i];
		parts_need(&rows[0].parts[group], parts->at[i].name, SIZE_MAX);
	}
}

/* These rows own their parts: end them with free_rows(). */
static void make_rows(struct row rows[2], const struct pair *pair, bool compare, struct output *out)
{
	const struct paths *wanted = &out->wanted;

	rows[0] = (struct row){
		.type = compare ? "comparison" : "stat",
		.device = (pair->of[0] ?: pair->of[1])->dev,
		.body = pair->of[0],
		.second = &rows[1],
	};
	rows[1] = (struct row){ .body = pair->of[1] };
	add_frequencies(rows, pair);
	for (int side = 0; side < 2; side++) {
		if (!pair->of[side])
			continue;
		add_parts(rows, side, IN_ENGINE, &pair->of[side]->engines);
		add_parts(rows, side, IN_REGION, &pair->of[side]->regions);
	}
	output_note(out, rows[0]);
	/* A part that --fields names is in every row, even if it is unknown. */
	for (size_t i = 0; i < wanted->count; i++)
		if (*wanted->at[i].part)
			parts_need(&rows[0].parts[wanted->at[i].field->holder], wanted->at[i].part,
				   SIZE_MAX);
}

static void free_rows(struct row rows[2])
{
	for (enum holder group = IN_FREQUENCY; group < HOLDERS; group++) {
		free(rows[0].parts[group].at);
		free(rows[1].parts[group].at);
	}
}

static void add_csv_line(struct buf *text, const struct row *row, struct path path, bool compare)
{
	const char *const names[] = { row->device->name, row->device->bus_id, row->device->driver };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		text_csv(text, names[i] ?: "");
		buf_putc(text, ',');
	}
	path_print(text, &path, FORMAT_CSV);
	for (path.side = SIDE_FIRST; path.side < (compare ? SIDES : SIDE_SECOND); path.side++) {
		buf_putc(text, ',');
		value_print(text, row_value(row, &path), FORMAT_CSV);
	}
	buf_putc(text, '\n');
}

static void add_table_line(struct table *table, const struct row *row, struct path path,
			   bool compare)
{
	struct buf *cell = table_cell(table, ALIGN_LEFT);
	double first = row_real(row, &path), change;

	buf_printf(cell, "  %s%s", path.field->label, *path.part ? " " : "");
	if (path.field->holder == IN_FREQUENCY)
		text_hertz(cell, strtoull(path.part, NULL, 10));
	else
		text_terminal(cell, path.part);
	for (path.side = SIDE_FIRST; path.side < (compare ? SIDES : SIDE_SECOND); path.side++)
		value_print_rounded(table_cell(table, ALIGN_RIGHT), row_value(row, &path));

	/* A difference of loads is in points, and a percentage of that would mislead. */
	path.side = SIDE_DIFFERENCE;
	change = row_real(row, &path);
	if (path.field->unit != UNIT_PERCENT && first > 0 && fabs(change) > 0)
		buf_printf(table_cell(table, ALIGN_RIGHT), "(%+.1f%%)", 100 * change / first);
	table_end_row(table);
}

static void add_title(struct output *out, const struct device *dev, const char *const *inputs)
{
	struct buf title = {};

	buf_puts(&out->text, out->text.len ? "\n" : "");
	buf_printf(&title, "%s (%s, %s)", dev->name, dev->driver ?: "-", dev->bus_id ?: "-");
	text_terminal(&out->text, buf_str(&title));
	buf_putc(&out->text, '\n');
	buf_free(&title);

	if (inputs && !out->style.no_header) {
		table_cell(&out->table, ALIGN_LEFT);
		text_terminal(table_cell(&out->table, ALIGN_RIGHT), inputs[0]);
		text_terminal(table_cell(&out->table, ALIGN_RIGHT), inputs[1]);
		buf_puts(table_cell(&out->table, ALIGN_RIGHT), side_names[SIDE_DIFFERENCE]);
		table_end_row(&out->table);
	}
}

/* Without --fields each figure gets a line, since devices can have different figures. */
static void add_lines(struct output *out, const struct row *row, const char *const *inputs)
{
	struct paths all = {}, figures = {};

	if (out->style.format == FORMAT_TABLE)
		add_title(out, row->device, inputs);
	else if (!out->text.len && !out->style.no_header)
		buf_printf(&out->text, "device,bus_id,driver,field,%s\n",
			   inputs ? "first,second,difference" : "value");

	paths_parse(&all, stat_fields, NULL, 0);
	paths_expand(&figures, &all, row->parts);
	for (size_t i = 0; i < figures.count; i++) {
		if (figures.at[i].field->holder < IN_BODY)
			continue;
		if (out->style.format == FORMAT_TABLE)
			add_table_line(&out->table, row, figures.at[i], inputs);
		else
			add_csv_line(&out->text, row, figures.at[i], inputs);
	}
	output_render(out);
	table_free(&out->table);
	free(figures.at);
	free(all.at);
}

void report_print(struct output *out, const struct pair *pairs, size_t count,
		  const char *const *inputs)
{
	struct row rows[2];

	for (size_t i = 0; out->style.fields && i < count; i++) {
		make_rows(rows, &pairs[i], inputs, out);
		output_plan(out, rows[0]);
		free_rows(rows);
	}
	for (size_t i = 0; i < count; i++) {
		make_rows(rows, &pairs[i], inputs, out);
		if (out->style.fields || out->style.format == FORMAT_JSON)
			output_row(out, rows[0]);
		else
			add_lines(out, &rows[0], inputs);
		free_rows(rows);
	}
	output_render(out);
}
