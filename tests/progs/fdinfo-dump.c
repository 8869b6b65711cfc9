// SPDX-License-Identifier: MIT
/*
 * Print what the fdinfo parser makes of stdin. If there are arguments, they are instead
 * readings of one file, a second apart, and the load between each two is printed.
 */
#include <stdio.h>
#include <string.h>

#include "lib/counter.h"

static int print_loads(char **texts)
{
	struct fdinfo infos[2] = {};

	for (int i = 0; texts[i]; i++) {
		struct fdinfo *now = &infos[i % 2];

		fdinfo_parse(now, texts[i], strlen(texts[i]));
		if (!i)
			continue;
		counters_measure(now, &infos[!(i % 2)], NS_PER_S, true);
		printf("%g%c", dt_engines_derive(&now->engines, NS_PER_S),
		       texts[i + 1] ? ' ' : '\n');
	}
	fdinfo_free(&infos[0]);
	fdinfo_free(&infos[1]);
	return 0;
}

int main(int argc, char **argv)
{
	static char text[1 << 16];
	struct fdinfo info = {};

	if (argc > 1)
		return print_loads(argv + 1);
	fdinfo_parse(&info, text, fread(text, 1, sizeof(text), stdin));
	printf("stats %d id %lld\n", info.has_stats, (long long)info.client_id);
	for (size_t i = 0; i < info.engines.count; i++)
		printf("engine %s %lld x%lld\n", info.engines.at[i].name,
		       (long long)info.engines.at[i].busy_ns,
		       (long long)info.engines.at[i].capacity);
	for (size_t i = 0; i < info.regions.count; i++)
		printf("region %s %lld\n", info.regions.at[i].name,
		       (long long)info.regions.at[i].used_bytes);
	fdinfo_free(&info);
	return 0;
}
