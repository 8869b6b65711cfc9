// SPDX-License-Identifier: MIT
#include <errno.h>
#include <search.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "procs/reader.h"

#define STALL_NS	(50 * NS_PER_MS)	/* then a new reader takes the remaining reads */
#define BLOCKED_NS	NS_PER_S		/* then the round ends without this read */
#define KEPT_LIMIT	32	/* stalled readers in a group; any more are killed */
#define ALIVE_LIMIT	64	/* the same, with those that SIGKILL has not ended */

static struct reading *readings, **last = &readings;
static struct reading **unasked = &readings;	/* each reading before this has been asked for */
static struct reading *stalled;			/* those that have a reader of their own */
static void *by_path;				/* a tree for tsearch() */
static uint64_t cpu_ns;

/* The reader for the next reads, and the batch that it is working on */
static struct child current;
static struct reading *asked[BATCH_SIZE];
static unsigned int n_asked;

static void take_result(struct reading *reading, const struct batch *batch, unsigned int index)
{
	const struct batch_item *item = &batch->items[index];

	reading->blocked = false;
	reading->done_ns = item->succeeded ? item->ended_ns : 0;
	buf_add(&reading->text, batch->text + item->offset, item->len);
}

/* Returns whether @reader's batch is over by @deadline. */
static bool await_batch(struct child *reader, uint64_t deadline)
{
	struct batch *batch = reader->shared;

	if (!child_wait(reader, deadline))
		return false;
	cpu_ns += batch->cpu_ns;
	batch->cpu_ns = 0;
	return true;
}

/* Wait until @deadline for a stalled read, or its reader's death. Returns whether it is over. */
static bool collect(struct reading *reading, uint64_t deadline)
{
	struct batch *batch = reading->reader.shared;
	struct reading **at = &stalled;

	if (!batch)
		return true;
	if (!await_batch(&reading->reader, deadline))
		return false;
	if (batch_done(batch) == batch->count)
		take_result(reading, batch, batch->count - 1);
	child_end(&reading->reader);
	while (*at != reading)
		at = &(*at)->next_stalled;
	*at = reading->next_stalled;
	return true;
}

static void abandon(struct reading *reading, uint64_t deadline)
{
	child_kill(&reading->reader);
	collect(reading, deadline);
}

static size_t stalled_in(const void *group)
{
	size_t count = 0;

	for (const struct reading *reading = stalled; reading; reading = reading->next_stalled)
		count += reading->group == group;
	return count;
}

/* Leave the current reader to @reading, the item @index of its batch. */
static void set_aside(struct reading *reading, unsigned int index)
{
	((struct batch *)current.shared)->count = index + 1;
	reading->reader = current;
	current = (struct child){};
	reading->next_stalled = stalled;
	stalled = reading;
	if (stalled_in(reading->group) > KEPT_LIMIT)
		abandon(reading, now_ns() + STALL_NS);
}

/* When the current reader began the item @index */
static uint64_t began_ns(unsigned int index)
{
	const struct batch *batch = current.shared;

	return index ? batch->items[index - 1].ended_ns : asked[0]->asked_ns;
}

/* Take the results so far. The reads that the reader has not begun go into a later batch. */
static void end_batch(void)
{
	unsigned int done = batch_stop(current.shared);

	for (unsigned int i = 0; i < done; i++)
		take_result(asked[i], current.shared, i);
	for (unsigned int i = done + 1; i < n_asked; i++)
		asked[i]->asked_ns = 0;
	if (done < n_asked) {
		asked[done]->asked_ns = began_ns(done);
		unasked = &asked[done]->next;
		set_aside(asked[done], done);
	} else if (await_batch(&current, NEVER) && !current.pid) {
		child_end(&current);
	}
	n_asked = 0;
}

/* Returns false if @deadline came before the batch was done or had stalled. */
static bool finish_batch(uint64_t deadline)
{
	uint64_t limit = began_ns(0) + STALL_NS;

	while (!await_batch(&current, min_u64(limit, deadline))) {
		limit = began_ns(batch_done(current.shared)) + STALL_NS;
		if (now_ns() >= limit)
			break;
		if (now_ns() >= deadline)
			return false;
	}
	end_batch();
	return true;
}

static int start_batch(void)
{
	struct batch *batch;
	uint64_t now;

	if (!current.shared && child_start(&current, sizeof(*batch), batch_read))
		return fail("cannot start a process to read /proc: %s", strerror(errno));
	batch = current.shared;
	now = now_ns();
	for (; *unasked && n_asked < BATCH_SIZE; unasked = &(*unasked)->next) {
		struct reading *reading = *unasked;

		if (reading->asked_ns)
			continue;
		reading->asked_ns = now;
		if (stalled_in(reading->group) >= ALIVE_LIMIT)
			continue;
		batch->items[n_asked].read = reading->read;
		memcpy(batch->items[n_asked].path, reading->path, sizeof(reading->path));
		asked[n_asked++] = reading;
	}
	batch->count = n_asked;
	atomic_store(&batch->progress, 0);
	if (n_asked)
		child_ask(&current);
	return 0;
}

static void __attribute__((destructor)) end_readers(void)
{
	uint64_t deadline = now_ns() + STALL_NS;

	if (n_asked)
		end_batch();
	for (struct reading *reading = readings; reading; reading = reading->next)
		abandon(reading, deadline);
	child_end(&current);
}

static int compare_paths(const void *a, const void *b)
{
	return strcmp(((const struct reading *)a)->path, ((const struct reading *)b)->path);
}

void readings_begin(void)
{
	struct reading *reading;
	uint64_t now = now_ns();

	if (n_asked)
		end_batch();
	unasked = &readings;
	for (last = &readings; (reading = *last);) {
		bool kept = reading->wanted && reading->done_ns && now < reading->keep_until_ns;

		if (!reading->wanted)
			abandon(reading, 0);
		reading->wanted = false;
		if (reading->reader.shared || kept) {
			last = &reading->next;
			continue;
		}
		*last = reading->next;
		tdelete(reading, &by_path, compare_paths);
		buf_free(&reading->text);
		free(reading);
	}
}

struct reading *readings_add(read_fn *read, const char *path, const void *group)
{
	struct reading *fresh = xzalloc(sizeof(*fresh)), *reading;

	memcpy(fresh->path, path, strnlen(path, sizeof(fresh->path) - 1));
	reading = *(struct reading **)must(tsearch(fresh, &by_path, compare_paths));
	reading->wanted = true;
	if (reading != fresh) {
		free(fresh);
		return reading;
	}
	reading->blocked = true;
	reading->read = read;
	reading->group = group;
	*last = reading;
	last = &reading->next;
	return reading;
}

int readings_run(uint64_t deadline)
{
	while (n_asked || *unasked) {
		if (!n_asked && start_batch())
			return -1;
		if (n_asked && !finish_batch(deadline))
			return 1;
		if (*unasked && now_ns() >= deadline)
			return 1;
	}
	for (struct reading *reading = stalled, *next; reading; reading = next) {
		uint64_t limit = reading->asked_ns + BLOCKED_NS;

		next = reading->next_stalled;
		if (!collect(reading, min_u64(limit, deadline)) && deadline < limit)
			return 1;
	}
	return 0;
}

uint64_t readers_cpu_ns(void)
{
	return cpu_ns;
}
