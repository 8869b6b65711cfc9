// SPDX-License-Identifier: MIT
/* drmtelem list and drmtelem get: a line for each device. */
#include <stdlib.h>

#include "cmd/commands.h"
#include "format/output.h"
#include "model/gauge.h"

static const char list_help[] =
	"Usage: drmtelem list [OPTION...]\n"
	"List the devices that report telemetry, and what each reports. Those that\n"
	"have none are named on stderr, with the reason.\n"
	"\nOptions:\n"
	HELP_DEVICE HELP_OUTPUT HELP_HELP
	"\nExamples:\n"
	"  drmtelem list\n"
	"  drmtelem list -d amdgpu --fields bus_id,regions.vram.total_bytes\n";

static const char get_help[] =
	"Usage: drmtelem get [OPTION...]\n"
	"Print one current sample for each device.\n"
	"\nOptions:\n"
	HELP_DEVICE HELP_OUTPUT HELP_HELP
	"\nExamples:\n"
	"  drmtelem get\n"
	"  drmtelem get --json | jq .regions\n"
	"  load=$(drmtelem get -d card0 --fields load_percent --no-header)\n";

struct reading {
	struct device *dev;
	struct gauge gauge;
	enum { PENDING, TAKEN, GONE } state;
};

/* Ask each device that has no reading yet. Returns how long to wait to ask again, or NEVER. */
static uint64_t ask(struct source *src, struct reading *readings, enum line line)
{
	uint64_t wait_ns = NEVER;

	for (struct reading *r = readings; r->dev; r++) {
		const struct sample *sample;
		int ret;

		if (r->state != PENDING)
			continue;
		ret = source_query(src, r->dev, &sample);
		if (ret < 0)
			die_failed();
		if (!ret)
			r->state = GONE;
		else if (gauge_feed(&r->gauge, src, r->dev, sample) || line == LINE_DEVICE)
			r->state = TAKEN;
		else
			wait_ns = min_u64(wait_ns, device_period(r->dev));
	}
	return wait_ns;
}

/* Returns the number of lines. */
static size_t print_devices(struct source *src, struct output *out)
{
	struct reading *readings, *r;
	size_t count = 0, lines = 0;
	uint64_t wait_ns;

	while (source_device(src, count))
		count++;
	readings = xzalloc((count + 1) * sizeof(*readings));
	for (size_t i = 0; i < count; i++)
		readings[i].dev = source_device(src, i);
	while ((wait_ns = ask(src, readings, out->line)) != NEVER)
		sleep_ns(wait_ns);

	for (r = readings; r->dev; r++)
		if (r->state == TAKEN)
			output_plan(out, &r->gauge.reading);
	for (r = readings; r->dev; r++) {
		if (r->state == TAKEN) {
			output_row(out, r->dev, &r->gauge.reading);
			lines++;
		}
		gauge_free(&r->gauge);
	}
	free(readings);
	output_flush(out);
	return lines;
}

/* Most boards have a display controller: all of those share a line, and scripts get none. */
static void name_unlisted(const struct source *src, const struct selector *selector, bool displays)
{
	struct unlisted *all = source_unlisted(src);
	struct buf names = {};

	for (const struct unlisted *u = all; (u = unlisted_find(u, selector)); u = u->next) {
		if (!u->display_only) {
			unlisted_fail(u);
			warning("%s", failure());
		} else if (displays) {
			buf_puts(&names, names.len ? ", " : "");
			unlisted_name(&names, u);
		}
	}
	if (names.len)
		warning("display only, with no GPU to report: %s", buf_str(&names));
	buf_free(&names);
	unlisted_free(all);
}

static size_t snapshot(int argc, char **argv, const char *help, enum line line,
		       const struct view_column *view)
{
	static const struct option options[] = {
		OPTION_DEVICE, OPTION_JSON, OPTION_CSV, OPTION_FIELDS, OPTION_NO_HEADER,
		OPTION_HELP, {}
	};
	struct selector selector = {};
	struct output out = {};
	struct source *src;
	size_t lines;
	int opt;

	while ((opt = option_next(argc, argv, "d:Jh", options, help)) != -1) {
		if (opt == 'd')
			selector_add(&selector, optarg);
		else
			output_option(&out, opt);
	}
	output_init(&out, line, view);

	src = source_live(&(struct live_options){ .mode = LIVE_SNAPSHOT, .selector = &selector });
	if (!src)
		die_failed();
	lines = print_devices(src, &out);
	if (line == LINE_DEVICE)
		name_unlisted(src, &selector, out.view);
	source_close(src);
	output_free(&out);
	selector_free(&selector);
	return lines;
}

int cmd_list(int argc, char **argv)
{
	snapshot(argc, argv, list_help, LINE_DEVICE, view_list);
	return EXIT_SUCCESS;
}

int cmd_get(int argc, char **argv)
{
	if (!snapshot(argc, argv, get_help, LINE_SAMPLE, view_get))
		die(NO_DEVICE);
	return EXIT_SUCCESS;
}
