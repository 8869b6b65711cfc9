// SPDX-License-Identifier: MIT
/* drmtelem stat: sum up a command's run or a recording, or compare recordings. */
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/save.h"
#include "base/stop.h"
#include "base/units.h"
#include "base/write.h"
#include "cmd/commands.h"
#include "cmd/stat/feed.h"
#include "cmd/stat/measure.h"
#include "cmd/stat/report.h"

static const char help[] =
	"Usage: drmtelem stat [OPTION...] -- COMMAND [ARG...]\n"
	"       drmtelem stat [OPTION...] --input FILE [--input FILE]...\n"
	"Summarize each device's load, saturation, work, frequencies and memory while COMMAND runs,\n"
	"or in a recording of 'drmtelem record' or 'drmtelem watch --json'. Given several\n"
	"recordings, compare each with the first.\n"
	"With COMMAND, the report goes to stderr, and the exit status is the command's.\n"
	"\nOptions:\n"
	HELP_DEVICE
	"  -i, --input FILE      read a recording; - is stdin; may be given up to 16 times\n"
	HELP_RANGE
	"  -o, --output FILE     write the report to FILE; - is stdout\n"
	"  -J, --json            print one JSON object for each device\n"
	"      --csv             print one line for each figure\n"
	"      --fields LIST     print only these JSON paths, unrounded, a line per device\n"
	"      --no-header       omit the line of column names\n"
	HELP_HELP
	"\nExamples:\n"
	"  drmtelem stat -- ./bench\n"
	"  drmtelem stat --json -o bench.json -- ./bench\n"
	"  drmtelem stat --input run.jsonl --fields load_p95_percent --no-header\n"
	"  drmtelem stat --input run.jsonl --from level2 --to 1.5m\n"
	"  drmtelem stat --input powersave.jsonl --input performance.jsonl\n";

/* A recording, or the command's run. */
struct input {
	struct source *src;
	struct range range;
	struct cpu_loads cpu;
};

struct request {
	const char *paths[INPUTS_LIMIT];
	size_t n_paths;
	const char *output;
	char **command;
	struct report report;
};

static void parse(struct request *request, int argc, char **argv)
{
	static const struct option longs[] = {
		{ "input", required_argument, NULL, 'i' },
		{ "output", required_argument, NULL, 'o' },
		OPTION_DEVICE, OPTION_JSON, OPTION_CSV, OPTION_FIELDS, OPTION_NO_HEADER,
		OPTION_FROM, OPTION_TO, OPTION_HELP, {}
	};
	size_t from_stdin = 0;
	int opt;

	while ((opt = option_next(argc, argv, "+d:i:o:Jh", longs, help)) != -1) {
		if (opt == 'o')
			request->output = optarg;
		else if (request->n_paths < INPUTS_LIMIT)
			request->paths[request->n_paths++] = optarg;
		else
			die_usage("at most %d inputs are compared; join others with cat",
				  INPUTS_LIMIT);
		from_stdin += opt == 'i' && !strcmp(optarg, "-");
	}
	request->command = optind < argc ? argv + optind : NULL;
	if (request->command && request->n_paths)
		die_usage("give a command or --input, not both; each recording needs an --input");
	if (!request->command && !request->n_paths)
		die_usage("nothing to sum up; give '-- COMMAND' or '--input FILE'");
	if (request->command && (options.range.from.text || options.range.to.text))
		die_usage("--from and --to need --input; run the command in 'drmtelem record'");
	if (from_stdin > 1)
		die_usage("only one input can be stdin");

	if (report_init(&request->report, &options.style, request->paths, request->n_paths ?: 1))
		die_usage("%s", failure());
	if (!request->output && !request->command)
		request->output = "-";
}

/* Refuse an output file that cannot be written now, not after a long run. */
static void check_output(const struct request *request)
{
	const char *path = request->output;

	if (!path || !strcmp(path, "-"))
		return;
	for (size_t i = 0; i < request->n_paths; i++)
		if (save_overwrites(path, request->paths[i]))
			die_usage("-o %s would overwrite the recording", path);
	if (save_check(path))
		die_failed();
}

static int take(struct input *input, const struct event *event)
{
	range_feed(&input->range, event);
	if (event->type == EVENT_CPU)
		cpu_loads_add(&input->cpu, event->context, &input->range, event->end_ns);
	if (event->context)
		return 0;
	/* Samples outside the range are needed too, as totals to subtract. */
	summary_of(event->device)->range = &input->range;
	return feed_event(summary_of(event->device), event);
}

