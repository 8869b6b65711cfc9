// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "base/error.h"
#include "base/text.h"
#include "cmd/perfetto/context.h"
#include "cmd/perfetto/group.h"
#include "cmd/perfetto/packet.h"

#define CLIENTS_LIMIT 1000

/* Tracks that get all their values from one line after another. */
struct series {
	struct group group;
	uint64_t end_ns;		/* of the last line */
};

struct client {
	struct series series;
	const struct device *dev;
	uint64_t pid;
	char *name, *user, *cmdline;	/* these tell two processes with one pid apart */
};

struct context_tracks {
	struct buf *out;
	unsigned int run;		/* how often the timestamps have gone backwards */
	uint64_t joined_run;		/* the last event.run, which a gap raises too */
	uint64_t latest_ns;		/* the highest timestamp of @run */

	struct series cpu, each_cpu;
	uint64_t marks, phases;		/* uuids, or 0 before the first mark */
	bool in_phase;

	struct client clients[CLIENTS_LIMIT];
	size_t client_count;
	bool warned;
};

/* Returns the time from which @line's values hold. */
static uint64_t series_advance(struct series *series, const struct context *line)
{
	uint64_t start_ns = line->timestamp_ns - min_u64(line->window_ns, line->timestamp_ns);

	start_ns = max_u64(start_ns, series->end_ns);
	/* A shorter gap is only the time that "record" took to read. */
	if (start_ns - series->end_ns > line->window_ns / 10)
		group_expire(&series->group, ALL_KINDS, series->end_ns);
	series->end_ns = max_u64(line->timestamp_ns, start_ns + 1);
	return start_ns;
}

static void series_end(struct series *series)
{
	group_expire(&series->group, ALL_KINDS, series->end_ns);
	group_close(&series->group);
	series->end_ns = 0;
}

static void add_cpu(struct context_tracks *tracks, const struct context *line)
{
	struct group *all = &tracks->cpu.group, *each = &tracks->each_cpu.group;
	uint64_t at_ns;

	if (!all->uuid) {
		group_open(all, tracks->out, group_heading(tracks->out, 0, "CPU (drmtelem)", NULL),
			   "CPU", "all", tracks->run);
		group_open(each, tracks->out,
			   group_heading(tracks->out, all->uuid, "each CPU", NULL), "CPU", "each",
			   tracks->run);
	}
	at_ns = series_advance(&tracks->cpu, line);
	group_put(all, KIND_LOAD, "", at_ns, line->load_percent);
	group_put(all, KIND_LOAD, "busiest", at_ns, line->busiest_load_percent);
	group_put(all, KIND_FREQUENCY, "busiest", at_ns, track_value(line->busiest_freq_hz));
	group_expire(all, ALL_KINDS, at_ns);

	at_ns = series_advance(&tracks->each_cpu, line);
	for (size_t i = 0; i < line->cpus.count; i++) {
		const struct dt_part *cpu = &line->cpus.at[i];

		group_put(each, KIND_LOAD, cpu->name, at_ns, cpu->load_percent);
		group_put(each, KIND_FREQUENCY, cpu->name, at_ns, track_value(cpu->freq_hz));
	}
	group_expire(each, ALL_KINDS, at_ns);
}

/* A text may be missing from a line, as the command line is when a process is exiting. */
static bool may_be_same(const char *a, const char *b)
{
	return !a || !b || !strcmp(a, b);
}

/*
 * The tracks are not put under Perfetto's own track for the process. A system trace may have
 * described that one already, and Perfetto takes a second description for a reuse of the pid.
 */
static void open_client(struct context_tracks *tracks, struct client *client,
			const struct context *line, unsigned int namesakes)
{
	struct buf name = {}, details = {};
	uint64_t uuid;

	buf_printf(&name, "%s %llu", line->name ?: "-", (unsigned long long)line->pid);
	if (namesakes)
		buf_printf(&name, " #%u", namesakes + 1);
	buf_printf(&name, " on %s", client->dev->name);
	buf_printf(&details, "user: %s; cgroup: %s; command line: %s", line->user ?: "-",
		   line->cgroup ?: "-", line->cmdline ?: "-");
	uuid = group_heading(tracks->out, group_device_heading(tracks->out, client->dev),
			     buf_str(&name), buf_str(&details));
	group_open(&client->series.group, tracks->out, uuid, buf_str(&name), client->dev->bus_id,
		   tracks->run);
	buf_free(&name);
	buf_free(&details);
}

