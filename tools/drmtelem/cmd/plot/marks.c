// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <stdlib.h>

#include "cmd/plot/marks.h"
#include "cmd/plot/quote.h"

static unsigned int kind_of(const char *name)
{
	unsigned int hash = 0;

	for (; *name; name++)
		if (!isdigit((unsigned char)*name))
			hash = (hash * 31 + (unsigned char)*name) % MARK_KINDS;
	return hash;
}

static int by_time(const void *a, const void *b)
{
	const struct mark *x = a, *y = b;

	return (x->ns > y->ns) - (x->ns < y->ns);
}

/*
 * Rare names come first, and then later marks. A later mark's label thus gets the lower row,
 * and its tick does not cross the label of the mark before it.
 */
static int by_rarity(const void *a, const void *b, void *of_kind)
{
	uint64_t x = ((uint64_t *)of_kind)[((const struct mark *)a)->kind];
	uint64_t y = ((uint64_t *)of_kind)[((const struct mark *)b)->kind];

	return x == y ? by_time(b, a) : x < y ? -1 : 1;
}

static void thin_out(struct marks *marks)
{
	size_t last = 0;

	marks->grain_ns = marks->grain_ns * 2 ?: 1;
	qsort(marks->at, marks->count, sizeof(*marks->at), by_time);
	for (size_t i = 1; i < marks->count; i++) {
		struct mark *kept = &marks->at[last], *mark = &marks->at[i];

		if (kept->ns / marks->grain_ns != mark->ns / marks->grain_ns) {
			marks->at[++last] = *mark;
		} else if (by_rarity(mark, kept, marks->of_kind) < 0) {
			free(kept->name);
			*kept = *mark;
		} else {
			free(mark->name);
		}
	}
	marks->count = last + 1;
}

void marks_add(struct marks *marks, int64_t ns, const char *name)
{
	struct mark mark = { .ns = ns, .name = xstrdup(name), .kind = kind_of(name) };

	/* Make room for many, so that the next mark does not need another sort. */
	if (marks->count == MARKS_LIMIT) {
		marks->grain_ns /= 2;
		while (marks->count > MARKS_LIMIT * 3 / 4)
			thin_out(marks);
	}
	marks->at[marks->count++] = mark;
	marks->of_kind[mark.kind]++;
	marks->total++;
}

void marks_free(struct marks *marks)
{
	for (size_t i = 0; i < marks->count; i++)
		free(marks->at[i].name);
}

static bool has_room(const struct marks *marks, const struct mark *mark, int row)
{
	for (const struct mark *other = marks->at; other < mark; other++)
		if (other->row == row && other->left < mark->right && mark->left < other->right)
			return false;
	return true;
}

void marks_label(struct marks *marks, int64_t from_ns, int64_t to_ns, double chars)
{
	qsort_r(marks->at, marks->count, sizeof(*marks->at), by_rarity, marks->of_kind);
	for (size_t i = 0; i < marks->count; i++) {
		struct mark *mark = &marks->at[i];
		double x = chars * (double)(mark->ns - from_ns) / (double)(to_ns - from_ns);
		double width = (double)quote_width(mark->name, MARK_CHARS) + 2;
		/* Labels that repeat all along the axis would fill every row, and add little. */
		int rows = marks->of_kind[mark->kind] > (uint64_t)chars ? 1 : MARK_ROWS;

		mark->leftward = x + width > chars;
		mark->left = mark->leftward ? x - width : x;
		mark->right = mark->left + width;
		mark->row = -1;
		for (int row = 0; row < rows && mark->row < 0; row++)
			if (has_room(marks, mark, row))
				mark->row = row;
		marks->labelled += mark->row >= 0;
		if (mark->row >= marks->rows)
			marks->rows = mark->row + 1;
	}
}
