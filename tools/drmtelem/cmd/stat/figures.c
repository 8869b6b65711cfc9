// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>

#include "cmd/stat/figures.h"

#define FIGURE(key, member, in, words) FIELD(key, IN_BODY, summary, member, in, .label = (words))

/* These names never change. Add a new one to later_figures[] too. */
#define FIGURES(...) { \
	__VA_ARGS__, \
	FIGURE("duration_ns", duration_ns, UNIT_NS, "duration"), \
	FIGURE("load_mean_percent", load_mean, UNIT_PERCENT, "mean load"), \
	FIGURE("load_p95_percent", load_p95, UNIT_PERCENT, "p95 load"), \
	FIGURE("load_peak_percent", load_peak, UNIT_PERCENT, "peak load"), \
	FIGURE("saturated_ns", saturation.total_ns, UNIT_NS, "time saturated"), \
	FIGURE("saturated_longest_ns", saturation.longest_ns, UNIT_NS, "longest saturated"), \
	FIGURE("busy_ns", busy_ns, UNIT_NS, "busy time"), \
	FIGURE("busy_cycles", busy_cycles, UNIT_CYCLES, "work in cycles"), \
	FIGURE("suspended_ns", suspended_ns, UNIT_NS, "time asleep"), \
	FIGURE("throttled_ns", throttled_ns, UNIT_NS, "time throttled"), \
	FIGURE("windows", windows, UNIT_COUNT, "windows"), \
	FIGURE("windows_lost", lost, UNIT_COUNT, "windows lost"), \
	FIGURE("cpu_load_mean_percent", cpu_load_mean, UNIT_PERCENT, "mean CPU load"), \
	FIGURE("cpu_busiest_load_mean_percent", cpu_busiest_mean, UNIT_PERCENT, "busiest CPU"), \
	FIGURE("freq_changes", clocks.changes, UNIT_COUNT, "changes of clock"), \
	FIGURE("freq_mean_hz", freq_mean, UNIT_MEAN_HZ, "mean frequency"), \
	FIELD("time_ns", IN_FREQUENCY, dt_part, busy_ns, UNIT_NS, .label = "time at"), \
	FIELD("time_percent", IN_FREQUENCY, dt_part, load_percent, UNIT_PERCENT), \
	FIELD("load_mean_percent", IN_ENGINE, dt_part, load_percent, UNIT_PERCENT, \
	      .label = "mean load of"), \
	ENGINE_FIELD(busy_ns, UNIT_NS, .label = "busy time of"), \
	FIELD("used_peak_bytes", IN_REGION, dt_part, used_bytes, UNIT_BYTES, \
	      .label = "peak use of"), \
	REGION_FIELD(total_bytes, UNIT_BYTES, .label = "size of"), \
	{} \
}

const struct field stat_fields[] = FIGURES(NAME_FIELDS);
const struct field input_fields[] = FIGURES(NAME_FIELDS, FIGURE("input", input, UNIT_TEXT, NULL));

/* In the order of their columns and lines in CSV. A new one goes at the very end. */
static const char *const later_figures[] = {
	"saturated_ns", "saturated_longest_ns", "freq_changes", "cpu_load_mean_percent",
	"cpu_busiest_load_mean_percent", "time_percent",
};

bool is_share(const struct field *field)
{
	return field->holder == IN_FREQUENCY && field->unit == UNIT_PERCENT;
}

/* From 1 for the first of later_figures[]. It is 0 for other paths, and for one that is named. */
static size_t lateness(const struct path *path)
{
	for (size_t i = 0; !path->named && i < ARRAY_SIZE(later_figures); i++)
		if (!strcmp(path->field->name, later_figures[i]))
			return i + 1;
	return 0;
}

