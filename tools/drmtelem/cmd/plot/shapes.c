// SPDX-License-Identifier: MIT
#include "cmd/plot/shapes.h"

#define BAR_HEIGHT	0.8
#define NEARLY_ALL	0.95

/* Consecutive steps, from @first up to but not including @end. */
struct stretch {
	const struct step *first, *end;
	int64_t end_ns;
};

double scale_time(const struct scale *scale, int64_t ns)
{
	return (double)(ns - scale->origin_ns) / scale->unit_ns;
}

static void point(struct buf *out, const struct scale *scale, int64_t ns, double y)
{
	buf_printf(out, "%.15g %.6g\n", scale_time(scale, ns), y);
}

/*
 * Move @stretch, which starts zeroed, to the next @wanted steps that have no visible gap between
 * them. It is made a pixel wide at least, so that it shows. Returns false if there are none.
 */
static bool next_stretch(struct stretch *stretch, const struct scale *scale,
			 const struct series *series, bool (*wanted)(const struct step *step))
{
	const struct step *step = stretch->end ?: series->at, *end = series->at + series->count;
	int64_t pixel_ns = scale->grain_ns / 2;

	while (step < end && !wanted(step))
		step++;
	if (step == end)
		return false;
	stretch->first = step++;
	while (step < end && wanted(step) && step->start_ns - step[-1].end_ns <= pixel_ns)
		step++;
	stretch->end = step;
	stretch->end_ns = (int64_t)min_u64(stretch->first->start_ns + pixel_ns, scale->end_ns);
	if (stretch->end_ns < step[-1].end_ns)
		stretch->end_ns = step[-1].end_ns;
	return true;
}

static int64_t end_of(const struct stretch *stretch, const struct step *step)
{
	return step + 1 < stretch->end ? step[1].start_ns : stretch->end_ns;
}

static void level(struct buf *out, const struct scale *scale, int64_t from_ns, int64_t to_ns,
		  double y)
{
	point(out, scale, from_ns, y);
	point(out, scale, to_ns, y);
}

static bool any(const struct step *step)
{
	return true;
}

void shape_steps(struct buf *out, const struct scale *scale, const struct series *series)
{
	for (struct stretch s = {}; next_stretch(&s, scale, series, any); buf_putc(out, '\n'))
		for (const struct step *step = s.first; step < s.end; step++)
			level(out, scale, step->start_ns, end_of(&s, step),
			      step->mean / scale->unit);
}

static bool varies(const struct step *step)
{
	return step->min < step->max;
}

void shape_range(struct buf *out, const struct scale *scale, const struct series *series)
{
	for (struct stretch s = {}; next_stretch(&s, scale, series, varies); buf_putc(out, '\n')) {
		const struct step *step;

		for (step = s.first; step < s.end; step++)
			level(out, scale, step->start_ns, end_of(&s, step),
			      step->max / scale->unit);
		while (step > s.first) {
			step--;
			level(out, scale, end_of(&s, step), step->start_ns,
			      step->min / scale->unit);
		}
		point(out, scale, step->start_ns, step->max / scale->unit);
	}
}

static bool occurs(const struct step *step)
{
	return step->max > 0;
}

void shape_bar(struct buf *out, const struct scale *scale, const struct series *series,
	       double base, bool peaks)
{
	for (struct stretch s = {}; next_stretch(&s, scale, series, occurs); buf_putc(out, '\n')) {
		for (const struct step *step = s.first; step < s.end; step++)
			level(out, scale, step->start_ns, end_of(&s, step),
			      base + BAR_HEIGHT * (peaks ? step->max : step->mean));
		level(out, scale, s.end_ns, s.first->start_ns, base);
	}
}

static bool is_throughout(const struct step *step)
{
	return step->mean >= NEARLY_ALL;
}

void shape_shade(struct buf *out, const struct scale *scale, const struct series *series,
		 int64_t least_ns, double low, double high)
{
	for (struct stretch s = {}; next_stretch(&s, scale, series, is_throughout);) {
		if (s.end[-1].end_ns - s.first->start_ns < least_ns)
			continue;
		level(out, scale, s.first->start_ns, s.end_ns, high);
		level(out, scale, s.end_ns, s.first->start_ns, low);
		buf_putc(out, '\n');
	}
}
