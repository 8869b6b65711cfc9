/* SPDX-License-Identifier: MIT */
/* The -d option. */
#ifndef SELECTOR_H
#define SELECTOR_H

#include "model/sample.h"

#define DRM_MAJOR	226
#define ACCEL_MAJOR	261

#define OPTION_DEVICE	{ "device", required_argument, NULL, 'd' }
#define HELP_DEVICE \
	"  -d, --device DEVICE   only card0, renderD128, accel0, a path under /dev, a bus id\n" \
	"                        or a driver's devices; may be repeated\n"

/* Starts zeroed, which selects every device. */
struct selector {
	const char **terms;
	size_t count;
};

/* @term is not copied. */
void selector_add(struct selector *selector, const char *term);
void selector_free(struct selector *selector);

bool selector_matches(const struct selector *selector, const struct device *dev);

/* fail(), naming the devices there are, unless each term matches one of them. */
int selector_check(const struct selector *selector, struct device *const *devices, size_t count);

#endif
