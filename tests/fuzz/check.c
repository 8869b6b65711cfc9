// SPDX-License-Identifier: MIT
#include <locale.h>
#include <math.h>
#include <stdlib.h>

#include <json.h>

#include "check.h"

void check_load(double percent)
{
	assert(isnan(percent) || (percent >= 0 && percent <= 100));
}

void check_sample(const struct drmtelem_sample *sample)
{
	assert(sample->timestamp_ns != UNKNOWN && sample->window_ns != UNKNOWN);
	check_load(sample->load_percent);
	if (sample->window_busy_ns != UNKNOWN) {
		assert(sample->window_busy_ns <= sample->window_ns);
		assert(sample->window_busy_ns + sample->window_idle_ns == sample->window_ns);
	}
	assert(sample->window_suspended_ns == UNKNOWN ||
	       sample->window_suspended_ns <= sample->window_ns);
	for (size_t i = 0; i < sample->engines.count; i++) {
		assert(*sample->engines.at[i].name && sample->engines.at[i].capacity);
		check_load(sample->engines.at[i].load_percent);
	}
	for (size_t i = 0; i < sample->regions.count; i++)
		assert(*sample->regions.at[i].name);
}

static void check_json(const char *line, size_t len)
{
	struct json_tokener *tokener = json_tokener_new();
	struct json_object *object;

	json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
	object = json_tokener_parse_ex(tokener, line, (int)len);
	assert(json_object_is_type(object, json_type_object));
	assert(json_tokener_get_parse_end(tokener) == len);
	json_object_put(object);
	json_tokener_free(tokener);
}

/* Returns the number of cells. */
static size_t check_csv(const char *line)
{
	for (size_t cells = 1;; cells++) {
		bool quoted = *line == '"';

		line += quoted;
		assert(!strchr("=+@", *line));
		if (*line == '-')
			assert(strchr(",\n", line[1 + strspn(line + 1, "0123456789.")]));
		while (quoted) {
			line += strcspn(line, "\"\n");
			assert(*line == '"');
			quoted = *++line == '"';
			line += quoted;
		}
		line += strcspn(line, ",\"\n");
		assert(*line != '"');
		if (*line++ == '\n')
			return cells;
	}
}

void check_text(struct buf *text, enum format format)
{
	const char *line = buf_str(text), *end;
	static const char *locale;
	size_t cells = 0;

	locale = locale ?: setlocale(LC_CTYPE, "C.UTF-8");
	assert(locale && mbstowcs(NULL, line, 0) != (size_t)-1);
	for (size_t i = 0; i < text->len; i++)
		assert((unsigned char)line[i] >= ' ' || line[i] == '\n');

	for (; *line; line = end + 1) {
		end = strchr(line, '\n');
		assert(end);
		if (format == FORMAT_JSON) {
			check_json(line, end - line);
		} else if (format == FORMAT_CSV) {
			cells = cells ?: check_csv(line);
			assert(check_csv(line) == cells);
		}
	}
}

void check_row(const struct field *fields, const char *list, struct row row)
{
	static const struct view_column view[] = {
		{ "DEVICE", .field = "device" },
		{ "ENGINES", .print = view_engine_loads },
		{ "MEMORY", .print = view_region_uses },
		{}
	};

	/* Skip rows with many engines and regions: they reach no new code, and are slow. */
	if (row.parts[IN_ENGINE].count + row.parts[IN_REGION].count > 6)
		return;
	for (enum format format = FORMAT_TABLE; format <= FORMAT_CSV; format++) {
		struct output_style style = { .format = format, .fields = list };
		struct output out;
		size_t lines = 0;

		if (output_init(&out, &style, fields, view, 0)) {
			output_free(&out);
			return;
		}
		output_plan(&out, row);
		output_row(&out, row);
		output_render(&out);
		check_text(&out.text, format);
		for (size_t i = 0; i < out.text.len; i++)
			lines += out.text.data[i] == '\n';
		assert(lines == (format == FORMAT_JSON ? 1 : 2));
		output_free(&out);
	}
}
