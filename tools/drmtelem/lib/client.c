// SPDX-License-Identifier: MIT
/* The load and memory of a device's open files, from one round of readings to the next. */
#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "counter.h"
#include "internal.h"

/* Several times what any driver prints. The parser ignores a line that is cut short. */
#define TEXT_SIZE 16384

/* One reading of an open file. */
struct dt_client {
	struct fdinfo info;
	struct drmtelem_sample sample;	/* borrows the engines and regions of @info */
};

static int compare_ids(const void *a, const void *b)
{
	const struct dt_client *x = a, *y = b;

	return (x->info.client_id > y->info.client_id) - (x->info.client_id < y->info.client_id);
}

static void free_client(void *data)
{
	struct dt_client *client = data;

	if (client)
		dt_fdinfo_free(&client->info);
	free(client);
}

static int read_client(struct dt_client *client, int fd)
{
	char text[TEXT_SIZE];
	ssize_t len = pread(fd, text, sizeof(text), 0);
	struct timespec now;

	if (len < 0)
		return -errno;
	if (dt_fdinfo_parse(&client->info, text, len))
		return -ENOMEM;
	clock_gettime(CLOCK_MONOTONIC, &now);
	/* This sets every number to DRMTELEM_UNKNOWN. */
	memset(&client->sample, 0xff, sizeof(client->sample));
	client->sample.timestamp_ns = now.tv_sec * DT_NS_PER_S + now.tv_nsec;
	client->sample.window_ns = 0;
	client->sample.engines = client->info.engines;
	client->sample.regions = client->info.regions;
	return 0;
}

/* A device may have worked in its last span and be asleep now. Before any span, the load is 0. */
static bool would_wake(const struct drmtelem_device *dev)
{
	return dt_fdinfo_wakes(dev->driver) &&
	       (dev->previous.suspended || dev->previous.load_percent == 0);
}

int drmtelem_client_read(struct drmtelem_device *dev, int fd, const struct drmtelem_sample **sample)
{
	struct dt_clients *clients = &dev->clients;
	struct dt_client *client, **found;
	int err;

	if (would_wake(dev))
		return dt_fail(dev->ctx, -EAGAIN, "reading fdinfo would keep an idle device awake");
	client = clients->spare ?: calloc(1, sizeof(*client));
	clients->spare = client;
	err = client ? read_client(client, fd) : -ENOMEM;
	if (err)
		return dt_fail_errno(dev->ctx, err, "read fdinfo");

	if (client->info.client_id != DRMTELEM_UNKNOWN) {
		found = tsearch(client, &clients->this_round, compare_ids);
		if (!found)
			return dt_fail_errno(dev->ctx, -ENOMEM, "keep a client");
		if (*found != client)
			return dt_fail(dev->ctx, -EALREADY, "this round has already read the file");
		clients->spare = NULL;
	}
	found = tfind(client, &clients->last_round, compare_ids);
	if (found) {
		uint64_t window_ns = client->sample.timestamp_ns - (*found)->sample.timestamp_ns;

		client->sample.window_ns = window_ns;
		dt_counters_measure(&client->info, &(*found)->info, window_ns, true);
	}
	dt_sample_derive(&client->sample);
	*sample = &client->sample;
	return 0;
}

void drmtelem_client_end_round(struct drmtelem_device *dev)
{
	struct dt_clients *clients = &dev->clients;

	tdestroy(clients->last_round, free_client);
	clients->last_round = clients->this_round;
	clients->this_round = NULL;
}

void dt_clients_release(struct dt_clients *clients)
{
	tdestroy(clients->last_round, free_client);
	tdestroy(clients->this_round, free_client);
	free_client(clients->spare);
}
