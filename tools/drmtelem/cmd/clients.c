// SPDX-License-Identifier: MIT
/* drmtelem clients: the processes behind the load and the memory. */
#include <stdlib.h>

#include "base/text.h"
#include "cmd/commands.h"
#include "format/output.h"
#include "procs/clients.h"

#define OPT_INTERVAL OPT_OWN

static const char help[] =
	"Usage: drmtelem clients [OPTION...]\n"
	"List the processes that use each device, the busiest first.\n"
	"\nOptions:\n"
	HELP_DEVICE
	"      --interval TIME   measure the load over TIME (default: 500ms)\n"
	HELP_OUTPUT HELP_HELP
	"\nExamples:\n"
	"  drmtelem clients\n"
	"  drmtelem clients -d card0 --fields pid --no-header | head -n 1\n";

static void print_pid(struct buf *buf, const struct row *row)
{
	buf_u64(buf, row->sample->pid);
}

static void print_name(struct buf *buf, const struct row *row)
{
	text_terminal(buf, row->sample->name ?: "-");
}

static void print_device(struct buf *buf, const struct row *row)
{
	text_terminal(buf, row->device->name);
}

static void print_load(struct buf *buf, const struct row *row)
{
	text_percent(buf, row->sample->load_percent);
}

static void print_parts(struct buf *buf, const struct row *row,
			void (*describe)(struct buf *buf, const struct sample *usage))
{
	struct buf text = {};

	describe(&text, row->sample);
	text_terminal(buf, buf_str(&text));
	buf_free(&text);
}

static void print_engines(struct buf *buf, const struct row *row)
{
	print_parts(buf, row, client_engines);
}

static void print_regions(struct buf *buf, const struct row *row)
{
	print_parts(buf, row, client_regions);
}

static const struct view_column view[] = {
	{ .heading = "PID", .print = print_pid, .align = ALIGN_RIGHT },
	{ .heading = "NAME", .print = print_name },
	{ .heading = "DEVICE", .print = print_device },
	{ .heading = "LOAD", .print = print_load, .align = ALIGN_RIGHT },
	{ .heading = "ENGINES", .print = print_engines, .only_with_engines = true },
	{ .heading = "MEMORY", .print = print_regions },
	{}
};

static void explain(const struct clients *clients, const struct source *src)
{
	struct buf notes = {};
	const struct device *dev;
	char *rest, *line;

	for (size_t i = 0; (dev = source_device(src, i)); i++)
		if (!clients_explain_device(clients, dev, &notes) && !clients->count)
			buf_printf(&notes, "%s: no %sprocess has it open\n", dev->name,
				   clients->gaps ? "visible " : "");
	clients_explain(clients, &notes);

	rest = (char *)buf_str(&notes);
	while ((line = strsep(&rest, "\n")) && *line)
		warning("%s", line);
	buf_free(&notes);
}

static void measure(struct clients *clients, const struct source *src, uint64_t interval_ns)
{
	if (clients_scan(clients, src))
		die_failed();
	sleep_ns(interval_ns);
	if (clients_scan(clients, src))
		die_failed();
	clients_sort(clients, CLIENTS_BY_LOAD);
}

int cmd_clients(int argc, char **argv)
{
	static const struct option options[] = {
		{ "interval", required_argument, NULL, OPT_INTERVAL },
		OPTION_DEVICE, OPTION_JSON, OPTION_CSV, OPTION_FIELDS, OPTION_NO_HEADER,
		OPTION_HELP, {}
	};
	uint64_t interval_ns = 500 * NS_PER_MS;
	struct selector selector = {};
	struct clients clients = {};
	struct output out = {};
	struct source *src;
	int opt;

	while ((opt = option_next(argc, argv, "d:Jh", options, help)) != -1) {
		if (opt == 'd')
			selector_add(&selector, optarg);
		else if (opt == OPT_INTERVAL)
			interval_ns = option_interval("--interval", optarg);
		else
			output_option(&out, opt);
	}
	output_init(&out, LINE_CLIENT, view);

	src = source_live(&(struct live_options){ .mode = LIVE_SNAPSHOT, .selector = &selector });
	if (!src)
		die_failed();
	if (!source_device(src, 0))
		die(NO_DEVICE);
	measure(&clients, src, interval_ns);

	for (size_t i = 0; i < clients.count; i++)
		output_plan(&out, &clients.at[i].usage);
	for (size_t i = 0; i < clients.count; i++)
		output_row(&out, clients.at[i].dev, &clients.at[i].usage);
	output_flush(&out);
	explain(&clients, src);

	clients_free(&clients);
	source_close(src);
	output_free(&out);
	selector_free(&selector);
	return EXIT_SUCCESS;
}
