// SPDX-License-Identifier: GPL-2.0-only
/* Measure the cost of a single reading: through the library, by walking /proc, and as a command. */

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"

#define PROCESSES	200
#define DESCRIPTORS	15
#define CLIENTS		10
#define DRM_MAJOR	226

/* Read the fdinfo of a process's DRM descriptors, and only stat the others. */
static int walk_process(int proc, const char *pid)
{
	char path[2 * NAME_MAX + 16], text[1024];
	struct dirent *entry;
	int clients = 0, fd;
	struct stat st;
	DIR *fds;

	snprintf(path, sizeof(path), "%s/fd", pid);
	fd = openat(proc, path, O_RDONLY | O_DIRECTORY);
	fds = fd < 0 ? NULL : fdopendir(fd);
	if (!fds)
		return 0;

	while ((entry = readdir(fds))) {
		if (entry->d_type != DT_LNK || fstatat(dirfd(fds), entry->d_name, &st, 0) ||
		    !S_ISCHR(st.st_mode) || major(st.st_rdev) != DRM_MAJOR)
			continue;

		snprintf(path, sizeof(path), "%s/fdinfo/%s", pid, entry->d_name);
		fd = openat(proc, path, O_RDONLY);
		clients += read(fd, text, sizeof(text)) > 0;
		close(fd);
	}
	closedir(fds);

	return clients;
}

static void walk_proc(void)
{
	DIR *proc = opendir("/proc");
	struct dirent *entry;
	int clients = 0;

	if (!proc)
		err(1, "/proc");
	while ((entry = readdir(proc)))
		if (entry->d_name[0] >= '1' && entry->d_name[0] <= '9')
			clients += walk_process(dirfd(proc), entry->d_name);
	closedir(proc);

	if (clients < CLIENTS)
		errx(1, "the walk found only %d clients", clients);
}

static pid_t start_bystander(const char *node)
{
	int ready[2], fd;
	pid_t pid;
	char byte;

	if (pipe(ready))
		err(1, "pipe");

	pid = fork();
	if (!pid) {
		/*
		 * Move the pipe above the descriptors to be opened. Closing it then tells
		 * the parent that this process is ready.
		 */
		dup2(ready[1], DESCRIPTORS);
		close_range(3, DESCRIPTORS - 1, 0);
		close_range(DESCRIPTORS + 1, ~0U, 0);
		for (fd = 3; fd < DESCRIPTORS; fd++)
			open(fd == 3 ? node : "/dev/null", O_RDWR);
		close(DESCRIPTORS);
		pause();
	}

	close(ready[1]);
	if (pid < 0 || read(ready[0], &byte, 1))
		err(1, "fork");
	close(ready[0]);

	return pid;
}

static uint64_t cpu_ns(void)
{
	return clock_ns(CLOCK_PROCESS_CPUTIME_ID);
}

/* Time each method in a tight loop. The walk and the query first run once to warm the caches. */
void bench_query(char **args)
{
	struct drmtelem_device *dev = find_device(args[0]);
	const struct drmtelem_sample *sample;
	uint64_t start_ns = 0;
	pid_t pids[PROCESSES];
	char text[128];
	glob_t files;
	size_t f;
	int i;

	snprintf(text, sizeof(text), "/dev/dri/%s", args[0]);
	for (i = 0; i < PROCESSES; i++)
		pids[i] = start_bystander(i < CLIENTS ? text : "/dev/null");

	for (i = 0; i <= 3; i++) {
		walk_proc();
		start_ns = i ? start_ns : cpu_ns();
	}
	report("walk", "cpu", (cpu_ns() - start_ns) / 3.0);

	for (i = 0; i < PROCESSES; i++)
		stop(pids[i]);

	for (i = 0; i <= 1000; i++) {
		if (drmtelem_query(dev, &sample))
			errx(1, "a query failed");
		start_ns = i ? start_ns : cpu_ns();
	}
	report("query", "cpu", (cpu_ns() - start_ns) / 1000.0);

	file_views(args[0], &files);
	start_ns = cpu_ns();
	for (f = 0; f < files.gl_pathc; f++) {
		int fd = open(files.gl_pathv[f], O_RDONLY);

		for (i = 0; i < 1000; i++)
			if (pread(fd, text, sizeof(text), 0) <= 0)
				err(1, "%s", files.gl_pathv[f]);
		close(fd);
	}
	report("tight-pread", "cpu", (cpu_ns() - start_ns) / 1000.0);
}

static uint64_t run(char **argv, long *peak_kib)
{
	struct rusage ru;
	int status;

	if (wait4(start(argv, "/dev/null"), &status, 0, &ru) < 0 || status)
		errx(1, "%s failed", argv[0]);
	*peak_kib = ru.ru_maxrss;

	return (ru.ru_utime.tv_sec + ru.ru_stime.tv_sec) * NS_PER_S +
	       (ru.ru_utime.tv_usec + ru.ru_stime.tv_usec) * 1000ULL;
}

void bench_command(char **args)
{
	long peak_kib;

	report(args[0], "cpu", run(args + 1, &peak_kib));
	report(args[0], "peak_kib", peak_kib);
}

void bench_get(char **args)
{
	const char *get[5] = { "drmtelem", "get", "-d", args[0], NULL };
	const char *cat[64] = { "cat" };
	uint64_t get_ns[15], cat_ns[15];
	long peak_kib;
	glob_t files;
	size_t i;

	file_views(args[0], &files);
	for (i = 0; i < files.gl_pathc && i < 62; i++)
		cat[i + 1] = files.gl_pathv[i];

	/* Keep the cost of loading a locale out of cat's time. */
	setenv("LC_ALL", "C", 1);
	for (i = 0; i < 15; i++) {
		get_ns[i] = run((char **)get, &peak_kib);
		cat_ns[i] = run((char **)cat, &peak_kib);
	}

	report("get", "cpu", median(get_ns, 15));
	report("cat", "cpu", median(cat_ns, 15));
}
