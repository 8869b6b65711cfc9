// SPDX-License-Identifier: MIT
#include "procs/budget.h"

/* The share of this much time can be saved up, so that a brief peak slows nothing down. */
#define SAVINGS_NS (4 * NS_PER_S)

/* After this long without a deep debt, one is taken for an accident. */
#define CALM_NS (600 * NS_PER_S)

static int64_t half_share(const struct budget *budget, uint64_t ns)
{
	return (int64_t)(ns / 200 * budget->percent);
}

/* Returns how much of @ns was too much to save. */
static int64_t save(const struct budget *budget, int64_t *ns)
{
	int64_t excess = *ns - half_share(budget, SAVINGS_NS);

	if (excess < 0)
		return 0;
	*ns -= excess;
	return excess;
}

/* A debt is deep once it is as large as the savings can be. */
static int64_t deep_debt(const struct budget *budget)
{
	return -half_share(budget, SAVINGS_NS);
}

uint64_t budget_grant(struct budget *budget, uint64_t now)
{
	int64_t earned_ns = half_share(budget, now - budget->granted_ns);

	budget->is_free = !budget->granted_ns || !budget->percent;
	budget->granted_ns = now;
	if (budget->is_free) {
		budget->refresh_ns = half_share(budget, SAVINGS_NS);
		budget->search_ns = budget->refresh_ns;
		return NEVER;
	}
	if (budget->refresh_ns <= deep_debt(budget) || budget->search_ns <= deep_debt(budget))
		budget->strict_until_ns = now + CALM_NS;
	save(budget, &budget->search_ns);
	budget->search_ns += earned_ns + save(budget, &budget->refresh_ns);
	budget->refresh_ns += earned_ns;
	return budget->search_ns > 0 ? budget->search_ns : 0;
}

/*
 * CPU time includes a hung driver's spinning, and in a virtual machine often the host's pauses.
 * To pay for one such scan in full could take hours.
 */
static void charge(const struct budget *budget, int64_t *left_ns, uint64_t ns)
{
	*left_ns -= (int64_t)ns;
	if (budget->granted_ns >= budget->strict_until_ns && *left_ns < deep_debt(budget))
		*left_ns = deep_debt(budget);
}

void budget_charge(struct budget *budget, uint64_t refresh_ns, uint64_t search_ns)
{
	if (budget->is_free)
		return;
	charge(budget, &budget->refresh_ns, refresh_ns);
	charge(budget, &budget->search_ns, search_ns);
}

uint64_t budget_period(const struct budget *budget)
{
	return budget->refresh_ns < 0 ? (uint64_t)-budget->refresh_ns * 200 / budget->percent : 0;
}
