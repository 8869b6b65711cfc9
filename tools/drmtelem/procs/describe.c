// SPDX-License-Identifier: MIT
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "procs/describe.h"
#include "sensors/sysfs.h"

void clients_explain(const struct clients *clients, struct buf *notes)
{
	if (clients->gaps & PROC_DENIED)
		buf_printf(notes, "no permission to look at some processes; %s to see them all\n",
			   geteuid() ? "run as root" : "run with CAP_SYS_PTRACE");
	if (clients->gaps & PROC_NAMESPACE)
		buf_puts(notes,
			 "only this PID namespace is visible; run on the host to see all processes\n");
}

/* The time between scans if the budget makes it longer than @usual_ns, or else 0 */
static uint64_t slow_period(const struct clients *clients, uint64_t usual_ns)
{
	uint64_t period_ns = budget_period(&clients->scanner.budget);

	return period_ns > usual_ns ? period_ns : 0;
}

static void explain_delay(const struct clients *clients, const char *effect, uint64_t ns,
			  struct buf *notes)
{
	if (ns)
		buf_printf(notes, "%s %ju s, to keep scans within %u%% of a CPU\n", effect,
			   (uintmax_t)((ns + NS_PER_S - 1) / NS_PER_S),
			   clients->scanner.budget.percent);
}

void clients_explain_slow(const struct clients *clients, uint64_t usual_ns, struct buf *notes)
{
	uint64_t period_ns = slow_period(clients, usual_ns);

	explain_delay(clients, "clients are read only every", period_ns, notes);
	explain_delay(clients, "new clients may be late by", clients->delay_ns, notes);
}

void clients_warn_slow(struct clients *clients, uint64_t usual_ns)
{
	uint64_t worst_ns = max_u64(slow_period(clients, usual_ns), clients->delay_ns);
	struct buf notes = {};

	if (worst_ns <= 2 * clients->scanner.warned_ns)
		return;
	clients->scanner.warned_ns = max_u64(worst_ns, NS_PER_S);
	clients_explain_slow(clients, usual_ns, &notes);
	warn_notes(&notes);
}

void warn_notes(struct buf *notes)
{
	char *rest = (char *)buf_str(notes), *line;

	while ((line = strsep(&rest, "\n")) && *line)
		warning("%s", line);
	buf_free(notes);
}

/* Panfrost and panthor count engine time only while profiling is on. Panthor takes a bit mask. */
static void explain_no_engines(const struct device *dev, struct buf *notes)
{
	struct buf path = {};

	sysfs_class_dir(&path, dev);
	buf_puts(&path, "/device/profiling");
	if (access(buf_str(&path), F_OK))
		buf_printf(notes, "%s: its fdinfo shows no engine time\n", dev->name);
	else
		buf_printf(notes, "%s: profiling is off; write %d to %s\n", dev->name,
			   dev->driver && !strcmp(dev->driver, "panthor") ? 3 : 1, buf_str(&path));
	buf_free(&path);
}

bool clients_explain_device(const struct clients *clients, const struct device *dev,
			    struct buf *notes)
{
	bool any = false, stats = false, engines = false, asleep = false;
	size_t blocked = 0;

	for (size_t i = 0; i < clients->count; i++) {
		if (clients->at[i].dev != dev)
			continue;
		any = true;
		stats |= clients->at[i].has_stats;
		engines |= clients->at[i].has_counters;
		asleep |= clients->at[i].asleep;
		blocked += clients->at[i].blocked;
	}
	if (blocked)
		buf_printf(notes, "%s: reading fdinfo is blocked for %zu of its clients\n",
			   dev->name, blocked);
	else if (asleep)
		buf_printf(notes, "%s: it is asleep, and reading its fdinfo would wake it\n",
			   dev->name);
	else if (any && !stats)
		buf_printf(notes, "%s: its driver has no fdinfo to give figures by process\n",
			   dev->name);
	else if (any && !engines)
		explain_no_engines(dev, notes);
	return any;
}

static void add_name(struct buf *buf, const struct dt_part *part, bool comma)
{
	buf_puts(buf, comma ? ", " : "");
	text_terminal(buf, part->name);
	buf_putc(buf, ' ');
}

void client_engines(struct buf *buf, const struct client *client)
{
	size_t shown = 0;

	for (size_t i = 0; i < client->engines.count; i++) {
		if (!(client->engines.at[i].load_percent > 0))
			continue;
		add_name(buf, &client->engines.at[i], shown++);
		text_percent(buf, client->engines.at[i].load_percent);
	}
	if (!shown)
		buf_putc(buf, '-');
}

void client_regions(struct buf *buf, const struct client *client)
{
	size_t shown = client->blocked;

	buf_puts(buf, client->blocked ? "blocked" : "");
	for (size_t i = 0; i < client->regions.count; i++) {
		if (!client->regions.at[i].used_bytes)
			continue;
		add_name(buf, &client->regions.at[i], shown++);
		text_bytes(buf, client->regions.at[i].used_bytes);
	}
	if (!shown)
		buf_puts(buf, client->regions.count ? "0B" : "-");
}

void client_without_directories(struct buf *buf, const char *command)
{
	size_t word = buf->len;

	for (const char *at = command; *at; at++) {
		buf_putc(buf, *at);
		if (*at == ' ' || *at == '=')
			word = buf->len;
		else if (*at == '/' && at[1] && at[1] != ' ')
			buf->len = word;
	}
}

void client_command(struct buf *buf, const char *command, size_t width)
{
	size_t start = buf->len;

	if (strlen(command) <= width)
		buf_puts(buf, command);
	else
		client_without_directories(buf, command);
	if (buf->len - start <= width)
		return;
	/* Do not cut inside a UTF-8 character. */
	buf->len = start + width - strlen("...");
	while (buf->len > start && (buf->data[buf->len] & 0xc0) == 0x80)
		buf->len--;
	buf_puts(buf, "...");
}