void figures_keep_places(struct paths *paths)
{
	struct path *sorted = xreallocarray(NULL, paths->count, sizeof(*sorted));
	size_t count = 0;

	for (size_t turn = 0; turn <= ARRAY_SIZE(later_figures); turn++) {
		for (size_t i = 0; i < paths->count; i++) {
			struct path path = paths->at[i];

			/* "frequencies.HZ" is one value, which a script may read as such. */
			if (lateness(&path) != turn || (turn && *path.part))
				continue;
			/* Or paths_expand() would mix it with the paths of its item. */
			if (turn)
				path.item = SIZE_MAX - turn;
			sorted[count++] = path;
		}
	}
	free(paths->at);
	*paths = (struct paths){ sorted, count };
}

/* An input that has a clock spent no time at the frequencies that only the others have. */
static void add_frequencies(struct row *rows, const struct match *match, size_t n_inputs)
{
	static const struct clocks none;
	const struct clocks *clocks[INPUTS_LIMIT];
	size_t next[INPUTS_LIMIT] = {};
	char name[DT_NAME_SIZE];

	for (size_t i = 0; i < n_inputs; i++)
		clocks[i] = match->of[i] ? &match->of[i]->clocks : &none;
	for (;;) {
		uint64_t hz = UNKNOWN;

		for (size_t i = 0; i < n_inputs; i++)
			if (next[i] < clocks[i]->count)
				hz = min_u64(hz, clocks[i]->at[next[i]].hz);
		if (hz == UNKNOWN)
			return;
		snprintf(name, sizeof(name), "%ju", (uintmax_t)hz);
		for (size_t i = 0; i < n_inputs; i++) {
			struct dt_part *part = parts_add(&rows[i].parts[IN_FREQUENCY], name);

			if (!clocks[i]->count)
				continue;
			part->busy_ns = 0;
			if (next[i] < clocks[i]->count && clocks[i]->at[next[i]].hz == hz)
				part->busy_ns = clocks[i]->at[next[i]++].time_ns;
			part->load_percent = 100 * ((double)part->busy_ns / clocks[i]->time_ns);
		}
	}
}

static void add_parts(struct row *rows, size_t n_inputs, size_t owner, enum holder group,
		      const struct dt_parts *parts)
{
	for (size_t p = 0; p < parts->count; p++) {
		for (size_t i = 0; i < n_inputs; i++) {
			struct dt_part *part = parts_need(&rows[i].parts[group], parts->at[p].name,
							  SIZE_MAX);

			if (i == owner)
				*part = parts->at[p];
		}
	}
}

void rows_make(struct row *rows, const struct match *match, size_t n_inputs, struct output *out)
{
	const struct device *dev = NULL;

	for (size_t i = 0; i < n_inputs && !dev; i++)
		dev = match->of[i] ? match->of[i]->dev : NULL;
	for (size_t i = 0; i < n_inputs; i++)
		rows[i] = (struct row){
			.type = n_inputs == 2 ? "comparison" : "stat",
			.device = match->of[i] ? match->of[i]->dev : dev,
			.body = match->of[i],
			.second = !i && n_inputs > 1 ? &rows[1] : NULL,
		};
	add_frequencies(rows, match, n_inputs);
	for (size_t i = 0; i < n_inputs; i++) {
		if (!match->of[i])
			continue;
		add_parts(rows, n_inputs, i, IN_ENGINE, &match->of[i]->engines);
		add_parts(rows, n_inputs, i, IN_REGION, &match->of[i]->regions);
	}
	output_note(out, rows[0]);

	/* A part that --fields names is in every row, even if it is unknown. */
	for (size_t p = 0; p < out->wanted.count; p++) {
		const struct path *path = &out->wanted.at[p];

		for (size_t i = 0; *path->part && i < n_inputs; i++)
			parts_need(&rows[i].parts[path->field->holder], path->part, SIZE_MAX);
	}
}

void rows_free(struct row *rows, size_t n_inputs)
{
	for (size_t i = 0; i < n_inputs; i++)
		for (enum holder group = IN_FREQUENCY; group < HOLDERS; group++)
			free(rows[i].parts[group].at);
}
