// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <strings.h>

#include "base/buf.h"
#include "cmd/option.h"

#define SEE_HELP "; see 'drmtelem %s --help'"

/* Small enough to add to a clock without wrapping. */
#define VALUE_MAX (UINT64_C(1) << 62)

int option_next(int argc, char **argv, const char *shorts, const struct option *longs,
		const char *help)
{
	bool operands = *shorts == '+';
	const char *command = strrchr(argv[0], '-');
	struct buf text = {};
	int opt;

	/* A program of its own is run as drmtelem-COMMAND. */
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

struct unit {
	const char *name;
	uint64_t factor;
};

/* Digits with at most one point, then a unit. strtod() takes far more, and heeds the locale. */
static int parse_scaled(const char *text, const struct unit *units, uint64_t *value)
{
	double fraction = 0, weight = 1;
	uint64_t whole = 0;
	size_t digits = 0;

	for (; *text >= '0' && *text <= '9'; text++, digits++) {
		if (whole > VALUE_MAX / 10)
			return -1;
		whole = whole * 10 + (*text - '0');
	}
	if (*text == '.') {
		for (text++; *text >= '0' && *text <= '9'; text++, digits++) {
			weight /= 10;
			fraction += weight * (*text - '0');
		}
	}
	if (*text == ' ' && text[1])
		text++;
	while (units->name && strcasecmp(units->name, text) != 0)
		units++;
	if (!digits || !units->name || whole > VALUE_MAX / units->factor)
		return -1;
	*value = whole * units->factor + (uint64_t)(fraction * (double)units->factor + 0.5);
	return 0;
}

int parse_duration(const char *text, uint64_t *ns)
{
	static const struct unit units[] = {
		{ "ns", 1 }, { "us", 1000 }, { "ms", NS_PER_MS }, { "s", NS_PER_S },
		{ "", NS_PER_S }, { "m", 60 * NS_PER_S }, { "min", 60 * NS_PER_S },
		{ "h", 3600 * NS_PER_S }, { "d", 86400 * NS_PER_S }, {}
	};

	return parse_scaled(text, units, ns);
}

int parse_size(const char *text, uint64_t *bytes)
{
	static const struct unit units[] = {
		{ "", 1 }, { "B", 1 },
		{ "K", 1ULL << 10 }, { "KiB", 1ULL << 10 }, { "KB", 1000ULL },
		{ "M", 1ULL << 20 }, { "MiB", 1ULL << 20 }, { "MB", 1000000ULL },
		{ "G", 1ULL << 30 }, { "GiB", 1ULL << 30 }, { "GB", 1000000000ULL },
		{ "T", 1ULL << 40 }, { "TiB", 1ULL << 40 }, { "TB", 1000000000000ULL },
		{}
	};

	return parse_scaled(text, units, bytes);
}

int parse_percent(const char *text, double *percent)
{
	static const struct unit units[] = { { "", 1000000 }, { "%", 1000000 }, {} };
	uint64_t millionths;

	if (parse_scaled(text, units, &millionths) || millionths > 100000000)
		return -1;
	*percent = (double)millionths / 1e6;
	return 0;
}

int parse_count(const char *text, uint64_t *count)
{
	static const struct unit units[] = { { "", 1 }, {} };

	return strchr(text, '.') ? -1 : parse_scaled(text, units, count);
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
