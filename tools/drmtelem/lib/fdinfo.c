// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fdinfo.h"
#include "parse.h"

/* Longer than any key that we know, with its value. */
#define LINE_SIZE	128
#define BLANKS		" \t"

static const struct dt_suffix time_units[] = { { "ns", 1 }, {} };
static const struct dt_suffix size_units[] = {
	{ "", 1 }, { "B", 1 }, { "KiB", 1 << 10 }, { "kB", 1 << 10 }, { "MiB", 1 << 20 },
	{ "GiB", 1 << 30 }, {}
};

/* Find or add one of @info's engines or regions. Returns NULL if there is no room. */
static struct dt_part *need_part(struct fdinfo *info, struct dt_parts *parts, const char *name)
{
	struct dt_part *part = dt_parts_find(parts, name);

	if (part || parts->count >= FDINFO_PARTS_LIMIT)
		return part;
	part = dt_parts_add(parts, name);
	info->incomplete |= !part;
	return part;
}

/* What follows @prefix in @key, if that can name an engine or a region. */
static const char *part_name(const char *key, const char *prefix)
{
	size_t len = strlen(prefix);

	if (strncmp(key, prefix, len) != 0)
		return NULL;
	key += len;
	return *key && strlen(key) < DT_NAME_SIZE && !strpbrk(key, BLANKS) ? key : NULL;
}

static void take_engine(struct fdinfo *info, const char *key, const char *value)
{
	const char *group = part_name(key, "drm-engine-capacity-");
	const char *name = group ?: part_name(key, "drm-engine-");
	struct dt_part *engine;
	uint64_t number;

	if (!name)
		return;
	if (group ? dt_parse_count(value, &number) || !number :
		    dt_parse_scaled(value, time_units, &number))
		return;
	engine = need_part(info, &info->engines, name);
	if (engine && group)
		engine->capacity = number;
	else if (engine)
		engine->busy_ns = number;
}

static void take_cycles(struct fdinfo *info, const char *key, const char *value)
{
	const char *total = part_name(key, "drm-total-cycles-");
	const char *name = total ?: part_name(key, "drm-cycles-");
	const struct dt_part *engine;
	uint64_t cycles;

	if (!name || dt_parse_count(value, &cycles))
		return;
	engine = need_part(info, &info->engines, name);
	if (engine && total)
		info->counters[engine - info->engines.at].total_cycles = cycles;
	else if (engine)
		info->counters[engine - info->engines.at].cycles = cycles;
}

/*
 * The total includes buffers that were evicted from the region or have no pages yet, so it
 * is used only if the driver does not say what is resident. "drm-memory-" means resident.
 */
static void take_region(struct fdinfo *info, const char *key, const char *value)
{
	const char *resident = part_name(key, "drm-resident-") ?: part_name(key, "drm-memory-");
	const char *name = resident ?: part_name(key, "drm-total-");
	struct dt_part *region;
	uint64_t bytes;

	if (!name || part_name(key, "drm-total-cycles-") ||
	    dt_parse_scaled(value, size_units, &bytes))
		return;
	region = need_part(info, &info->regions, name);
	if (region && (resident || region->used_bytes == DRMTELEM_UNKNOWN))
		region->used_bytes = bytes;
}

static void take_line(struct fdinfo *info, char *value)
{
	const char *key = strsep(&value, ":");

	if (!value)
		return;
	value += strspn(value, BLANKS);
	if (!strcmp(key, "drm-driver"))
		info->has_stats = true;
	if (!strcmp(key, "drm-client-id") && dt_parse_count(value, &info->client_id))
		info->client_id = DRMTELEM_UNKNOWN;
	if (!strcmp(key, "drm-pdev"))
		snprintf(info->pdev, sizeof(info->pdev), "%s", value);
	take_engine(info, key, value);
	take_cycles(info, key, value);
	take_region(info, key, value);
}

int dt_fdinfo_parse(struct fdinfo *info, const char *text, size_t len)
{
	const char *end;

	info->incomplete = false;
	info->has_stats = false;
	info->pdev[0] = '\0';
	info->client_id = DRMTELEM_UNKNOWN;
	info->engines.count = 0;
	info->regions.count = 0;
	for (size_t i = 0; i < FDINFO_PARTS_LIMIT; i++)
		info->counters[i] = (struct fdinfo_counter){
			.cycles = DRMTELEM_UNKNOWN, .total_cycles = DRMTELEM_UNKNOWN
		};

	/* A last line without its newline may have lost digits. */
	while (len && (end = memchr(text, '\n', len))) {
		size_t line_len = end - text;
		char line[LINE_SIZE];

		if (line_len < sizeof(line)) {
			memcpy(line, text, line_len);
			line[line_len] = '\0';
			take_line(info, line);
		}
		text += line_len + 1;
		len -= line_len + 1;
	}
	return info->incomplete ? -ENOMEM : 0;
}

void dt_fdinfo_free(struct fdinfo *info)
{
	free(info->engines.at);
	free(info->regions.at);
}

/* xe resumes the GPU to read the clock for drm-total-cycles. */
bool dt_fdinfo_wakes(const char *driver)
{
	return driver && !strcmp(driver, "xe");
}
