// SPDX-License-Identifier: MIT
#include "base/clock.h"
#include "procs/batch.h"

#define STOPPED (1U << 31)

void batch_read(void *shared)
{
	static uint64_t reported_ns;
	static struct buf text;
	struct batch *batch = shared;
	size_t offset = 0;
	uint64_t cpu_ns;

	for (unsigned int i = 0; i < batch->count; i++) {
		struct batch_item *item = &batch->items[i];

		text.len = 0;
		item->succeeded = item->read(&text, item->path);
		item->offset = offset;
		item->len = min_u64(text.len, READING_LIMIT);
		memcpy(batch->text + offset, buf_str(&text), item->len);
		offset += item->len;
		item->ended_ns = now_ns();
		if (atomic_fetch_add(&batch->progress, 1) & STOPPED)
			break;
	}
	cpu_ns = cpu_time_ns();
	batch->cpu_ns += cpu_ns - reported_ns;
	reported_ns = cpu_ns;
}

unsigned int batch_done(struct batch *batch)
{
	return atomic_load(&batch->progress) & ~STOPPED;
}

unsigned int batch_stop(struct batch *batch)
{
	return atomic_fetch_or(&batch->progress, STOPPED) & ~STOPPED;
}
