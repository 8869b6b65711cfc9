// SPDX-License-Identifier: MIT
#include <math.h>

#include "base/units.h"
#include "cmd/top/columns.h"
#include "procs/describe.h"

static double pid_of(const struct client *client)
{
	return (double)client->pid;
}

/* Sort by the figure that is shown, so that rows that look equal do not swap places. */
static double tenths(double percent)
{
	return isnan(percent) ? NAN : (double)(uint64_t)(percent * 10 + 0.5);
}

static double load_of(const struct client *client)
{
	return tenths(client->load_percent);
}

static double cpu_of(const struct client *client)
{
	return tenths(client->cpu_percent);
}

static double memory_of(const struct client *client)
{
	return client_memory(client) == UNKNOWN ? NAN : (double)client_memory(client);
}

static void print_pid(struct buf *buf, const struct client *client)
{
	buf_u64(buf, client->pid);
}

static void print_user(struct buf *buf, const struct client *client)
{
	buf_puts(buf, client->user ?: "-");
}

static void print_device(struct buf *buf, const struct client *client)
{
	buf_puts(buf, client->dev->name);
}

static void print_load(struct buf *buf, const struct client *client)
{
	text_percent(buf, client->load_percent);
}

static void print_cpu(struct buf *buf, const struct client *client)
{
	if (client->cpu_percent >= 999.95)
		buf_printf(buf, "%.0f%%", client->cpu_percent);
	else
		text_percent(buf, client->cpu_percent);
}

/* The name replaces the first word of the command line, which is often a long path. */
static void print_command(struct buf *buf, const struct client *client)
{
	if (client->name)
		buf_printf(buf, "%s%s", client->name, strchrnul(client->cmdline ?: "", ' '));
	else
		buf_puts(buf, client->cmdline ?: "-");
}

static void print_cgroup(struct buf *buf, const struct client *client)
{
	buf_puts(buf, client->cgroup ?: "-");
}

const struct column client_columns[COLUMNS] = {
	[COLUMN_PID] = { "PID", print_pid, pid_of, STYLE_LABEL, true, false },
	[COLUMN_USER] = { "USER", print_user, .style = STYLE_PLAIN },
	[COLUMN_DEVICE] = { "DEVICE", print_device, .style = STYLE_PLAIN },
	[COLUMN_LOAD] = { "LOAD", print_load, load_of, STYLE_PLAIN, true, true },
	[COLUMN_CPU] = { "CPU", print_cpu, cpu_of, STYLE_CLOCK, true, true },
	[COLUMN_MEMORY] = { "MEMORY", client_regions, memory_of, STYLE_MEMORY, false, true },
	[COLUMN_COMMAND] = { "COMMAND", print_command, .style = STYLE_STRONG },
	[COLUMN_CGROUP] = { "CGROUP", print_cgroup, .style = STYLE_LABEL },
	[COLUMN_ENGINES] = { "ENGINES", client_engines, .style = STYLE_LABEL },
};
