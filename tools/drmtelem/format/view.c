// SPDX-License-Identifier: MIT
#include "base/text.h"
#include "base/units.h"
#include "format/view.h"

/* With one cell for them all, a device that is plugged in later needs no new column. */
void view_parts(struct buf *buf, const struct dt_parts *parts,
		void (*detail)(struct buf *buf, const struct dt_part *part))
{
	for (size_t i = 0; i < parts->count; i++) {
		buf_puts(buf, i ? ", " : "");
		text_terminal(buf, parts->at[i].name);
		detail(buf, &parts->at[i]);
	}
	if (!parts->count)
		buf_putc(buf, '-');
}

void view_state(struct buf *buf, const struct row *row)
{
	const struct drmtelem_sample *sample = row->body;

	if (sample->slept)
		buf_puts(buf, "suspended");
	else
		buf_puts(buf, sample_throttled(sample, row->device) ? "throttled" : "active");
}

static void engine_load(struct buf *buf, const struct dt_part *engine)
{
	buf_putc(buf, ' ');
	text_percent(buf, engine->load_percent);
}

static void region_use(struct buf *buf, const struct dt_part *region)
{
	buf_putc(buf, ' ');
	text_bytes_of(buf, region->used_bytes, region->total_bytes);
}

void view_engine_loads(struct buf *buf, const struct row *row)
{
	view_parts(buf, &row->parts[IN_ENGINE], engine_load);
}

void view_region_uses(struct buf *buf, const struct row *row)
{
	view_parts(buf, &row->parts[IN_REGION], region_use);
}
