/* SPDX-License-Identifier: MIT */
/*
 * Time in windows of 99% load or more. A saturated stretch is consecutive such windows.
 *
 * A window of a few milliseconds is often all busy or all idle, whatever the load around it. So
 * a stretch that is shorter than a full window does not count, and a very short window does not
 * end a stretch.
 */
#ifndef SATURATION_H
#define SATURATION_H

#include "model/sample.h"

/* Starts zeroed, but for the two results, which start as UNKNOWN. */
struct saturation {
	uint64_t total_ns, longest_ns;	/* the results */

	uint64_t length_ns;		/* of the stretch that is still open */
	uint64_t counted_ns;		/* the part of that between --from and --to */
	uint64_t skipped_ns;		/* recent windows that were too short to end it */
	uint64_t since_skip_ns;		/* the saturated time after the last of those */
};

/* Add the next @window. @counted_ns of it is in the range, and @slept is if it had any sleep. */
void saturation_add(struct saturation *all, const struct drmtelem_sample *window,
		    uint64_t counted_ns, bool slept, uint64_t period_ns);

/* Call this at each gap in the windows, and at their end. */
void saturation_break(struct saturation *all, uint64_t period_ns);

#endif
