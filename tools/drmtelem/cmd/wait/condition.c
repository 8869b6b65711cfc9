// SPDX-License-Identifier: MIT
#include <math.h>

#include "base/error.h"
#include "base/units.h"
#include "cmd/wait/condition.h"
#include "format/paths.h"

int condition_parse_memory(struct condition *condition, const char *text)
{
	size_t len = strcspn(text, "=");

	if (!len || len >= DT_NAME_SIZE || !text[len])
		return -1;
	condition->text = text;
	memcpy(condition->region, text, len);
	condition->region[len] = '\0';
	text += len + 1;
	if (strchr(text, '%'))
		return parse_percent(text, &condition->percent);
	condition->percent = NAN;
	return parse_size(text, &condition->bytes);
}

static bool needs_total(const struct condition *condition)
{
	return condition->kind == FREE_ABOVE || !isnan(condition->percent);
}

static int fail_no_region(const char *name, const struct device *dev,
			  const struct drmtelem_sample *sample)
{
	struct buf names = {};

	parts_print_names(&names, &sample->regions);
	fail("%s has no region '%s' (it has %s)", dev->name, name, buf_str(&names));
	buf_free(&names);
	return -1;
}

int condition_check(const struct condition *condition, const struct device *dev,
		    const struct drmtelem_sample *sample)
{
	const struct dt_part *region = dt_parts_find(&sample->regions, condition->region);

	if (condition->kind == SUSPENDED)
		return 0;
	if (!*condition->region)
		return sample->reports_load ? 0 : fail("%s reports no load", dev->name);
	if (!region)
		return fail_no_region(condition->region, dev, sample);
	if (needs_total(condition) && region->total_bytes == UNKNOWN)
		return fail("%s does not know the size of '%s', so only --used-above %s=SIZE works",
			    dev->name, region->name, region->name);
	return 0;
}

int condition_check_size(const struct condition *condition, const struct device *dev)
{
	const struct dt_part *region = dt_parts_find(&dev->answer.regions, condition->region);
	struct buf size = {};

	if (!region || !isnan(condition->percent) || condition->bytes < region->total_bytes)
		return 0;
	text_bytes(&size, region->total_bytes);
	fail("%s has only %s (%ju bytes) of %s, so %s %s cannot hold on it", dev->name,
	     buf_str(&size), (uintmax_t)region->total_bytes, region->name,
	     condition->kind == FREE_ABOVE ? "--free-above" : "--used-above", condition->text);
	buf_free(&size);
	return -1;
}

static bool memory_holds(const struct condition *condition, const struct dt_part *region)
{
	uint64_t bytes;

	if (!region || region->used_bytes == UNKNOWN ||
	    (needs_total(condition) && region->total_bytes == UNKNOWN))
		return false;
	bytes = region->used_bytes;
	if (condition->kind == FREE_ABOVE)
		bytes = region->total_bytes - min_u64(bytes, region->total_bytes);
	if (isnan(condition->percent))
		return bytes > condition->bytes;
	return 100 * (double)bytes > condition->percent * (double)region->total_bytes;
}

bool condition_holds(const struct condition *condition, const struct facts *facts)
{
	switch (condition->kind) {
	case LOAD_ABOVE:
		return facts->load_percent > condition->percent;
	case LOAD_BELOW:
		return facts->load_percent < condition->percent;
	case SUSPENDED:
		return facts->asleep;
	default:
		return memory_holds(condition,
				    dt_parts_find(&facts->sample->regions, condition->region));
	}
}
