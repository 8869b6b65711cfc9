/* SPDX-License-Identifier: MIT */
/* Numbers in text. Each function takes the whole text, and returns 0 or -1. */
#ifndef DT_PARSE_H
#define DT_PARSE_H

#include <stdint.h>

struct dt_suffix {
	const char *name;
	uint64_t factor;
};

/* A decimal number and one of @units, in any case. @units ends with a name of NULL. */
int dt_parse_scaled(const char *text, const struct dt_suffix *units, uint64_t *value);

/* A whole number without a unit. */
int dt_parse_count(const char *text, uint64_t *count);

#endif
