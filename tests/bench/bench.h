/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef BENCH_H
#define BENCH_H

#include <err.h>
#include <glob.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>
#include <time.h>

#include <drmtelem.h>

#define NS_PER_S	1000000000ULL
#define POLL_NS		50000000ULL
#define TRACING		"/sys/kernel/tracing/"

/* Shared memory in which a monitor's process reports its samples to the measuring process */
struct tally {
	atomic_ulong samples;
	uint64_t ages_ns[4096];
};

/* util.c. Each of these exits the program on failure. */
uint64_t clock_ns(clockid_t clock);
void sleep_until(uint64_t ns);
void report(const char *subject, const char *quantity, double value);
uint64_t median(uint64_t *values, size_t count);
void write_text(const char *path, const char *text);
void trace_governor(bool on);
uint64_t trace_time_ns(const char *line, const char *event);
void file_views(const char *card, glob_t *files);
pid_t start(char *const argv[], const char *output);
void stop(pid_t pid);
struct drmtelem *subscribe(void);
struct drmtelem_device *find_device(const char *card);
const struct drmtelem_event *next_event(struct drmtelem *ctx);

/* monitors.c */
void monitor_run(const char *name, const char *card, struct tally *tally);

/* The commands */
void bench_steady(char **args);
void bench_windows(char **args);
void bench_query(char **args);
void bench_get(char **args);
void bench_command(char **args);
void bench_crowd(char **args);
void bench_among(char **args);
void bench_screen(char **args);
void bench_context(char **args);
void bench_resume(char **args);

#endif /* BENCH_H */
