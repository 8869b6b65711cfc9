// SPDX-License-Identifier: MIT
/* The text of an fdinfo file, through to a client's line. */
#include "check.h"
#include "procs/clients.h"
#include "procs/fdinfo.h"

static void check_usage(const struct sample *usage)
{
	assert(usage->n_engines <= FDINFO_PARTS_LIMIT && usage->n_regions <= FDINFO_PARTS_LIMIT);
	for (size_t i = 0; i < usage->n_engines; i++)
		assert(sample_engine(usage, usage->engines[i].name) == &usage->engines[i]);
	for (size_t i = 0; i < usage->n_regions; i++) {
		assert(sample_region(usage, usage->regions[i].name) == &usage->regions[i]);
		assert(usage->regions[i].used_bytes != UNKNOWN);
	}
}

/* As if all the busy time had come in one second. */
static void describe(struct buf *text, struct fdinfo *info)
{
	struct sample *usage = &info->usage;

	usage->window_ns = NS_PER_S;
	usage->window_busy_ns = UNKNOWN;
	for (size_t i = 0; i < usage->n_engines; i++)
		usage->engines[i].window_busy_ns = usage->engines[i].busy_ns;
	sample_derive(usage);
	check_sample(usage);
	buf_printf(text, "%d %ju ", info->has_stats, (uintmax_t)info->client_id);
	client_engines(text, usage);
	client_regions(text, usage);
}

int fuzz_one(const uint8_t *data, size_t size)
{
	const char *text = (const char *)data, *last = size ? memrchr(text, '\n', size) : NULL;
	struct device dev = { .name = (char *)"card0" };
	struct buf all = {}, whole_lines = {};
	struct fdinfo info = {};

	fdinfo_parse(&info, text, size);
	check_usage(&info.usage);
	describe(&all, &info);
	/* A process may give itself any name. */
	info.usage.name = (char *)buf_str(&all);
	check_row(LINE_CLIENT, "name,load_percent,engines,regions", &dev, &info.usage);

	/* Neither a line without its end nor what was parsed before has any effect. */
	fdinfo_parse(&info, text, last ? last + 1 - text : 0);
	describe(&whole_lines, &info);
	assert(!strcmp(buf_str(&all), buf_str(&whole_lines)));

	buf_free(&all);
	buf_free(&whole_lines);
	sample_free(&info.usage);
	return 0;
}
