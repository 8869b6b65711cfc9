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

		dt_fdinfo_parse(now, texts[i], strlen(texts[i]));
		if (!i)
			continue;
		dt_counters_measure(now, &infos[!(i % 2)], DT_NS_PER_S, true);
		printf("%g%c", dt_engines_derive(&now->engines, DT_NS_PER_S),
		       texts[i + 1] ? ' ' : '\n');
	}
	dt_fdinfo_free(&infos[0]);
	dt_fdinfo_free(&infos[1]);
	return 0;
}

int main(int argc, char **argv)
{
	static char text[1 << 16];
	struct fdinfo info = {};

	if (argc > 1)
		return print_loads(argv + 1);
	dt_fdinfo_parse(&info, text, fread(text, 1, sizeof(text), stdin));
	printf("stats %d id %lld\n", info.has_stats, (long long)info.client_id);
	for (size_t i = 0; i < info.engines.count; i++)
		printf("engine %s %lld x%lld\n", info.engines.at[i].name,
		       (long long)info.engines.at[i].busy_ns,
		       (long long)info.engines.at[i].capacity);
	for (size_t i = 0; i < info.regions.count; i++)
		printf("region %s %lld\n", info.regions.at[i].name,
		       (long long)info.regions.at[i].used_bytes);
	dt_fdinfo_free(&info);
	return 0;
}
