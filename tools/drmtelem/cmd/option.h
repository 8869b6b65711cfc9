/* SPDX-License-Identifier: MIT */
/* The command line. */
#ifndef OPTION_H
#define OPTION_H

#include <getopt.h>

#include "base/util.h"

/* The values of a command's own long options start here. */
#define OPT_OWN 0x200

#define OPTION_HELP	{ "help", no_argument, NULL, 'h' }
#define HELP_HELP	"  -h, --help            show this text\n"

/*
 * getopt_long() for the command argv[0]. @shorts and @longs include 'h', which
 * prints @help and exits. Bad usage is fatal, and so is an operand unless
 * @shorts starts with '+'. Returns -1 at the end.
 */
int option_next(int argc, char **argv, const char *shorts, const struct option *longs,
		const char *help);

/* Each returns 0, or -1 if @text is not such a value or is out of range. */
int parse_duration(const char *text, uint64_t *ns);	/* 250ms, 2s, 1.5h; 2 is seconds */
int parse_size(const char *text, uint64_t *bytes);	/* 4096, 512M, 1.5GiB, 8GB */
int parse_percent(const char *text, double *percent);	/* 10, 12.5%; 0 to 100 */
int parse_count(const char *text, uint64_t *count);	/* 0 and up */

/* The same for the value of the option @name, such as "--for"; a bad one is fatal. */
uint64_t option_duration(const char *name, const char *text);
uint64_t option_interval(const char *name, const char *text);	/* at least 1ms */
double option_percent(const char *name, const char *text);
uint64_t option_count(const char *name, const char *text);	/* at least 1 */

#endif
