// SPDX-License-Identifier: MIT
/* drmtelem wait: wait until a device meets some conditions, and perhaps run a command on it. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"
#include "base/write.h"
#include "base/workload.h"
#include "cmd/commands.h"
#include "cmd/wait/candidate.h"
#include "cmd/wait/claim.h"
#include "cmd/wait/environment.h"
#include "cmd/wait/label.h"
#include "cmd/wait/loop.h"

static const char help[] =
	"Usage: drmtelem wait CONDITION... [OPTION...]\n"
	"   or: drmtelem wait [CONDITION...] [OPTION...] -- COMMAND [ARG...]\n"
	"Wait until all the conditions hold on one device, then print its name. If several\n"
	"devices qualify, take the freest. With a COMMAND, claim the device and run COMMAND\n"
	"on it; no other COMMAND is given that device until this one ends.\n"
	"\nConditions:\n"
	"  --load-above N               the load is over N percent\n"
	"  --load-below N               the load is under N percent\n"
	"  --used-above REGION=SIZE|N%  more than this is in use in the region\n"
	"  --free-above REGION=SIZE|N%  more than this is free in the region\n"
	"  --suspended                  the device is asleep\n"
	"  --unclaimed                  no COMMAND has claimed the device\n"
	"\nOptions:\n"
	HELP_DEVICE
	"      --for TIME        the conditions must hold for TIME without a break\n"
	"      --timeout TIME    give up after TIME, with exit status 124\n"
	"      --all             require the conditions on every device that reports them\n"
	"      --print WHAT      print the device's name (the default), node or bus-id\n"
	HELP_HELP
	"\nCOMMAND gets DRMTELEM_DEVICE, DRMTELEM_NODE and DRMTELEM_BUS_ID. DRI_PRIME and\n"
	"ROCR_VISIBLE_DEVICES steer Mesa and ROCm to the device.\n"
	"\nExamples:\n"
	"  drmtelem wait --load-below 10 --for 2s && ./bench\n"
	"  card=$(drmtelem wait --free-above vram=8G --timeout 1h)\n"
	"  node=$(drmtelem wait --unclaimed --load-below 10 --print node)\n"
	"  drmtelem wait --free-above vram=8G -- python3 train.py\n";

enum {
	OPT_FOR = OPT_OWN,
	OPT_TIMEOUT,
	OPT_ALL,
	OPT_UNCLAIMED,
	OPT_PRINT,
	OPT_CONDITION,		/* plus its kind */
};

static void add_condition(struct wait *wait, enum condition_kind kind, const char *value)
{
	struct condition condition = { .kind = kind };

	if (kind == LOAD_ABOVE || kind == LOAD_BELOW) {
		const char *name = kind == LOAD_ABOVE ? "--load-above" : "--load-below";

		condition.percent = option_percent(name, value);
		if (condition.percent == (kind == LOAD_ABOVE ? 100 : 0))
			die_usage("%s %s can never hold: load is from 0 to 100", name, value);
	} else if (kind != SUSPENDED) {
		const char *name = kind == USED_ABOVE ? "--used-above" : "--free-above";

		if (condition_parse_memory(&condition, value))
			die_usage("bad value '%s' for %s; write it like vram=512M or vram=50%%",
				  value, name);
		if (condition.percent == 100)
			die_usage("%s %s can never hold: give a share under 100%%", name, value);
		wait->on_memory = true;
	}
	wait->conditions = xreallocarray(wait->conditions, wait->n_conditions + 1,
					 sizeof(condition));
	wait->conditions[wait->n_conditions++] = condition;
}

static label_fn *parse_print(const char *value)
{
	if (!strcmp(value, "name"))
		return label_name;
	if (!strcmp(value, "node"))
		return label_node;
	if (!strcmp(value, "bus-id"))
		return label_bus_id;
	die_usage("bad value '%s' for --print; choose from name, node, bus-id", value);
}

