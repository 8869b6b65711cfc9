// SPDX-License-Identifier: MIT
#include "base/clock.h"
#include "procs/search.h"

/* The needs are served in order, each until this many eighths of the time have been spent. */
static const unsigned int eighths[NEEDS] = {
	[NEED_ROUTINE] = 1,
	[NEED_URGENT] = 4,
	[NEED_RAN] = 8,
};

void search_begin(struct search *search, uint64_t allowed_ns)
{
	search->spent_ns = 0;
	search->allowed_ns = allowed_ns;
	search->serving = allowed_ns ? NEED_ROUTINE : NEEDS;
}

/* Whose turn it is, or NULL. The urgent processes share in the last part of the time too. */
static struct proc_entry *next_entry(struct search *search, const struct proc_table *table)
{
	size_t index = proc_table_find(table, search->next[search->serving]);

	for (size_t left = table->count; left; left--, index++) {
		struct proc_entry *entry = &table->at[index % table->count];

		if (entry->need == search->serving ||
		    (entry->need == NEED_URGENT && search->serving == NEED_RAN)) {
			search->next[search->serving] = entry->process.pid + 1;
			return entry;
		}
	}
	return NULL;
}

static void take_turn(const struct proc_table *table, struct proc_entry *entry)
{
	bool is_routine = entry->need == NEED_ROUTINE;

	if (!entry->process.resume)
		entry->searched_ns = table->updated_ns;
	process_search(&entry->process, is_routine || entry->known_ns < table->previous_ns);
	if (entry->process.resume)
		return;
	entry->need = NEED_NONE;
	if (!is_routine)
		entry->known_ns = entry->searched_ns;
}

/* Each need gets at least one turn, however much the turns before it have cost. */
bool search_run(struct search *search, struct proc_table *table, uint64_t deadline)
{
	uint64_t origin_ns = cpu_time_ns() - search->spent_ns;

	while (search->serving < NEEDS) {
		struct proc_entry *entry = next_entry(search, table);

		if (entry) {
			take_turn(table, entry);
			search->spent_ns = cpu_time_ns() - origin_ns;
		}
		if (!entry || search->spent_ns >= search->allowed_ns / 8 * eighths[search->serving])
			search->serving++;
		if (entry && now_ns() >= deadline)
			return false;
	}
	return true;
}

uint64_t search_delay(const struct proc_table *table)
{
	uint64_t oldest_ns = table->previous_ns;

	for (size_t i = 0; i < table->count; i++)
		if (table->at[i].need > NEED_ROUTINE)
			oldest_ns = min_u64(oldest_ns, table->at[i].known_ns);
	return oldest_ns < table->previous_ns ? table->updated_ns - oldest_ns : 0;
}
