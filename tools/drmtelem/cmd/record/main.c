// SPDX-License-Identifier: MIT
/* drmtelem record: the windows that cover a command's life, with the CPUs, clients and marks. */
#include "base/error.h"
#include "cmd/commands.h"
#include "cmd/record/recorder.h"
#include "sensors/cpu.h"

static const char help[] =
	"Usage: drmtelem record -o FILE [OPTION...] [-- COMMAND [ARG...]]\n"
	"Record every window while COMMAND runs, for a given time, or until Ctrl-C. Beside the\n"
	"windows, record the CPUs' load and clocks, the temperature, the busiest clients, and\n"
	"the marks that COMMAND writes to $DRMTELEM_MARK. The exit status is the command's.\n"
	"\nOptions:\n"
	HELP_DEVICE
	"  -o, --output FILE     write the recording to FILE; - is stdout\n"
	"      --duration TIME   stop recording after TIME, such as 2s or 1h; COMMAND runs on\n"
	"      --cpu-interval TIME\n"
	"                        read the CPUs every TIME; the default is 250ms\n"
	"      --no-clients      leave out the processes, with their users and command lines\n"
	HELP_HELP
	"\nExamples:\n"
	"  drmtelem record -o run.jsonl -- ./game\n"
	"  drmtelem record -o run.jsonl --duration 30s --no-clients\n"
	"  drmtelem record -o run.jsonl -- sh -c './load; echo play >\"$DRMTELEM_MARK\"; ./play'\n";

enum {
	OPT_DURATION = OPT_OWN,
	OPT_CPU_INTERVAL,
	OPT_NO_CLIENTS,
};

static void parse(struct request *request, int argc, char **argv)
{
	static const struct option longs[] = {
		{ "output", required_argument, NULL, 'o' },
		{ "duration", required_argument, NULL, OPT_DURATION },
		{ "cpu-interval", required_argument, NULL, OPT_CPU_INTERVAL },
		{ "no-clients", no_argument, NULL, OPT_NO_CLIENTS },
		OPTION_DEVICE, OPTION_HELP, {}
	};
	int opt;

	while ((opt = option_next(argc, argv, "+d:o:h", longs, help)) != -1) {
		if (opt == 'o')
			request->output = optarg;
		else if (opt == OPT_DURATION)
			request->duration_ns = option_interval("--duration", optarg);
		else if (opt == OPT_NO_CLIENTS)
			request->no_clients = true;
		else
			request->cpu_interval_ns = option_duration("--cpu-interval", optarg);
		if (request->cpu_interval_ns < CPU_INTERVAL_MIN_NS)
			die_usage("bad duration '%s' for --cpu-interval; the least is 20ms",
				  optarg);
	}
	request->command = optind < argc ? argv + optind : NULL;
	if (!request->output || !*request->output)
		die_usage("give -o FILE for the recording, or '-o -' for stdout");
}

int cmd_record(int argc, char **argv)
{
	struct request request = { .cpu_interval_ns = CPU_INTERVAL_NS };
	struct source *src;

	parse(&request, argc, argv);
	src = options_source((struct live_options){ .mode = LIVE_WINDOWS });
	if (!source_device(src, 0))
		die(NO_DEVICE);
	return recorder_run(src, &request);
}