/* Find or add the client. Returns NULL if there is no room for it. */
static struct client *client_of(struct context_tracks *tracks, const struct device *dev,
				const struct context *line)
{
	struct client *client = NULL;
	unsigned int namesakes = 0;

	for (size_t i = 0; i < tracks->client_count && !client; i++) {
		struct client *old = &tracks->clients[i];

		if (old->pid != line->pid || old->dev != dev || !may_be_same(old->name, line->name))
			continue;
		if (may_be_same(old->user, line->user) && may_be_same(old->cmdline, line->cmdline))
			client = old;
		else
			namesakes++;
	}
	if (!client && tracks->client_count < CLIENTS_LIMIT) {
		client = &tracks->clients[tracks->client_count++];
		client->dev = dev;
		client->pid = line->pid;
		client->name = xstrdup(line->name);
		client->user = xstrdup(line->user);
		client->cmdline = xstrdup(line->cmdline);
	}
	if (client && !client->series.group.uuid)
		open_client(tracks, client, line, namesakes);
	return client;
}

static void add_client(struct context_tracks *tracks, const struct device *dev,
		       const struct context *line)
{
	struct client *client = client_of(tracks, dev, line);
	struct group *group;
	uint64_t at_ns;

	if (!client) {
		if (!tracks->warned)
			warning("the trace has only the first %d clients, which is the limit",
				CLIENTS_LIMIT);
		tracks->warned = true;
		return;
	}
	group = &client->series.group;
	at_ns = series_advance(&client->series, line);
	group_put(group, KIND_LOAD, "", at_ns, line->load_percent);
	for (size_t i = 0; i < line->engines.count; i++)
		group_put(group, KIND_ENGINE_LOAD, line->engines.at[i].name, at_ns,
			  line->engines.at[i].load_percent);
	group_put_regions(group, &line->regions, at_ns);
	group_expire(group, ALL_KINDS, at_ns);
}

static void end_phase(struct context_tracks *tracks, uint64_t at_ns)
{
	if (tracks->in_phase)
		packet_end(tracks->out, tracks->phases, at_ns);
	tracks->in_phase = false;
}

/* The viewer writes no name on an instant, so each mark also starts a slice. */
static void add_mark(struct context_tracks *tracks, const struct context *line)
{
	struct buf name = {};

	if (!tracks->marks) {
		uint64_t heading = group_heading(tracks->out, 0, "Marks (drmtelem)", NULL);

		tracks->marks = group_event_track(tracks->out, heading, "marks", tracks->run);
		tracks->phases = group_event_track(tracks->out, heading, "phases", tracks->run);
	}
	text_terminal(&name, line->name);
	packet_instant(tracks->out, tracks->marks, line->timestamp_ns, buf_str(&name));
	end_phase(tracks, line->timestamp_ns);
	tracks->in_phase = strcmp(line->name, MARK_END) != 0;
	if (tracks->in_phase)
		packet_begin(tracks->out, tracks->phases, line->timestamp_ns, buf_str(&name));
	buf_free(&name);
}

/* End every track and the phase, so that none continues into the next joined recording. */
static void end_tracks(struct context_tracks *tracks)
{
	series_end(&tracks->cpu);
	series_end(&tracks->each_cpu);
	for (size_t i = 0; i < tracks->client_count; i++)
		series_end(&tracks->clients[i].series);
	end_phase(tracks, tracks->latest_ns);
	tracks->marks = 0;
}

struct context_tracks *context_tracks_new(struct buf *out)
{
	struct context_tracks *tracks = xzalloc(sizeof(*tracks));

	tracks->out = out;
	return tracks;
}

void context_tracks_add(struct context_tracks *tracks, const struct event *event)
{
	uint64_t end_ns;

	if (!event->sample && !event->context)
		return;
	end_ns = event->sample ? event->sample->timestamp_ns : event->context->timestamp_ns;
	if (event->run != tracks->joined_run) {
		end_tracks(tracks);
		tracks->run += end_ns < tracks->latest_ns;
		tracks->joined_run = event->run;
		tracks->latest_ns = 0;
	}
	tracks->latest_ns = max_u64(tracks->latest_ns, end_ns);

	if (event->type == EVENT_CPU)
		add_cpu(tracks, event->context);
	else if (event->type == EVENT_CLIENT)
		add_client(tracks, event->device, event->context);
	else if (event->type == EVENT_MARK)
		add_mark(tracks, event->context);
}

void context_tracks_finish(struct context_tracks *tracks)
{
	end_tracks(tracks);
	for (size_t i = 0; i < tracks->client_count; i++) {
		free(tracks->clients[i].name);
		free(tracks->clients[i].user);
		free(tracks->clients[i].cmdline);
	}
	free(tracks);
}
