// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>

#include "procs/client.h"

void client_copy(struct client *to, const struct client *from)
{
	*to = *from;
	to->name = xstrdup(from->name);
	to->user = xstrdup(from->user);
	to->cmdline = xstrdup(from->cmdline);
	to->cgroup = xstrdup(from->cgroup);
	to->shared_with = xstrdup(from->shared_with);
	to->sharers = xstrdup(from->sharers);
	to->others = (struct holders){};
	to->unknown = (struct dt_parts){};
	to->engines = (struct dt_parts){};
	to->gains = (struct dt_parts){};
	to->regions = (struct dt_parts){};
	parts_append(&to->engines, &from->engines);
	parts_append(&to->regions, &from->regions);
}

void client_release(struct client *client)
{
	free(client->name);
	free(client->user);
	free(client->cmdline);
	free(client->cgroup);
	free(client->others.at);
	free(client->shared_with);
	free(client->sharers);
	free(client->unknown.at);
	free(client->engines.at);
	free(client->gains.at);
	free(client->regions.at);
}

static uint64_t load_rank(const struct client *client)
{
	return isnan(client->load_percent) ? 0 : 1 + (uint64_t)(client->load_percent * 10 + 0.5);
}

uint64_t client_memory(const struct client *client)
{
	uint64_t most = UNKNOWN;

	for (size_t i = 0; i < client->regions.count; i++) {
		uint64_t used = client->regions.at[i].used_bytes;

		if (used != UNKNOWN && (most == UNKNOWN || used > most))
			most = used;
	}
	return most;
}

static uint64_t memory_rank(const struct client *client)
{
	return client_memory(client) == UNKNOWN ? 0 : client_memory(client);
}

static int descending(uint64_t a, uint64_t b)
{
	return (a < b) - (a > b);
}

int client_compare(const void *a, const void *b)
{
	const struct client *x = a, *y = b;

	return descending(load_rank(x), load_rank(y)) ?:
	       descending(memory_rank(x), memory_rank(y)) ?:
	       descending(y->pid, x->pid) ?: strverscmp(x->dev->name, y->dev->name);
}
