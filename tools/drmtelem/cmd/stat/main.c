// SPDX-License-Identifier: MIT
/* drmtelem stat: sum up a command's run or a recording, or compare two recordings. */
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/save.h"
#include "base/stop.h"
#include "base/units.h"
#include "base/write.h"
#include "cmd/commands.h"
#include "cmd/stat/measure.h"
#include "cmd/stat/report.h"

static const char help[] =
	"Usage: drmtelem stat [OPTION...] -- COMMAND [ARG...]\n"
	"       drmtelem stat [OPTION...] --input FILE [--input FILE]\n"
	"Summarize each device's load, work, frequencies and memory while COMMAND runs, or in a\n"
	"recording of 'drmtelem watch --json'. Given two recordings, compare them.\n"
	"With COMMAND, the report goes to stderr, and the exit status is the command's.\n"
	"\nOptions:\n"
	HELP_DEVICE
	"  -i, --input FILE      read a recording; - is stdin\n"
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
	"  drmtelem stat --input powersave.jsonl --input performance.jsonl\n";

struct request {
	const char *inputs[2];
	size_t n_inputs;
	const char *output;
	char **command;
	struct output out;
};

static void parse(struct request *request, int argc, char **argv)
{
	static const struct option longs[] = {
		{ "input", required_argument, NULL, 'i' },
		{ "output", required_argument, NULL, 'o' },
		OPTION_DEVICE, OPTION_JSON, OPTION_CSV, OPTION_FIELDS, OPTION_NO_HEADER,
		OPTION_HELP, {}
	};
	int opt;

	while ((opt = option_next(argc, argv, "+d:i:o:Jh", longs, help)) != -1) {
		if (opt == 'o')
			request->output = optarg;
		else if (request->n_inputs < ARRAY_SIZE(request->inputs))
			request->inputs[request->n_inputs++] = optarg;
		else
			die_usage("at most two inputs are compared; join others with cat");
	}
	request->command = optind < argc ? argv + optind : NULL;
	if (request->command && request->n_inputs)
		die_usage("give a command or --input, not both; each recording needs an --input");
	if (!request->command && !request->n_inputs)
		die_usage("nothing to sum up; give '-- COMMAND' or '--input FILE'");
	if (request->n_inputs == 2 && !strcmp(request->inputs[0], "-") &&
	    !strcmp(request->inputs[1], "-"))
		die_usage("only one input can be stdin");

	if (report_init(&request->out, &options.style, request->n_inputs == 2))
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
	for (size_t i = 0; i < request->n_inputs; i++)
		if (save_overwrites(path, request->inputs[i]))
			die_usage("-o %s would overwrite the recording", path);
	if (save_check(path))
		die_failed();
}

/* Ctrl-C is how "watch --json | stat -i -" ends, so it gives a report, and sets @exit_status. */
static struct source *read_recording(const char *path, int *exit_status)
{
	struct source *src = source_recording(path, &options.selector);
	enum source_status status;
	struct event event;

	if (!src)
		die_failed();
	if (!strcmp(path, "-"))
		stop_on_interrupt();
	while ((status = source_next(src, NEVER, &event)) == SOURCE_EVENT) {
		if (!event.context && summary_take(summary_of(event.device), &event)) {
			source_blame_line(src);
			die_failed();
		}
	}
	if (status == SOURCE_ERROR)
		die_failed();
	if (stop_requested()) {
		*exit_status = 128 + stop_requested();
		stop_clear();
		warning("interrupted: the report has only what was read until then");
	}
	return src;
}

/* The device in @to to compare with @dev in @from. If each has only one, they need not match. */
static struct summary *partner(const struct device *dev, struct source *from, struct source *to)
{
	bool lone = !source_device(from, 1) && !source_device(to, 1);
	struct device *other;

	for (size_t i = 0; (other = source_device(to, i)); i++)
		if (lone || !device_compare(dev, other))
			return summary_of(other);
	return NULL;
}

/* A warning would spoil JSON or CSV on stderr. */
static bool may_warn(const struct request *request)
{
	return request->output || options.style.format == FORMAT_TABLE;
}

static void finish_summaries(const struct request *request, struct source *src)
{
	struct device *dev;

	for (size_t i = 0; src && (dev = source_device(src, i)); i++) {
		struct summary *summary = summary_of(dev);
		bool partial = summary_finish(summary);
		struct buf time = {};

		if (!may_warn(request))
			continue;
		if (summary->runs.overlap)
			warning("%s: two joined runs seem to overlap, so that time counts twice",
				dev->name);
		if (summary->cut_short)
			warning("%s: its last window is left out, as a signal ended the wait",
				dev->name);
		if (!partial)
			continue;
		text_duration(&time, summary->load_unknown_ns);
		warning("%s: its load was unknown for %s, so its load and work are left out",
			dev->name, buf_str(&time));
		buf_free(&time);
	}
}

static void fill_report(struct request *request, struct source *first, struct source *second)
{
	struct pair *pairs = NULL;
	struct device *dev;
	size_t count;

	for (count = 0; (dev = source_device(first, count)); count++) {
		pairs = xreallocarray(pairs, count + 1, sizeof(*pairs));
		pairs[count].of[0] = summary_of(dev);
		pairs[count].of[1] = second ? partner(dev, first, second) : NULL;
	}
	for (size_t i = 0; second && (dev = source_device(second, i)); i++) {
		if (partner(dev, second, first))
			continue;
		pairs = xreallocarray(pairs, count + 1, sizeof(*pairs));
		pairs[count++] = (struct pair){ { NULL, summary_of(dev) } };
	}
	report_print(&request->out, pairs, count, second ? request->inputs : NULL);
	free(pairs);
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
	struct request request = {};
	struct source *first, *second = NULL;
	int status = EXIT_SUCCESS;

	parse(&request, argc, argv);
	check_output(&request);
	if (request.command) {
		first = options_source((struct live_options){ .mode = LIVE_WINDOWS });
		if (!source_device(first, 0))
			die(NO_DEVICE);
		status = measure_command(first, request.command);
	} else {
		first = read_recording(request.inputs[0], &status);
		if (request.n_inputs == 2)
			second = read_recording(request.inputs[1], &status);
	}

	finish_summaries(&request, first);
	finish_summaries(&request, second);
	fill_report(&request, first, second);
	if (may_warn(&request))
		paths_warn_missing(&request.out.wanted, request.out.known);
	if (deliver(&request, &request.out.text) && !status)
		status = EXIT_FAILURE;
	source_close(first, summary_free);
	source_close(second, summary_free);
	output_free(&request.out);
	return status;
}
