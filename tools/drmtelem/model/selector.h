/* SPDX-License-Identifier: MIT */
/* The -d option. */
#ifndef SELECTOR_H
#define SELECTOR_H

#include "lib/node.h"
#include "model/sample.h"

/* Starts zeroed, which selects every device. */
struct selector {
	const char **terms;
	size_t count;
};

/* @term is the value of one -d. It is not copied. */
void selector_add(struct selector *selector, const char *term);

bool selector_matches(const struct selector *selector, const struct device *dev);

/* Returns 0 if each term matches one of @devices, or else fail() with a list of them. */
int selector_check(const struct selector *selector, struct device *const *devices, size_t count);

#endif
