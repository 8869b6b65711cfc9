// SPDX-License-Identifier: MIT
/* Print what the fdinfo parser makes of stdin. */
#include <stdio.h>

#include "procs/fdinfo.h"

int main(void)
{
	static char text[1 << 16];
	struct fdinfo info = {};
	const struct sample *usage = &info.usage;

	fdinfo_parse(&info, text, fread(text, 1, sizeof(text), stdin));
	printf("stats %d id %lld\n", info.has_stats, (long long)info.client_id);
	for (size_t i = 0; i < usage->n_engines; i++)
		printf("engine %s %lld x%lld\n", usage->engines[i].name,
		       (long long)usage->engines[i].busy_ns,
		       (long long)usage->engines[i].capacity);
	for (size_t i = 0; i < usage->n_regions; i++)
		printf("region %s %lld\n", usage->regions[i].name,
		       (long long)usage->regions[i].used_bytes);
	sample_free(&info.usage);
	return 0;
}
