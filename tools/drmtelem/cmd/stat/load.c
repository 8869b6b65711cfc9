// SPDX-License-Identifier: MIT
#include <math.h>

#include "cmd/stat/load.h"

/* A window that lasts this share of a period needs no other to make a stretch. */
#define FULL_WINDOW 0.75

void load_add(struct load_sum *sum, const struct drmtelem_sample *sample,
	      const struct dt_parts *engines)
{
	double time_ns = (double)sample->window_ns;

	if (isnan(sample->load_percent))
		return;
	sum->time_ns += time_ns;
	if (sample->window_busy_ns != UNKNOWN) {
		sum->own += sample->load_percent * time_ns;
		return;
	}
	for (size_t i = 0; i < sample->engines.count; i++) {
		const struct dt_part *engine = &sample->engines.at[i];

		if (!isnan(engine->load_percent))
			sum->engines[dt_parts_find(engines, engine->name) - engines->at] +=
				engine->load_percent * time_ns;
	}
}

double load_mean(const struct load_sum *sum)
{
	double busiest = 0, load;

	for (size_t i = 0; i < NAMES_LIMIT; i++)
		busiest = sum->engines[i] > busiest ? sum->engines[i] : busiest;
	load = sum->time_ns ? (sum->own + busiest) / sum->time_ns : NAN;
	/* Rounding can take a full load past 100. */
	return load > 100 ? 100 : load;
}

/* Move @time_ns of @from to @to, as if @from's load were even. */
static void load_move(struct load_sum *to, struct load_sum *from, double time_ns)
{
	double share = time_ns / from->time_ns;

	for (size_t i = 0; i < NAMES_LIMIT; i++) {
		to->engines[i] += share * from->engines[i];
		from->engines[i] *= 1 - share;
	}
	to->own += share * from->own;
	from->own *= 1 - share;
	to->time_ns += share * from->time_ns;
	from->time_ns *= 1 - share;
}

static void raise_peak(struct stretches *all, const struct load_sum *sum)
{
	double load = load_mean(sum);

	if (load > all->peak)
		all->peak = load;
}

static void end_stretch(struct stretches *all)
{
	const struct load_sum *sum = &all->previous;

	if (sum->time_ns)
		all->time_at_load[(int)(load_mean(sum) * LOAD_STEPS / 100 + 0.5)] += sum->time_ns;
	all->time_ns += sum->time_ns;
	raise_peak(all, &all->open);
	all->previous = all->open;
	all->open = (struct load_sum){};
}

void stretches_add(struct stretches *all, struct load_sum window, double period_ns, bool may_end)
{
	double missing_ns = all->open.time_ns < period_ns ? period_ns - all->open.time_ns : 0;
	bool full = window.time_ns >= FULL_WINDOW * period_ns;

	if (full)
		raise_peak(all, &window);
	/* A long sleep must not hide the burst before it, so it only fills that up to a period. */
	if (all->open.time_ns && window.time_ns >= missing_ns + FULL_WINDOW * period_ns) {
		load_move(&all->open, &window, missing_ns);
		end_stretch(all);
	}
	load_move(&all->open, &window, window.time_ns);
	if (full || (may_end && all->open.time_ns >= period_ns))
		end_stretch(all);
}

/* What is left over is completed from the stretch before it, or else by the next windows. */
void stretches_break(struct stretches *all, double period_ns)
{
	struct load_sum previous = all->previous;

	if (!all->open.time_ns || !previous.time_ns)
		return;
	all->previous = (struct load_sum){};
	stretches_add(all, previous, period_ns, true);
}

void stretches_finish(struct stretches *all, double *p95, double *peak)
{
	double below_ns = 0;
	int step = 0;

	while (all->open.time_ns || all->previous.time_ns)
		end_stretch(all);
	for (; step < LOAD_STEPS; step++) {
		below_ns += all->time_at_load[step];
		if (below_ns / all->time_ns >= 0.95)
			break;
	}
	*peak = all->time_ns ? all->peak : NAN;
	/* The nearest step can be just above the peak. */
	*p95 = 100.0 * step / LOAD_STEPS < *peak ? 100.0 * step / LOAD_STEPS : *peak;
}
