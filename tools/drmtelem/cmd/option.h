/* SPDX-License-Identifier: MIT */
/* The command line, and the options that several commands share. */
#ifndef OPTION_H
#define OPTION_H

#include <getopt.h>

#include "format/output.h"
#include "model/range.h"
#include "model/source.h"

enum {
	OPT_CSV = 0x100,
	OPT_FIELDS,
	OPT_NO_HEADER,
	OPT_FROM,
	OPT_TO,
	OPT_OWN,		/* the values of a command's own long options start here */
};

#define OPTION_HELP	{ "help", no_argument, NULL, 'h' }
#define HELP_HELP	"  -h, --help            show this text\n"

#define OPTION_DEVICE	{ "device", required_argument, NULL, 'd' }
#define HELP_DEVICE \
	"  -d, --device DEVICE   select a device by name (card0, renderD128, accel0), path,\n" \
	"                        PCI address, bus id or driver; may be repeated\n"

#define OPTION_JSON	{ "json", no_argument, NULL, 'J' }
#define OPTION_CSV	{ "csv", no_argument, NULL, OPT_CSV }
#define OPTION_FIELDS	{ "fields", required_argument, NULL, OPT_FIELDS }
#define OPTION_NO_HEADER { "no-header", no_argument, NULL, OPT_NO_HEADER }
#define HELP_OUTPUT \
	"  -J, --json            print one JSON object on each line\n" \
	"      --csv             print comma-separated values\n" \
	"      --fields LIST     print only these comma-separated JSON paths, unrounded\n" \
	"      --no-header       omit the line of column names\n"

#define OPTION_FROM	{ "from", required_argument, NULL, OPT_FROM }
#define OPTION_TO	{ "to", required_argument, NULL, OPT_TO }
#define HELP_RANGE \
	"      --from WHEN       start at a time in the recording, such as 1.5s, or at a mark\n" \
	"      --to WHEN         end at such a time or mark\n"

/* The values of the shared options. */
extern struct options {
	struct selector selector;
	struct output_style style;
	struct range range;
} options;

/*
 * getopt_long() for the command argv[0]. It returns the command's own options, and -1 at
 * the end. It handles the shared ones itself: for 'h' it prints @help and exits. Bad usage
 * is fatal, and so is an operand unless @shorts starts with '+'.
 */
int option_next(int argc, char **argv, const char *shorts, const struct option *longs,
		const char *help);

/* Call output_init() or source_live() with the parsed options, and exit if that fails. */
void options_output(struct output *out, const struct field *fields, const struct view_column *view);
struct source *options_source(struct live_options live);

/* Parse the value of the option @name, such as "--for", as in units.h. A bad one is fatal. */
uint64_t option_duration(const char *name, const char *text);
uint64_t option_interval(const char *name, const char *text);	/* at least 1ms */
double option_percent(const char *name, const char *text);
uint64_t option_count(const char *name, const char *text);	/* at least 1 */

#endif