/* What follows "--", or NULL. Without the "--", a device's name would be run as a command. */
static char **parse_command(int argc, char **argv)
{
	const struct selector *selector = &options.selector;
	const char *before = argv[optind - 1];
	/* In "-d -- true", the dashes are the value of -d. */
	bool dashes = !strcmp(before, "--") &&
		      !(selector->count && selector->terms[selector->count - 1] == before);

	if (optind == argc)
		return NULL;
	if (!dashes)
		die_usage("unexpected argument '%s' (a device goes after -d, a command after --)%s",
			  argv[optind], "; see 'drmtelem wait --help'");
	return argv + optind;
}

/* Returns what to print of a device. */
static label_fn *parse(struct wait *wait, int argc, char **argv)
{
	static const struct option longs[] = {
		{ "load-above", required_argument, NULL, OPT_CONDITION + LOAD_ABOVE },
		{ "load-below", required_argument, NULL, OPT_CONDITION + LOAD_BELOW },
		{ "used-above", required_argument, NULL, OPT_CONDITION + USED_ABOVE },
		/* Keeps this abbreviation working, though --unclaimed also starts with it. */
		{ "u", required_argument, NULL, OPT_CONDITION + USED_ABOVE },
		{ "free-above", required_argument, NULL, OPT_CONDITION + FREE_ABOVE },
		{ "suspended", no_argument, NULL, OPT_CONDITION + SUSPENDED },
		{ "unclaimed", no_argument, NULL, OPT_UNCLAIMED },
		{ "for", required_argument, NULL, OPT_FOR },
		{ "timeout", required_argument, NULL, OPT_TIMEOUT },
		{ "all", no_argument, NULL, OPT_ALL },
		{ "print", required_argument, NULL, OPT_PRINT },
		OPTION_DEVICE, OPTION_HELP, {}
	};
	label_fn *label = NULL;
	int opt;

	while ((opt = option_next(argc, argv, "+d:h", longs, help)) != -1) {
		if (opt == OPT_FOR)
			wait->for_ns = option_duration("--for", optarg);
		else if (opt == OPT_TIMEOUT)
			wait->timeout_ns = option_duration("--timeout", optarg);
		else if (opt == OPT_ALL)
			wait->all = true;
		else if (opt == OPT_UNCLAIMED)
			wait->unclaimed = true;
		else if (opt == OPT_PRINT)
			label = parse_print(optarg);
		else
			add_condition(wait, opt - OPT_CONDITION, optarg);
	}
	wait->command = parse_command(argc, argv);
	if (wait->command && label)
		die_usage("--print does not go with a command, which gets DRMTELEM_DEVICE, %s",
			  "DRMTELEM_NODE and DRMTELEM_BUS_ID instead");
	if (wait->command)
		wait->unclaimed = true;
	if (!wait->n_conditions && !wait->unclaimed)
		die_usage("nothing to wait for; give a condition, such as --load-above 50");
	return label ?: label_name;
}

static void print_devices(const struct device_list *chosen, label_fn *label)
{
	struct buf text = {}, lines = {};

	for (size_t i = 0; i < chosen->count; i++) {
		text.len = 0;
		label(&text, chosen->at[i]);
		text_terminal(&lines, buf_str(&text));
		buf_putc(&lines, '\n');
	}
	buf_print(&lines);
	buf_free(&lines);
	buf_free(&text);
}

static void hand_over(const struct device_list *chosen)
{
	environment_set(chosen);
	for (size_t i = 0; i < chosen->count; i++)
		claim_keep(((struct candidate *)chosen->at[i]->priv)->claim);
}

/* Returns only if @command cannot be run, with the status that a shell would give. */
static int run_command(char **command)
{
	execvp(command[0], command);
	return workload_cannot_run(command[0], errno);
}

int cmd_wait(int argc, char **argv)
{
	struct live_options live = { .mode = LIVE_WINDOWS, .may_match_nothing = true };
	struct wait wait = { .timeout_ns = NEVER };
	label_fn *label = parse(&wait, argc, argv);
	struct device_list chosen = {};
	bool met;

	wait.src = options_source(live);
	met = wait_loop(&wait, &chosen);
	if (met && wait.command)
		hand_over(&chosen);
	else if (met)
		print_devices(&chosen, label);

	source_close(wait.src, candidate_free);
	free(chosen.at);
	free(wait.conditions);
	if (!met)
		return EXIT_TIMEOUT;
	return wait.command ? run_command(wait.command) : EXIT_SUCCESS;
}
