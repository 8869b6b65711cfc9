/* SPDX-License-Identifier: MIT */
/* An engine's busy time between two readings of fdinfo, whose counters may dip, reset or jump. */
#ifndef DT_COUNTER_H
#define DT_COUNTER_H

#include "fdinfo.h"

/*
 * Set the window_busy_ns of each engine in @now, which was read @window_ns after @then.
 * @from_zero says that an engine which @then lacks had done no work by then.
 */
void dt_counters_measure(struct fdinfo *now, const struct fdinfo *then, uint64_t window_ns,
			 bool from_zero);

#endif
