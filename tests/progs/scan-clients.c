// SPDX-License-Identifier: MIT
/*
 * scan-clients PERCENT: scan with that budget, for a device whose render minor is 128. The nodes
 * and the CPU time are those of nodeless-drmtelem.c.
 *
 * Each line of stdin is a number of seconds. The clock skips those, or as many more as the budget
 * demands, and then a scan prints a line of JSON.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/text.h"
#include "procs/describe.h"

/* For the linker's --wrap. */
typeof(now_ns) fake_now __asm__("__wrap_now_ns");
typeof(now_ns) real_now __asm__("__real_now_ns");
typeof(process_search) logged_search __asm__("__wrap_process_search");
typeof(process_search) real_search __asm__("__real_process_search");

static uint64_t *skipped_ns;		/* shared with the readers */
static struct buf searched;

uint64_t fake_now(void)
{
	return real_now() + *skipped_ns;
}

void logged_search(struct process *process, bool late)
{
	buf_printf(&searched, "%s%d", searched.len ? "," : "", process->pid);
	real_search(process, late);
}

static void release_nothing(struct source *src)
{
}

static void print(const struct clients *clients)
{
	struct buf notes = {}, quoted = {};

	clients_explain_slow(clients, NS_PER_S, &notes);
	text_json(&quoted, buf_str(&notes));
	printf("{\"ms\":%ju,\"cpu_ms\":%ju,\"searched\":[%s],\"notes\":%s,\"clients\":{",
	       (uintmax_t)(clients->scanned_ns / NS_PER_MS),
	       (uintmax_t)((cpu_time_ns() + readers_cpu_ns()) / NS_PER_MS), buf_str(&searched),
	       buf_str(&quoted));
	for (size_t i = 0; i < clients->count; i++)
		printf("%s\"%ju\":{\"bytes\":%jd,\"has_load\":%s}", i ? "," : "",
		       (uintmax_t)clients->at[i].pid, (intmax_t)client_memory(&clients->at[i]),
		       isnan(clients->at[i].load_percent) ? "false" : "true");
	puts("}}");
	fflush(stdout);
	buf_free(&notes);
	buf_free(&quoted);
}

int main(int argc, char **argv)
{
	const struct selector all = {};
	struct clients clients = {};
	struct source *src;
	struct device *dev;
	char line[80];

	skipped_ns = mmap(NULL, sizeof(*skipped_ns), PROT_READ | PROT_WRITE,
			  MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (argc != 2 || skipped_ns == MAP_FAILED)
		return EXIT_FAILURE;
	clients.scanner.budget.percent = strtoul(argv[1], NULL, 10);
	src = xzalloc(sizeof(*src));
	*src = (struct source){ .release = release_nothing, .selector = &all };
	dev = source_add_device(src, "card0", "gpu", "made-up");
	dev->render_minor = 128;
	dev->present = source_select(src, dev);

	while (fgets(line, sizeof(line), stdin)) {
		uint64_t now = now_ns(), wanted = now + strtoull(line, NULL, 10) * NS_PER_S;

		*skipped_ns += max_u64(wanted, clients_due(&clients)) - now;
		searched.len = 0;
		if (clients_scan(&clients, src, NEVER))
			die_failed();
		print(&clients);
	}
	clients_free(&clients);
	source_close(src, NULL);
	return EXIT_SUCCESS;
}
