// SPDX-License-Identifier: GPL-2.0-only
/* Each run takes one measurement, and prints it as lines of "SUBJECT.QUANTITY VALUE". */

#include <stdio.h>
#include <string.h>

#include "bench.h"

static const struct {
	const char *name, *usage;
	int least_args;
	void (*run)(char **args);
} commands[] = {
	{ "steady", "SUBJECT MONITOR COPIES SECONDS CARD", 5, bench_steady },
	{ "windows", "COUNT", 1, bench_windows },
	{ "query", "CARD", 1, bench_query },
	{ "get", "CARD", 1, bench_get },
	{ "command", "SUBJECT COMMAND...", 2, bench_command },
	{ "crowd", "SUBJECT SUBSCRIBERS SECONDS", 3, bench_crowd },
	{ "among", "PROCESSES DESCRIPTORS CLIENTS DRM-FILES WAKING NODE COMMAND...", 7,
	  bench_among },
	{ "screen", "SUBJECT SETTLE-SECONDS SECONDS COMMAND...", 4, bench_screen },
	{ "context", "SUBJECT SECONDS FILE...", 2, bench_context },
	{ "resume", "SECONDS CARD", 2, bench_resume },
};

int main(int argc, char **argv)
{
	size_t i, count = sizeof(commands) / sizeof(commands[0]);

	for (i = 0; i < count; i++) {
		if (argc >= 2 + commands[i].least_args && !strcmp(argv[1], commands[i].name)) {
			commands[i].run(argv + 2);
			return 0;
		}
	}

	for (i = 0; i < count; i++)
		fprintf(stderr, "usage: %s %s %s\n", argv[0], commands[i].name, commands[i].usage);

	return 2;
}
