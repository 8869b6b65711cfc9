// SPDX-License-Identifier: MIT
#include "base/clock.h"
#include "base/error.h"
#include "cmd/serve/cgroups.h"
#include "format/metrics.h"
#include "procs/describe.h"

/* How long a scan may wait for fdinfo before requests are answered again. */
#define STEP_NS		(10 * NS_PER_MS)
#define SCAN_PERCENT	5		/* of one CPU, at most */

#define DROP_IN		"the drop-in share/drmtelem/cgroups.conf (see drmtelem-serve(1))"

static const struct {
	enum proc_gap gap;
	const char *reason, *who, *remedy;
} gaps[] = {
	{ PROC_DENIED, "permission", "other users' processes",
	  "give the service " DROP_IN ", or run with CAP_SYS_PTRACE and CAP_DAC_READ_SEARCH" },
	{ PROC_NAMESPACE, "pid_namespace", "processes outside this PID namespace",
	  "run in the host's PID namespace, such as in the service with " DROP_IN },
};

/* A process that exits while we look at it may refuse us too, so it takes two scans in a row. */
static void note_gaps(struct cgroups *cgroups)
{
	int now = cgroups->clients.gaps;

	cgroups->hidden = cgroups->scans ? now & cgroups->last_gaps : now;
	cgroups->last_gaps = now;
	for (size_t i = 0; i < ARRAY_SIZE(gaps); i++)
		if (cgroups->hidden & ~cgroups->warned & gaps[i].gap)
			warning("%s are hidden, so the cgroup metrics lack them; %s", gaps[i].who,
				gaps[i].remedy);
	cgroups->warned |= cgroups->hidden;
}

/* The source is kept from scan to scan, since clients are matched by their struct device. */
static int update_devices(struct cgroups *cgroups)
{
	const struct live_options live = {
		.mode = LIVE_HOTPLUG,
		.selector = cgroups->selector,
		.may_match_nothing = true,
	};
	enum source_status status;
	struct event event;

	cgroups->src = cgroups->src ?: source_live(&live);
	if (!cgroups->src)
		return -1;
	do {
		status = source_next(cgroups->src, 0, &event);
	} while (status == SOURCE_EVENT);
	return status == SOURCE_ERROR ? -1 : 0;
}

static void forget_devices(struct cgroups *cgroups)
{
	clients_forget(&cgroups->clients);
	source_close(cgroups->src, NULL);
	cgroups->src = NULL;
}

uint64_t cgroups_step(struct cgroups *cgroups)
{
	int ret;

	if (now_ns() < cgroups->due_ns)
		return cgroups->due_ns;
	cgroups->clients.scanner.budget.percent = SCAN_PERCENT;
	ret = cgroups->scanning ? 0 : update_devices(cgroups);
	ret = ret ?: clients_scan(&cgroups->clients, cgroups->src, now_ns() + STEP_NS);
	cgroups->scanning = ret > 0;
	if (cgroups->scanning)
		return cgroups->due_ns;

	/* A failed scan counts as one without clients: the counters stay, and the gauges go. */
	if (ret) {
		if (!cgroups->failing)
			warning("cannot measure use by cgroup: %s", failure());
		forget_devices(cgroups);
	} else {
		note_gaps(cgroups);
		clients_warn_slow(&cgroups->clients, cgroups->interval_ns);
		cgroups->scans++;
	}
	cgroups->failing = ret;
	usage_add_scan(&cgroups->usage, &cgroups->clients, cgroups->src);
	cgroups->due_ns = max_u64(now_ns() + cgroups->interval_ns, clients_due(&cgroups->clients));
	return cgroups->due_ns;
}

static void print_set(struct buf *out, const char *metric, const struct series_set *set,
		      unsigned int decimals, const char *help)
{
	if (set->count)
		metrics_head(out, metric, help);
	series_print(out, set, metric, decimals);
}

static void print_number(struct buf *out, const char *metric, uint64_t value, const char *help)
{
	metrics_head(out, metric, help);
	buf_printf(out, "%s %ju\n", metric, (uintmax_t)value);
}

static void print_hidden(struct buf *out, const char *metric, int hidden, const char *help)
{
	metrics_head(out, metric, help);
	for (size_t i = 0; i < ARRAY_SIZE(gaps); i++)
		buf_printf(out, "%s{reason=\"%s\"} %d\n", metric, gaps[i].reason,
			   !!(hidden & gaps[i].gap));
}

void cgroups_print(struct buf *out, const struct cgroups *cgroups)
{
	const struct usage *usage = &cgroups->usage;
	uint64_t blocked = 0;

	for (size_t i = 0; i < cgroups->clients.count; i++)
		blocked += cgroups->clients.at[i].blocked;
	print_set(out, "drm_cgroup_busy_seconds_total", &usage->busy, NS_DECIMALS,
		  "Time that an engine has worked for the processes of a cgroup.");
	print_set(out, "drm_cgroup_memory_used_bytes", &usage->memory, 0,
		  "Bytes that the processes of a cgroup have in a region.");
	print_number(out, "drm_cgroup_series", usage_series(usage),
		     "Series that count towards the limit.");
	print_number(out, "drm_cgroup_series_limit", usage->series_limit,
		     "The limit that --cgroup-series sets.");
	print_number(out, "drm_cgroup_overflows_total", usage->overflows,
		     "Scans in which some use did not fit, and was added to the cgroup 'other'.");
	print_number(out, "drm_cgroup_scans_total", cgroups->scans,
		     "Scans of /proc that have succeeded.");
	if (!cgroups->scans)
		return;
	print_number(out, "drm_cgroup_blocked_clients", blocked,
		     "Clients whose fdinfo did not answer in the last scan.");
	print_hidden(out, "drm_cgroup_processes_hidden", cgroups->hidden,
		     "1 while some processes cannot be seen for this reason, else 0.");
}

void cgroups_free(struct cgroups *cgroups)
{
	forget_devices(cgroups);
	clients_free(&cgroups->clients);
	usage_free(&cgroups->usage);
}
