// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "procs/holders.h"

#define NAMES_SHOWN 4

void holders_add(struct holders *holders, const struct descriptor *descriptor)
{
	if (holders->count && holders->at[holders->count - 1].pid == descriptor->pid)
		return;
	holders->at = array_grow(holders->at, holders->count, sizeof(*descriptor));
	holders->at[holders->count++] = *descriptor;
}

static int compare_pids(const void *a, const void *b)
{
	return ((const struct descriptor *)a)->pid - ((const struct descriptor *)b)->pid;
}

void holders_sort(struct holders *holders)
{
	struct holders all = *holders;

	if (!all.count)
		return;
	qsort(all.at, all.count, sizeof(*all.at), compare_pids);
	*holders = (struct holders){};
	for (size_t i = 0; i < all.count; i++)
		holders_add(holders, &all.at[i]);
	free(all.at);
}

/* These open a device for a compositor, pass it the descriptor, and keep a copy. */
static bool is_seat_manager(pid_t pid)
{
	static const char *const names[] = {
		"systemd-logind", "elogind", "elogind-daemon", "seatd", "weston-launch",
	};
	char *name = proc_name(pid);
	bool found = false;

	for (size_t i = 0; name && i < ARRAY_SIZE(names); i++)
		found |= !strcmp(name, names[i]);
	free(name);
	return found;
}

/* The oldest holder that is not a seat manager, @init or @except; NULL if there is none. */
static const struct descriptor *oldest(const struct holders *holders, pid_t init, pid_t except)
{
	const struct descriptor *found = NULL;
	uint64_t found_time = UNKNOWN;

	for (size_t i = 0; i < holders->count; i++) {
		pid_t pid = holders->at[i].pid;
		uint64_t time = proc_stat(pid, PROC_START_TIME);

		if (pid == init || pid == except || is_seat_manager(pid))
			continue;
		if (!found || time < found_time || (time == found_time && pid < found->pid)) {
			found = &holders->at[i];
			found_time = time;
		}
	}
	return found;
}

static bool share_session(pid_t a, pid_t b)
{
	uint64_t session = proc_stat(a, PROC_SESSION);

	return session && session == proc_stat(b, PROC_SESSION);
}

/*
 * A process that inherits a descriptor seldom uses it, and is younger than the process that
 * opened it. Unlike ancestry, age survives a double fork.
 */
const struct descriptor *holders_owner(const struct holders *holders, int gaps)
{
	/* In a container, pid 1 is often the program itself. */
	pid_t init = gaps & PROC_NAMESPACE ? 0 : 1;
	const struct descriptor *owner = holders->count > 1 ? oldest(holders, init, 0) : NULL;
	const struct descriptor *next;
	bool stored = false, managed = false;

	for (size_t i = 0; owner && i < holders->count; i++) {
		stored |= holders->at[i].pid == init;
		managed |= is_seat_manager(holders->at[i].pid);
	}
	/*
	 * init stores copies for a seat manager, so the oldest may be one with another name.
	 * It is not if the next holder is in its session, and so has inherited the descriptor.
	 */
	next = stored && !managed ? oldest(holders, init, owner->pid) : NULL;
	if (next && !share_session(owner->pid, next->pid))
		owner = next;
	return owner ?: &holders->at[holders->count - 1];
}

void holders_list(const struct holders *holders, char **pids, char **for_people)
{
	struct buf numbers = {}, names = {};

	if (!holders->count)
		return;
	for (size_t i = 0; i < holders->count; i++) {
		pid_t pid = holders->at[i].pid;
		char *name = proc_name(pid);

		buf_printf(&numbers, "%s%d", i ? " " : "", pid);
		if (i < NAMES_SHOWN)
			buf_printf(&names, "%s%d (%s)", i ? ", " : "", pid, name ?: "-");
		free(name);
	}
	if (holders->count > NAMES_SHOWN)
		buf_printf(&names, " and %zu more", holders->count - NAMES_SHOWN);
	*pids = (char *)buf_str(&numbers);
	*for_people = (char *)buf_str(&names);
}
