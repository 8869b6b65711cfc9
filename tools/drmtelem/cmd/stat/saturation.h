/* SPDX-License-Identifier: MIT */
/* Time in windows of 99% load or more. A saturated stretch is consecutive such windows. */
#ifndef SATURATION_H
#define SATURATION_H

#include "model/sample.h"

/* Starts zeroed, but for the two results, which start as UNKNOWN. */
struct saturation {
	uint64_t total_ns, longest_ns;	/* the results */
	uint64_t stretch_ns;		/* the stretch so far; make it 0 at a gap in the windows */
};

/* Add the next @window, of which @counted_ns lie between --from and --to. */
void saturation_add(struct saturation *all, const struct drmtelem_sample *window,
		    uint64_t counted_ns);

#endif
