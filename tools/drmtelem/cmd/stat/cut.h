/* SPDX-License-Identifier: MIT */
/*
 * The part of a sample that lies between --from and --to. Two ranges that meet divide every
 * figure between them, so that nothing is counted twice or not at all.
 */
#ifndef CUT_H
#define CUT_H

#include "model/range.h"

/* A length of time. The range covers @from_ns to @to_ns of it, counted from its start. */
struct overlap {
	uint64_t length_ns, from_ns, to_ns;
};

struct cut {
	struct overlap lost;		/* the lost windows between the last sample and this one */
	struct overlap window;
	bool has_start, has_end;	/* the range has these moments of the window */
};

/* In these three, a NULL @range is all of time, and @end_ns is on the recording's time axis. */
bool range_has_end(const struct range *range, int64_t end_ns);
struct overlap overlap_of(const struct range *range, int64_t end_ns, uint64_t length_ns);
struct cut cut_of(const struct range *range, int64_t end_ns, uint64_t lost_ns, uint64_t window_ns);

static inline uint64_t overlap_ns(const struct overlap *overlap)
{
	return overlap->to_ns - overlap->from_ns;
}

/* The range's share of an @amount that is spread evenly over the time. Unknown stays unknown. */
uint64_t overlap_share(const struct overlap *overlap, uint64_t amount);

/* The same for a @total over the lost windows and the window, which had @in_window of it. */
uint64_t cut_total(const struct cut *cut, uint64_t total, uint64_t in_window);

/*
 * Copy @span to @part, with the length, the busy times and the loads of what is in the range.
 * @span is @window together with the lost windows, and has the same engines.
 */
void cut_sample(const struct cut *cut, struct drmtelem_sample *part,
		const struct drmtelem_sample *span, const struct drmtelem_sample *window);

#endif
