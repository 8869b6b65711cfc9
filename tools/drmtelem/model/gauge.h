/* SPDX-License-Identifier: MIT */
/*
 * A load that tells of the present. A window under half a period says too
 * little, since a GPU may sleep between frames, and one that began long ago says
 * nothing of now. After either, the gauge measures a period from the totals.
 */
#ifndef GAUGE_H
#define GAUGE_H

#include "model/source.h"

/* For one device. Starts zeroed, and ends with gauge_free(). */
struct gauge {
	bool fed, measuring;
	bool needs_base;	/* the first window had no totals to measure from */
	struct sample base, reading;
};

/* Give it the device's newest sample. Returns true if @gauge->reading is now current. */
bool gauge_feed(struct gauge *gauge, const struct source *src, const struct device *dev,
		const struct sample *sample);
void gauge_free(struct gauge *gauge);

#endif
