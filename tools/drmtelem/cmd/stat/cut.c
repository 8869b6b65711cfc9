// SPDX-License-Identifier: MIT
#include "cmd/stat/cut.h"

bool range_has_end(const struct range *range, int64_t end_ns)
{
	return !range || (end_ns > range_from(range) && end_ns <= range_to(range));
}

/* How long before @end_ns the range's edge @edge_ns is. An open start is before everything. */
static uint64_t time_before(int64_t edge_ns, int64_t end_ns)
{
	if (edge_ns == INT64_MIN)
		return UINT64_MAX;
	return edge_ns < end_ns ? (uint64_t)(end_ns - edge_ns) : 0;
}

/* The overlap of the @length_ns that end @back_ns before @end_ns. */
static struct overlap overlap_before(const struct range *range, int64_t end_ns, uint64_t back_ns,
				     uint64_t length_ns)
{
	uint64_t to = range ? time_before(range_to(range), end_ns) : 0;
	uint64_t from = range ? max_u64(time_before(range_from(range), end_ns), to) : UINT64_MAX;

	return (struct overlap){
		.length_ns = length_ns,
		.from_ns = length_ns - min_u64(from - min_u64(from, back_ns), length_ns),
		.to_ns = length_ns - min_u64(to - min_u64(to, back_ns), length_ns),
	};
}

struct overlap overlap_of(const struct range *range, int64_t end_ns, uint64_t length_ns)
{
	return overlap_before(range, end_ns, 0, length_ns);
}

struct cut cut_of(const struct range *range, int64_t end_ns, uint64_t lost_ns, uint64_t window_ns)
{
	return (struct cut){
		.lost = overlap_before(range, end_ns, window_ns, lost_ns),
		.window = overlap_of(range, end_ns, window_ns),
		.has_start = !range || (time_before(range_from(range), end_ns) >= window_ns &&
					time_before(range_to(range), end_ns) < window_ns),
		.has_end = range_has_end(range, end_ns),
	};
}

/* How much of @amount lies before @ns. The ranges on both sides of @ns get the same answer. */
static uint64_t amount_before(const struct overlap *overlap, uint64_t amount, uint64_t ns)
{
	double share;

	if (ns == overlap->length_ns)
		return amount;
	share = (double)amount * ((double)ns / (double)overlap->length_ns) + 0.5;
	return share < (double)amount ? (uint64_t)share : amount;
}

uint64_t overlap_share(const struct overlap *overlap, uint64_t amount)
{
	if (amount == UNKNOWN || !overlap->length_ns)
		return amount;
	return amount_before(overlap, amount, overlap->to_ns) -
	       amount_before(overlap, amount, overlap->from_ns);
}

uint64_t cut_total(const struct cut *cut, uint64_t total, uint64_t in_window)
{
	if (total == UNKNOWN)
		return UNKNOWN;
	in_window = cut->lost.length_ns ? min_u64(in_window, total) : total;
	return overlap_share(&cut->lost, total - in_window) +
	       (cut->window.length_ns || cut->has_end ? overlap_share(&cut->window, in_window) : 0);
}

/* If the window's own busy time disagrees with the totals, neither part may exceed 100%. */
static uint64_t cut_busy(const struct cut *cut, uint64_t total, uint64_t in_window, uint64_t units)
{
	uint64_t most_lost;

	if (in_window == UNKNOWN)
		in_window = 0;
	if (!__builtin_mul_overflow(cut->lost.length_ns, units, &most_lost) && total > most_lost)
		in_window = max_u64(in_window, total - most_lost);
	return cut_total(cut, total, in_window);
}

void cut_sample(const struct cut *cut, struct drmtelem_sample *part,
		const struct drmtelem_sample *span, const struct drmtelem_sample *window)
{
	sample_copy(part, span);
	part->window_ns = overlap_ns(&cut->lost) + overlap_ns(&cut->window);
	part->window_busy_ns = cut_busy(cut, span->window_busy_ns, window->window_busy_ns, 1);
	for (size_t i = 0; i < part->engines.count; i++) {
		struct dt_part *engine = &part->engines.at[i];

		engine->window_busy_ns = cut_busy(cut, engine->window_busy_ns,
						  window->engines.at[i].window_busy_ns,
						  engine->capacity);
	}
	dt_sample_derive(part);
}
