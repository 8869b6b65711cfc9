// SPDX-License-Identifier: MIT
/* drmtelem watch: every sample as it comes, or those of a recording. */
#include <stdlib.h>

#include "base/error.h"
#include "cmd/commands.h"
#include "cmd/watch/watch.h"

static const char help[] =
	"Usage: drmtelem watch [OPTION...]\n"
	"Print every sample as it arrives. A sleeping device is not woken: its\n"
	"sleep is printed when it resumes, or when watch ends. With --input,\n"
	"print a recording instead, for example as CSV.\n"
	"\nOptions:\n"
	HELP_DEVICE
	"  -n, --count N         stop after N lines for each device\n"
	"      --duration TIME   stop after TIME, such as 250ms, 2s or 1h\n"
	"      --interval TIME   print one line every TIME, covering all of that time\n"
	"  -i, --input FILE      read a recording; - is stdin\n"
	"      --type TYPE       print its lines of one type: sample, cpu, client or mark\n"
	HELP_RANGE HELP_OUTPUT HELP_HELP
	"\nExamples:\n"
	"  drmtelem watch -d card0\n"
	"  drmtelem watch --json --duration 30s > run.jsonl\n"
	"  drmtelem watch --interval 1s --csv --fields time,device,load_percent,freq_hz\n"
	"  drmtelem watch --input run.jsonl --csv > run.csv\n";

enum {
	OPT_DURATION = OPT_OWN,
	OPT_INTERVAL,
	OPT_TYPE,
};

static const struct view_column sample_view[] = {
	{ "TIME", .field = "time" },
	{ "DEVICE", .field = "device" },
	{ "STATE", .print = view_state, .stream_width = 9 },
	{ "WINDOW", .field = "window_ns", .stream_width = 7 },
	{ "LOAD", .field = "load_percent", .stream_width = 6 },
	{ "FREQ", .field = "freq_hz", .stream_width = 7 },
	{ "ENGINES", .print = view_engine_loads, .only_with_engines = true },
	{ "MEMORY", .print = view_region_uses },
	{}
};

static const struct view_column cpu_view[] = {
	{ "TIME", .field = "time" },
	{ "WINDOW", .field = "window_ns", .stream_width = 7 },
	{ "LOAD", .field = "load_percent", .stream_width = 6 },
	{ "BUSIEST", .field = "busiest_load_percent" },
	{ "FREQ", .field = "busiest_freq_hz", .stream_width = 7 },
	{}
};

static const struct view_column client_view[] = {
	{ "TIME", .field = "time" },
	{ "DEVICE", .field = "device" },
	{ "PID", .field = "pid", .stream_width = 7 },
	{ "NAME", .field = "name", .stream_width = 15 },
	{ "LOAD", .field = "load_percent", .stream_width = 6 },
	{ "MEMORY", .print = view_region_uses },
	{}
};

static const struct view_column mark_view[] = {
	{ "TIME", .field = "time" },
	{ "NAME", .field = "name" },
	{}
};

static const struct view_column *const views[EVENT_TYPES] = {
	[EVENT_SAMPLE] = sample_view,
	[EVENT_CPU] = cpu_view,
	[EVENT_CLIENT] = client_view,
	[EVENT_MARK] = mark_view,
};

static enum event_type parse_type(const char *name)
{
	for (enum event_type type = EVENT_SAMPLE; type < EVENT_TYPES; type++)
		if (views[type] && !strcmp(name, event_type_name(type)))
			return type;
	die_usage("unknown type '%s'; choose from sample, cpu, client, mark", name);
}

static void parse(struct request *request, int argc, char **argv)
{
	static const struct option longs[] = {
		{ "count", required_argument, NULL, 'n' },
		{ "duration", required_argument, NULL, OPT_DURATION },
		{ "interval", required_argument, NULL, OPT_INTERVAL },
		{ "input", required_argument, NULL, 'i' },
		{ "type", required_argument, NULL, OPT_TYPE },
		OPTION_DEVICE, OPTION_FROM, OPTION_TO, OPTION_JSON, OPTION_CSV, OPTION_FIELDS,
		OPTION_NO_HEADER, OPTION_HELP, {}
	};
	int opt;

	while ((opt = option_next(argc, argv, "d:n:i:Jh", longs, help)) != -1) {
		switch (opt) {
		case 'n':
			request->count = option_count("--count", optarg);
			break;
		case 'i':
			if (request->input)
				die_usage("give one --input; recordings can be joined with cat");
			request->input = optarg;
			break;
		case OPT_TYPE:
			request->type = parse_type(optarg);
			request->only_type = true;
			break;
		case OPT_DURATION:
			request->duration_ns = option_interval("--duration", optarg);
			break;
		default:
			request->interval_ns = option_interval("--interval", optarg);
		}
	}
	if (request->input && (request->duration_ns || request->interval_ns))
		die_usage("--%s is not for a recording; choose a part with --from and --to",
			  request->duration_ns ? "duration" : "interval");
	if (!request->input &&
	    (request->only_type || options.range.from.text || options.range.to.text))
		die_usage("--type, --from and --to need a recording: give --input FILE");
}

int cmd_watch(int argc, char **argv)
{
	struct request request = { .count = UINT64_MAX };
	struct output out;

	parse(&request, argc, argv);
	options_output(&out, event_fields(request.type), views[request.type]);
	if (request.input)
		watch_recording(&request, &out);
	else
		watch_live(&request, &out);
	output_free(&out);
	return EXIT_SUCCESS;
}
