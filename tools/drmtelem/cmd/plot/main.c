// SPDX-License-Identifier: MIT
/* drmtelem plot: a picture of one recording, or of several overlaid. */
#include <signal.h>
#include <stdlib.h>
#include <strings.h>

#include "base/error.h"
#include "base/save.h"
#include "base/stop.h"
#include "base/units.h"
#include "cmd/option.h"
#include "cmd/plot/gnuplot.h"
#include "cmd/plot/quote.h"
#include "cmd/plot/script.h"

#define DEFAULT_WIDTH	1200
#define LEAST_WIDTH	600
#define MOST_WIDTH	4000
#define MOST_HEIGHT	16000

static const char help[] =
	"Usage: drmtelem plot -i FILE... -o PICTURE [OPTION...]\n"
	"Draw load, clock, memory and CPU on one time axis. Several recordings are overlaid.\n"
	"\nOptions:\n"
	"  -i, --input FILE...   up to 8 recordings of 'record' or 'watch --json'; - is stdin\n"
	"  -o, --output PICTURE  the file to write; its name ends in .svg, .png or .pdf\n"
	HELP_DEVICE
	HELP_RANGE
	"      --title TEXT      put TEXT at the top\n"
	"      --size SIZE       WIDTH or WIDTHxHEIGHT, in pixels (default: 1200)\n"
	HELP_HELP
	"\nExamples:\n"
	"  drmtelem plot -i run.jsonl -o run.png\n"
	"  drmtelem plot -i before.jsonl after.jsonl --from level2 -o both.svg\n"
	"  zcat day.jsonl.gz | drmtelem plot -i - --from 9h --to 10h -o morning.pdf\n";

enum { OPT_TITLE = OPT_OWN, OPT_SIZE };

static void add_input(struct picture *picture, const char *path)
{
	if (picture->n_runs == RUNS_LIMIT)
		die_usage("more than %d inputs, which is the limit", RUNS_LIMIT);
	for (size_t i = 0; i < picture->n_runs; i++)
		if (!strcmp(path, "-") && !strcmp(picture->runs[i].path, "-"))
			die_usage("only one input can be stdin");
	picture->runs[picture->n_runs++].path = path;
}

static void set_size(struct picture *picture, const char *text)
{
	char *copy = xstrdup(text), *rest = copy;
	uint64_t width, height = 0;
	bool bad = parse_count(strsep(&rest, "x"), &width) ||
		   (rest && (parse_count(rest, &height) || !height));

	free(copy);
	if (bad || width < LEAST_WIDTH || width > MOST_WIDTH || height > MOST_HEIGHT)
		die_usage("bad size '%s' for --size; write it like 1600x900, from %d to %dx%d",
			  text, LEAST_WIDTH, MOST_WIDTH, MOST_HEIGHT);
	picture->width = (int)width;
	picture->height = (int)height;
}

static enum picture_format format_of(const char *path)
{
	static const char *const endings[] = {
		[PICTURE_SVG] = ".svg", [PICTURE_PNG] = ".png", [PICTURE_PDF] = ".pdf",
	};
	const char *ending = strrchr(path, '.') ?: "";

	for (size_t i = 0; i < ARRAY_SIZE(endings); i++)
		if (!strcasecmp(ending, endings[i]))
			return i;
	die_usage("cannot tell the format of '%s'; end its name with .svg, .png or .pdf", path);
}

/* Returns the value of -o. */
static const char *parse(struct picture *picture, int argc, char **argv)
{
	static const struct option longs[] = {
		{ "input", required_argument, NULL, 'i' },
		{ "output", required_argument, NULL, 'o' },
		{ "title", required_argument, NULL, OPT_TITLE },
		{ "size", required_argument, NULL, OPT_SIZE },
		OPTION_DEVICE, OPTION_FROM, OPTION_TO, OPTION_HELP, {}
	};
	const char *output = NULL;
	int opt;

	while ((opt = option_next(argc, argv, "+d:i:o:h", longs, help)) != -1) {
		if (opt == 'o') {
			output = optarg;
		} else if (opt == OPT_TITLE) {
			picture->title = optarg;
		} else if (opt == OPT_SIZE) {
			set_size(picture, optarg);
		} else {
			add_input(picture, optarg);
			while (optind < argc && (argv[optind][0] != '-' || !argv[optind][1]))
				add_input(picture, argv[optind++]);
		}
	}
	if (optind < argc)
		die_usage("unexpected argument '%s' (recordings go after -i); %s", argv[optind],
			  "see 'drmtelem plot --help'");
	if (!picture->n_runs)
		die_usage("no input given; add -i FILE, a recording of 'drmtelem record'");
	if (!output)
		die_usage("no output given; add -o PICTURE, such as -o run.png");
	for (size_t i = 0; i < picture->n_runs; i++)
		if (save_overwrites(output, picture->runs[i].path))
			die_usage("%s is the recording itself; give -o another file", output);
	return output;
}

int main(int argc, char **argv)
{
	static struct run runs[RUNS_LIMIT];
	static struct picture picture = {
		.runs = runs,
		.from = &options.range.from,
		.width = DEFAULT_WIDTH,
	};
	const char *output = parse(&picture, argc, argv);
	enum picture_format format = format_of(output);
	struct buf script = {}, drawn = {};
	int cut_by, err;

	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	signal(SIGCHLD, SIG_DFL);
	if (save_check(output))
		die_failed();

	stop_on_interrupt();
	for (size_t i = 0; i < picture.n_runs; i++)
		if (run_read(&runs[i], &options.selector, options.range))
			die_failed();
	cut_by = stop_requested();
	stop_clear();
	if (cut_by)
		warning("interrupted: the picture has only what was read until then");

	if (format != PICTURE_SVG)
		quote_escape_rare();
	if (picture_lay_out(&picture))
		die_failed();
	script_write(&script, &picture, format);
	err = gnuplot_run(&script, &drawn) ?: save_text(&drawn, output);

	buf_free(&script);
	buf_free(&drawn);
	picture_free(&picture);
	for (size_t i = 0; i < picture.n_runs; i++)
		run_free(&runs[i]);
	if (err)
		die_failed();
	return cut_by ? 128 + cut_by : EXIT_SUCCESS;
}
