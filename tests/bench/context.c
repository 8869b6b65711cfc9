// SPDX-License-Identifier: GPL-2.0-only
/*
 * The least that record's context can cost: the reads and writes that its lines need, at their
 * documented rates. The files stay open and are not parsed. Nothing looks for new clients, and no
 * child process guards against a read that blocks.
 */

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "bench.h"

#define CPU_LINES_PER_S	4
#define CPU_LINE_SIZE	260
#define CLIENT_LINE_SIZE 400
#define MAX_FILES	16

static char text[1 << 16];

static int open_file(const char *path, int flags)
{
	int fd = open(path, flags, 0600);

	if (fd < 0)
		err(1, "%s", path);

	return fd;
}

static void read_file(int fd)
{
	if (pread(fd, text, sizeof(text), 0) <= 0)
		err(1, "pread");
}

/* Read /proc/stat four times a second, and each of the given files once. */
void bench_context(char **args)
{
	unsigned long ticks = strtoul(args[1], NULL, 10) * CPU_LINES_PER_S, tick;
	int lines = open_file("context", O_WRONLY | O_CREAT | O_TRUNC);
	int stat = open_file("/proc/stat", O_RDONLY);
	int files[MAX_FILES], count, i;
	uint64_t start_ns;

	for (count = 0; count < MAX_FILES && args[2 + count]; count++)
		files[count] = open_file(args[2 + count], O_RDONLY);

	start_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
	for (tick = 0; tick < ticks; tick++) {
		bool all = tick % CPU_LINES_PER_S == 0;

		usleep(1000000 / CPU_LINES_PER_S);
		read_file(stat);
		for (i = 0; all && i < count; i++)
			read_file(files[i]);
		if (write(lines, text, CPU_LINE_SIZE) < 0 ||
		    (all && write(lines, text, CLIENT_LINE_SIZE) < 0))
			err(1, "write");
	}
	report(args[0], "cpu_per_s",
	       (double)(clock_ns(CLOCK_PROCESS_CPUTIME_ID) - start_ns) * CPU_LINES_PER_S / ticks);
}
