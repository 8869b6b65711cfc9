/* SPDX-License-Identifier: MIT */
/* The series of one metric, whose values are sums that each scan of /proc adds to. */
#ifndef SERIES_H
#define SERIES_H

#include "base/buf.h"

struct series {
	char *labels;			/* as printed between the braces */
	uint64_t value;
	uint64_t seen_ns;		/* the last scan that added to it, if only 0 */
	bool overflow;			/* it is the sum of what did not fit */
};

/* Sorted by labels. Starts zeroed, and ends with series_free(). */
struct series_set {
	struct series *at;
	size_t count;
	size_t overflows;		/* how many of them are overflow series */
};

/* The pointers are valid until the set next changes. series_find() may return NULL. */
struct series *series_find(const struct series_set *set, const char *labels);
struct series *series_insert(struct series_set *set, const char *labels, bool overflow);

/* Remove the series that were last seen before @since_ns. */
void series_expire(struct series_set *set, uint64_t since_ns);

/* Add a line for each series, with the value divided by ten to the power of @decimals. */
void series_print(struct buf *out, const struct series_set *set, const char *metric,
		  unsigned int decimals);
void series_free(struct series_set *set);

#endif
