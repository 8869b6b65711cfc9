// SPDX-License-Identifier: MIT
/* drmtelem clients: the processes behind the load and the memory. */
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/text.h"
#include "cmd/commands.h"
#include "format/event.h"
#include "procs/describe.h"

#define OPT_INTERVAL	OPT_OWN
#define COMMAND_WIDTH	60	/* on a terminal */
#define CGROUP_WIDTH	30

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

#define CLIENT(member, in) FIELD(#member, IN_BODY, client, member, in)

/* These names never change. A new field goes at the very end, so that no CSV column moves. */
static const struct field fields[] = {
	NAME_FIELDS,
	CLIENT(pid, UNIT_COUNT),
	CLIENT(name, UNIT_TEXT),
	FIELD("time", IN_BODY, client, time_ns, UNIT_TIME),
	CLIENT(load_percent, UNIT_PERCENT),
	CLIENT(window_ns, UNIT_NS),
	ENGINE_FIELD(load_percent, UNIT_PERCENT),
	ENGINE_FIELD(capacity, UNIT_COUNT),
	ENGINE_FIELD(window_busy_ns, UNIT_NS),
	ENGINE_FIELD(busy_ns, UNIT_NS),
	REGION_FIELD(used_bytes, UNIT_BYTES),
	CLIENT(user, UNIT_TEXT),
	CLIENT(cmdline, UNIT_TEXT),
	CLIENT(cgroup, UNIT_TEXT),
	CLIENT(shared_with, UNIT_TEXT),
	CLIENT(blocked, UNIT_FLAG),
	CLIENT(cpu_percent, UNIT_PERCENT),
	{}
};

static void print_engines(struct buf *buf, const struct row *row)
{
	client_engines(buf, row->body);
}

static void print_regions(struct buf *buf, const struct row *row)
{
	client_regions(buf, row->body);
}

/* A long path is reduced to its last part, which names the service, container or job. */
static void print_cgroup(struct buf *buf, const struct row *row)
{
	const char *path = ((const struct client *)row->body)->cgroup ?: "-";
	struct buf text = {};

	client_command(&text, path, isatty(STDOUT_FILENO) ? CGROUP_WIDTH : SIZE_MAX);
	text_terminal(buf, buf_str(&text));
	buf_free(&text);
}

/* The other holders go here too: most clients have none, and a column would be empty. */
static void print_command(struct buf *buf, const struct row *row)
{
	const struct client *client = row->body;
	struct buf text = {};

	client_command(&text, client->cmdline ?: "-",
		       isatty(STDOUT_FILENO) ? COMMAND_WIDTH : SIZE_MAX);
	if (client->sharers)
		buf_printf(&text, "  [shared with %s]", client->sharers);
	text_terminal(buf, buf_str(&text));
	buf_free(&text);
}

static const struct view_column view[] = {
	{ "PID", .field = "pid" },
	{ "NAME", .field = "name" },
	{ "DEVICE", .field = "device" },
	{ "LOAD", .field = "load_percent" },
	{ "ENGINES", .print = print_engines, .only_with_engines = true },
	{ "MEMORY", .print = print_regions },
	{ "CPU", .field = "cpu_percent" },
	{ "USER", .field = "user" },
	{ "CGROUP", .print = print_cgroup },
	{ "COMMAND", .print = print_command },
	{}
};

static struct row row_of(const struct client *client)
{
	return (struct row){
		"client", client->dev, client,
		.parts = { [IN_ENGINE] = client->engines, [IN_REGION] = client->regions },
	};
}

static void explain(const struct clients *clients, const struct source *src)
{
	struct buf notes = {};
	const struct device *dev;

	for (size_t i = 0; (dev = source_device(src, i)); i++)
		if (!clients_explain_device(clients, dev, &notes) && !clients->count)
			buf_printf(&notes, "%s: no %sprocess has it open\n", dev->name,
				   clients->gaps ? "visible " : "");
	clients_explain(clients, &notes);
	warn_notes(&notes);
}

/* A device has engines and regions that no client is using, and fdinfo may name others. */
static void hint(struct output *out, const struct clients *clients, const struct source *src)
{
	const struct live_options live = { .selector = src->selector, .may_match_nothing = true };
	struct source *family = options.style.fields ? source_live(&live) : NULL;

	for (size_t i = 0; i < clients->count; i++)
		output_note(out, row_of(&clients->at[i]));
	output_hint(out, family && !source_query_all(family) ? family : src);
	source_close(family, NULL);
}

static void measure(struct clients *clients, const struct source *src, uint64_t interval_ns)
{
	if (clients_scan(clients, src, NEVER))
		die_failed();
	sleep_ns(interval_ns);
	if (clients_scan(clients, src, NEVER))
		die_failed();
	clients_sort(clients);
}

int cmd_clients(int argc, char **argv)
{
	static const struct option longs[] = {
		{ "interval", required_argument, NULL, OPT_INTERVAL },
		OPTION_DEVICE, OPTION_JSON, OPTION_CSV, OPTION_FIELDS, OPTION_NO_HEADER,
		OPTION_HELP, {}
	};
	uint64_t interval_ns = 500 * NS_PER_MS;
	struct clients clients = {};
	struct source *src;
	struct output out;

	while (option_next(argc, argv, "d:Jh", longs, help) != -1)
		interval_ns = option_interval("--interval", optarg);
	options_output(&out, fields, view);

	src = source_sysfs(&options.selector);
	if (!src)
		die_failed();
	measure(&clients, src, interval_ns);

	for (size_t i = 0; i < clients.count; i++)
		output_plan(&out, row_of(&clients.at[i]));
	for (size_t i = 0; i < clients.count; i++)
		output_row(&out, row_of(&clients.at[i]));
	output_flush(&out);
	hint(&out, &clients, src);
	explain(&clients, src);

	clients_free(&clients);
	source_close(src, NULL);
	output_free(&out);
	return EXIT_SUCCESS;
}
