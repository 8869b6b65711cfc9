// SPDX-License-Identifier: MIT
#include <math.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/text.h"
#include "cmd/record/busiest.h"
#include "procs/describe.h"

#define CLIENTS_LIMIT	5		/* of each device */
#define INTERVAL_NS	NS_PER_S
#define SCAN_PERCENT	2		/* of one CPU, at most */
#define STEP_NS		(2 * NS_PER_MS)	/* the length of a step, and of the pause after it */
/* An invalid byte becomes three in JSON, and a reader takes 1024. */
#define TEXT_LIMIT	340

void busiest_note(struct busiest *busiest, const struct drmtelem_sample *sample)
{
	busiest->worked |= isnan(sample->load_percent) ? sample->window_ns && !sample->slept :
							 sample->load_percent > 0;
}

/* The first scan is needed in any case: loads are measured from it. */
struct beat busiest_next(const struct busiest *busiest)
{
	bool wanted = busiest->worked || !busiest->clients.scanned_ns;

	if (!wanted || busiest->off)
		return (struct beat){ NEVER, NEVER };
	return (struct beat){
		.due_ns = max_u64(busiest->beat.due_ns, busiest->next_ns),
		.deadline = max_u64(busiest->beat.deadline, busiest->next_ns),
	};
}

bool busiest_step(struct busiest *busiest, const struct source *src)
{
	struct clients *clients = &busiest->clients;
	int ret;

	clients->scanner.budget.percent = SCAN_PERCENT;
	ret = clients_scan(clients, src, now_ns() + STEP_NS);
	busiest->next_ns = now_ns() + STEP_NS;
	if (ret < 0) {
		warning("the recording goes on without clients: %s", failure());
		busiest->off = true;
	}
	if (ret)
		return false;
	clients_warn_slow(clients, INTERVAL_NS);
	beat_advance(&busiest->beat, clients->scanned_ns, INTERVAL_NS);
	busiest->next_ns = clients_due(clients);
	busiest->worked = false;
	return true;
}

/* If the driver gives no loads, its clients are still worth naming. They sort by memory. */
static bool is_wanted(const struct client *client)
{
	if (!client->window_ns || client->asleep)
		return false;
	return isnan(client->load_percent) ? !client->has_counters : client->load_percent >= 0.05;
}

static void write_client(const struct client *client, uint64_t scanned_ns, struct file *file)
{
	const struct context context = {
		.timestamp_ns = timestamp_at(scanned_ns),
		.time_ns = wallclock_at(timestamp_at(scanned_ns)),
		.window_ns = client->window_ns,
		.pid = client->pid,
		.name = text_cut(client->name, TEXT_LIMIT),
		.user = text_cut(client->user, TEXT_LIMIT),
		.cmdline = text_cut(client->cmdline, TEXT_LIMIT),
		.cgroup = text_cut(client->cgroup, TEXT_LIMIT),
		.load_percent = client->load_percent,
		.engines = client->engines,
		.regions = client->regions,
	};

	file_write(file, &(struct event){ EVENT_CLIENT, client->dev, .context = &context });
}

void busiest_write(struct busiest *busiest, const struct source *src, struct file *file)
{
	struct clients *clients = &busiest->clients;
	const struct device *dev;

	clients_sort(clients);
	for (size_t d = 0; (dev = source_device(src, d)); d++) {
		for (size_t i = 0, count = 0; i < clients->count && count < CLIENTS_LIMIT; i++) {
			if (clients->at[i].dev != dev || !is_wanted(&clients->at[i]))
				continue;
			write_client(&clients->at[i], clients->scanned_ns, file);
			count++;
		}
	}
}
