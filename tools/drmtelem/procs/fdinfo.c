// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "procs/fdinfo.h"

/* Longer than any key that we know, with its value. */
#define LINE_SIZE	128
#define BLANKS		" \t"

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
	if (group ? parse_count(value, &number) || !number :
		    !strstr(value, "ns") || parse_duration(value, &number))
		return;
	engine = parts_need(&info->engines, name, FDINFO_PARTS_LIMIT);
	if (engine && group)
		engine->capacity = number;
	else if (engine)
		engine->busy_ns = number;
}

/* A client's "total" is the size of its buffers. Older amdgpu gives only what is resident. */
static void take_region(struct fdinfo *info, const char *key, const char *value)
{
	const char *total = part_name(key, "drm-total-");
	const char *name = total ?: part_name(key, "drm-resident-");
	struct dt_part *region;
	uint64_t bytes;

	name = name ?: part_name(key, "drm-memory-");
	if (!name || part_name(key, "drm-total-cycles-") || parse_size(value, &bytes))
		return;
	region = parts_need(&info->regions, name, FDINFO_PARTS_LIMIT);
	if (region && (total || region->used_bytes == UNKNOWN))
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
	if (!strcmp(key, "drm-client-id") && parse_count(value, &info->client_id))
		info->client_id = UNKNOWN;
	take_engine(info, key, value);
	take_region(info, key, value);
}

void fdinfo_parse(struct fdinfo *info, const char *text, size_t len)
{
	const char *end;

	info->has_stats = false;
	info->client_id = UNKNOWN;
	info->engines.count = 0;
	info->regions.count = 0;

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
}

void fdinfo_free(struct fdinfo *info)
{
	free(info->engines.at);
	free(info->regions.at);
}
