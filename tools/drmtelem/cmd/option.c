// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "base/buf.h"
#include "base/error.h"
#include "base/units.h"
#include "base/write.h"
#include "cmd/option.h"

#define SEE_HELP "; see 'drmtelem %s --help'"

struct options options;

static int get_option(int argc, char **argv, const char *shorts, const struct option *longs,
		      const char *help)
{
	bool operands = *shorts == '+';
	const char *command = strrchr(argv[0], '-');
	struct buf text = {};
	int opt;

	/* For the programs in libexec, argv[0] is drmtelem-COMMAND. */
	command = command ? command + 1 : argv[0];
	buf_printf(&text, "%s:%s", operands ? "+" : "", shorts + operands);
	opt = getopt_long(argc, argv, buf_str(&text), longs, NULL);
	buf_free(&text);

	switch (opt) {
	case 'h':
		buf_puts(&text, help);
		buf_print(&text);
		buf_free(&text);
		exit(EXIT_SUCCESS);
	case ':':
		die_usage("%s needs a value" SEE_HELP, argv[optind - 1], command);
	case '?':
		if (optopt && strncmp(argv[optind - 1], "--", 2) != 0)
			die_usage("unknown option '-%c'" SEE_HELP, optopt, command);
		die_usage("%s '%s'" SEE_HELP, optopt ? "no value is allowed in" : "unknown option",
			  argv[optind - 1], command);
	case -1:
		if (!operands && optind < argc)
			die_usage("unexpected argument '%s' (a device goes after -d)" SEE_HELP,
				  argv[optind], command);
		return opt;
	default:
		return opt;
	}
}

static void take_bound(struct bound *bound, const char *name)
{
	if (bound_parse(bound, optarg))
		die_usage("bad value '%s' for %s; %s", optarg, name, failure());
}

int option_next(int argc, char **argv, const char *shorts, const struct option *longs,
		const char *help)
{
	struct output_style *style = &options.style;

	for (;;) {
		int opt = get_option(argc, argv, shorts, longs, help);
		enum format format = opt == 'J' ? FORMAT_JSON : FORMAT_CSV;

		if (opt == 'd') {
			selector_add(&options.selector, optarg);
		} else if (opt == OPT_FIELDS) {
			if (style->fields)
				die_usage("give --fields once, with commas between the fields");
			style->fields = optarg;
		} else if (opt == OPT_NO_HEADER) {
			style->no_header = true;
		} else if (opt == OPT_FROM) {
			take_bound(&options.range.from, "--from");
		} else if (opt == OPT_TO) {
			take_bound(&options.range.to, "--to");
		} else if (opt == 'J' || opt == OPT_CSV) {
			if (style->format != FORMAT_TABLE && style->format != format)
				die_usage("choose one of --json and --csv");
			style->format = format;
		} else {
			return opt;
		}
	}
}

void options_output(struct output *out, const struct field *fields, const struct view_column *view)
{
	if (output_init(out, &options.style, fields, view, 0))
		die_usage("%s", failure());
}

struct source *options_source(struct live_options live)
{
	struct source *src;

	live.selector = &options.selector;
	src = source_live(&live);
	if (!src)
		die_failed();
	return src;
}

uint64_t option_duration(const char *name, const char *text)
{
	uint64_t ns;

	if (parse_duration(text, &ns))
		die_usage("bad duration '%s' for %s; write it like 250ms, 2s, 1.5m or 1h",
			  text, name);
	return ns;
}

uint64_t option_interval(const char *name, const char *text)
{
	uint64_t ns = option_duration(name, text);

	if (ns < NS_PER_MS)
		die_usage("bad duration '%s' for %s; the least is 1ms", text, name);
	return ns;
}

double option_percent(const char *name, const char *text)
{
	double percent;

	if (parse_percent(text, &percent))
		die_usage("bad percentage '%s' for %s; give a number from 0 to 100", text, name);
	return percent;
}

uint64_t option_count(const char *name, const char *text)
{
	uint64_t count;

	if (parse_count(text, &count) || !count)
		die_usage("bad count '%s' for %s; give a whole number, 1 or more", text, name);
	return count;
}
