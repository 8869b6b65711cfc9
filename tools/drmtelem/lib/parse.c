// SPDX-License-Identifier: MIT
#include <string.h>
#include <strings.h>

#include "parse.h"

/* Small enough to add to a clock without wrapping. */
#define VALUE_MAX (UINT64_C(1) << 62)

/* strtod() accepts too much, and depends on the locale. */
int dt_parse_scaled(const char *text, const struct dt_suffix *units, uint64_t *value)
{
	double fraction = 0, weight = 1;
	uint64_t whole = 0;
	size_t digits = 0;

	for (; *text >= '0' && *text <= '9'; text++, digits++) {
		if (whole > VALUE_MAX / 10)
			return -1;
		whole = whole * 10 + (*text - '0');
	}
	if (*text == '.') {
		for (text++; *text >= '0' && *text <= '9'; text++, digits++) {
			weight /= 10;
			fraction += weight * (*text - '0');
		}
	}
	if (*text == ' ' && text[1])
		text++;
	while (units->name && strcasecmp(units->name, text) != 0)
		units++;
	if (!digits || !units->name || whole > VALUE_MAX / units->factor)
		return -1;
	*value = whole * units->factor + (uint64_t)(fraction * (double)units->factor + 0.5);
	return 0;
}

int dt_parse_count(const char *text, uint64_t *count)
{
	static const struct dt_suffix units[] = { { "", 1 }, {} };

	return strchr(text, '.') ? -1 : dt_parse_scaled(text, units, count);
}