/* Ctrl-C is how "watch --json | stat -i -" ends, so it gives a report, and sets @exit_status. */
static void read_recording(struct input *input, const char *path, int *exit_status)
{
	enum source_status status;
	struct event event;

	input->range = options.range;
	input->src = source_recording(path, &options.selector);
	if (!input->src)
		die_failed();
	if (!strcmp(path, "-"))
		stop_on_interrupt();
	while ((status = source_next(input->src, NEVER, &event)) == SOURCE_EVENT) {
		if (take(input, &event)) {
			source_blame_line(input->src);
			die_failed();
		}
	}
	if (status == SOURCE_ERROR || range_check(&input->range, path))
		die_failed();
	if (stop_requested()) {
		*exit_status = 128 + stop_requested();
		stop_clear();
		warning("interrupted: the report has only what was read until then");
	}
}

/* A warning would spoil JSON or CSV on stderr. */
static bool may_warn(const struct request *request)
{
	return request->output || options.style.format == FORMAT_TABLE;
}

static void warn_of(const struct summary *summary, bool partial, bool name_input)
{
	struct buf who = {}, time = {};

	if (name_input)
		buf_printf(&who, "%s: ", summary->input);
	buf_puts(&who, summary->dev->name);
	text_duration(&time, summary->load_unknown_ns);
	if (summary->runs.overlap)
		warning("%s: two joined runs seem to overlap, so that time counts twice",
			buf_str(&who));
	if (summary->cut_short)
		warning("%s: its last window is left out, as a signal ended the wait",
			buf_str(&who));
	if (partial)
		warning("%s: its load was unknown for %s, so its load and work are left out",
			buf_str(&who), buf_str(&time));
	buf_free(&time);
	buf_free(&who);
}

static void finish_summaries(const struct request *request, const struct input *input,
			     const char *path)
{
	struct device *dev;

	for (size_t i = 0; (dev = source_device(input->src, i)); i++) {
		struct summary *summary = summary_of(dev);
		bool partial = summary_finish(summary);

		summary->input = path;
		summary->cpu_load_mean = mean_value(&input->cpu.all);
		summary->cpu_busiest_mean = mean_value(&input->cpu.busiest);
		if (may_warn(request))
			warn_of(summary, partial, request->n_paths > 1);
	}
}

static bool is_match(const struct match *match, const struct device *dev)
{
	for (size_t i = 0; i < INPUTS_LIMIT; i++)
		if (match->of[i])
			return !device_compare(match->of[i]->dev, dev);
	return false;
}

/* Compare each device with itself in the other inputs. If each has only one, any will do. */
static void fill_report(struct report *report, const struct input *inputs)
{
	struct match *matches = NULL;
	struct device *dev;
	size_t count = 0;
	bool lone = true;

	for (size_t i = 0; i < report->n_inputs; i++)
		lone &= !source_device(inputs[i].src, 1);
	for (size_t i = 0; i < report->n_inputs; i++) {
		for (size_t d = 0; (dev = source_device(inputs[i].src, d)); d++) {
			size_t m = 0;

			while (m < count && !lone && !is_match(&matches[m], dev))
				m++;
			if (m == count) {
				matches = xreallocarray(matches, ++count, sizeof(*matches));
				matches[m] = (struct match){};
			}
			matches[m].of[i] = summary_of(dev);
		}
	}
	report_print(report, matches, count);
	free(matches);
}

/* Returns 0 or -1. If the file fails, a command's report goes to stderr so that it is not lost. */
static int deliver(const struct request *request, struct buf *text)
{
	size_t len = text->len;

	if (!request->output)
		return buf_write(text, STDERR_FILENO);
	if (!strcmp(request->output, "-")) {
		buf_print(text);
		return 0;
	}
	if (!save_text(text, request->output))
		return 0;
	warning("%s", failure());
	text->len = request->command ? len : 0;
	buf_write(text, STDERR_FILENO);
	return -1;
}

int cmd_stat(int argc, char **argv)
{
	struct input inputs[INPUTS_LIMIT] = {};
	struct request request = {};
	struct output *out = &request.report.out;
	int status = EXIT_SUCCESS;

	parse(&request, argc, argv);
	check_output(&request);
	if (request.command) {
		inputs->src = options_source((struct live_options){ .mode = LIVE_WINDOWS });
		if (!source_device(inputs->src, 0))
			die(NO_DEVICE);
		status = measure_command(inputs->src, request.command, &inputs->cpu);
	}
	for (size_t i = 0; i < request.n_paths; i++)
		read_recording(&inputs[i], request.paths[i], &status);

	for (size_t i = 0; i < request.report.n_inputs; i++)
		finish_summaries(&request, &inputs[i], request.paths[i]);
	fill_report(&request.report, inputs);
	if (may_warn(&request))
		paths_warn_missing(&out->wanted, out->known);
	if (deliver(&request, &out->text) && !status)
		status = EXIT_FAILURE;
	for (size_t i = 0; i < request.report.n_inputs; i++)
		source_close(inputs[i].src, summary_free);
	output_free(out);
	return status;
}
