// SPDX-License-Identifier: MIT
/* Print what the fdinfo parser makes of stdin. */
#include <stdio.h>

#include "procs/fdinfo.h"

int main(void)
{
	static char text[1 << 16];
	struct fdinfo info = {};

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
