// SPDX-License-Identifier: MIT
/* The text of an fdinfo file, through to a client's line. */
#include "check.h"
#include "lib/counter.h"
#include "procs/describe.h"

static void check_parts(const struct dt_parts *parts)
{
	assert(parts->count <= FDINFO_PARTS_LIMIT);
	for (size_t i = 0; i < parts->count; i++)
		assert(dt_parts_find(parts, parts->at[i].name) == &parts->at[i]);
}

/* As if all the busy time had come in one second. */
static void describe(struct buf *text, struct fdinfo *info)
{
	struct client client = { .engines = info->engines, .regions = info->regions };

	for (size_t i = 0; i < client.engines.count; i++)
		client.engines.at[i].window_busy_ns = client.engines.at[i].busy_ns;
	check_load(dt_engines_derive(&client.engines, NS_PER_S));
	buf_printf(text, "%d %ju ", info->has_stats, (uintmax_t)info->client_id);
	client_engines(text, &client);
	client_regions(text, &client);
	buf_putc(text, '\n');
	check_text(text, FORMAT_TABLE);
}

/* Take the two halves of the text as two readings. */
static void check_counters(const char *text, size_t size)
{
	struct fdinfo then = {}, now = {};

	dt_fdinfo_parse(&then, text, size / 2);
	dt_fdinfo_parse(&now, text + size / 2, size - size / 2);
	dt_counters_measure(&now, &then, NS_PER_S, true);
	check_load(dt_engines_derive(&now.engines, NS_PER_S));
	dt_fdinfo_free(&then);
	dt_fdinfo_free(&now);
}

int fuzz_one(const uint8_t *data, size_t size)
{
	const char *text = (const char *)data, *last = size ? memrchr(text, '\n', size) : NULL;
	struct device dev = { .name = (char *)"card0" };
	struct buf all = {}, whole_lines = {};
	struct row row = { .device = &dev };
	struct fdinfo info = {};

	dt_fdinfo_parse(&info, text, size);
	check_parts(&info.engines);
	check_parts(&info.regions);
	for (size_t i = 0; i < info.regions.count; i++)
		assert(info.regions.at[i].used_bytes != UNKNOWN);
	describe(&all, &info);
	row.parts[IN_ENGINE] = info.engines;
	row.parts[IN_REGION] = info.regions;
	check_row(sample_fields, "device,engines,regions", row);

	/* Neither a line without its end nor what was parsed before has any effect. */
	dt_fdinfo_parse(&info, text, last ? last + 1 - text : 0);
	describe(&whole_lines, &info);
	assert(!strcmp(buf_str(&all), buf_str(&whole_lines)));

	if (size)
		check_counters(text, size);

	buf_free(&all);
	buf_free(&whole_lines);
	dt_fdinfo_free(&info);
	return 0;
}
