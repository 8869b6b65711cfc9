// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "cmd/serve/series.h"

static int compare(const void *labels, const void *series)
{
	return strcmp(labels, ((const struct series *)series)->labels);
}

struct series *series_find(const struct series_set *set, const char *labels)
{
	return set->count ? bsearch(labels, set->at, set->count, sizeof(*set->at), compare) : NULL;
}

struct series *series_insert(struct series_set *set, const char *labels, bool overflow)
{
	size_t i = set->count++;

	set->at = xreallocarray(set->at, set->count, sizeof(*set->at));
	for (; i && compare(labels, &set->at[i - 1]) < 0; i--)
		set->at[i] = set->at[i - 1];
	set->at[i] = (struct series){ .labels = xstrdup(labels), .overflow = overflow };
	set->overflows += overflow;
	return &set->at[i];
}

void series_expire(struct series_set *set, uint64_t since_ns)
{
	size_t kept = 0;

	for (size_t i = 0; i < set->count; i++) {
		if (set->at[i].seen_ns >= since_ns) {
			set->at[kept++] = set->at[i];
			continue;
		}
		set->overflows -= set->at[i].overflow;
		free(set->at[i].labels);
	}
	set->count = kept;
}

void series_print(struct buf *out, const struct series_set *set, const char *metric,
		  unsigned int decimals)
{
	for (size_t i = 0; i < set->count; i++) {
		buf_printf(out, "%s{%s} ", metric, set->at[i].labels);
		buf_fixed(out, set->at[i].value, decimals);
		buf_putc(out, '\n');
	}
}

void series_free(struct series_set *set)
{
	series_expire(set, NEVER);
	free(set->at);
}
