// SPDX-License-Identifier: GPL-2.0-only
/*
 * Measure how long a runtime resume takes beside CPU hogs, with and without niced processes that
 * query the device without pause. A niced process that is preempted waits long for the CPU. If it
 * held a lock that a resume needs, the resume would wait as long: a priority inversion.
 *
 * To show that this can be seen, a third case causes one on purpose. There the niced processes
 * read devfreq's min_freq in sysfs, which takes a lock that the simulator's resume takes too.
 *
 * The cases take turns in short slices, so that a disturbance on the host affects all alike.
 */

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"

#define HOGS		2
#define NICED		4
#define FRAME_NS	1000000ULL
#define SLICE_FRAMES	500

enum side { QUIET, QUERIED, INVERTED, SIDES };

static const char *const side_names[SIDES] = { "quiet", "queried", "inverted" };

struct side_state {
	/* The hogs, and then any niced processes. They are stopped outside this side's slices. */
	pid_t pids[HOGS + NICED];
	size_t num_pids;
	uint64_t *delays_ns;
	size_t count;
};

static int open_device_file(const char *card, const char *name, int flags)
{
	char pattern[256];
	glob_t found;
	int fd;

	snprintf(pattern, sizeof(pattern), "/sys/class/drm/%s/device/%s", card, name);
	if (glob(pattern, 0, NULL, &found))
		errx(1, "there is no %s", pattern);
	fd = open(found.gl_pathv[0], flags);
	if (fd < 0)
		err(1, "%s", found.gl_pathv[0]);
	globfree(&found);

	return fd;
}

static void hog(void)
{
	for (;;)
		;
}

static void read_without_pause(enum side side, const char *card, atomic_ulong *reads)
{
	int min_freq = open_device_file(card, "devfreq/*/min_freq", O_RDONLY);
	struct drmtelem_device *dev = find_device(card);
	const struct drmtelem_sample *sample;
	char text[32];

	if (setpriority(PRIO_PROCESS, 0, 19))
		err(1, "setpriority");

	while (side == QUERIED ? !drmtelem_query(dev, &sample) :
				 pread(min_freq, text, sizeof(text), 0) > 0)
		++*reads;
	errx(1, "a niced process cannot read %s", card);
}

static void signal_side(const struct side_state *state, int signal)
{
	size_t i;

	for (i = 0; i < state->num_pids; i++)
		kill(state->pids[i], signal);
}

static void wait_stopped(const struct side_state *state)
{
	int status;
	size_t i;

	for (i = 0; i < state->num_pids; i++)
		if (waitpid(state->pids[i], &status, WUNTRACED) < 0 || !WIFSTOPPED(status))
			errx(1, "a process has ended early");
}

static void start_side(struct side_state *state, enum side side, const char *card,
		       atomic_ulong *reads)
{
	size_t i;

	state->num_pids = side == QUIET ? HOGS : HOGS + NICED;
	for (i = 0; i < state->num_pids; i++) {
		state->pids[i] = fork();
		if (state->pids[i] < 0)
			err(1, "fork");
		if (state->pids[i])
			continue;

		prctl(PR_SET_PDEATHSIG, SIGKILL);
		raise(SIGSTOP);
		if (i < HOGS)
			hog();
		read_without_pause(side, card, reads);
	}
	wait_stopped(state);
}

/* Resume or suspend the device, which is done before the write returns. Return the time taken. */
static uint64_t set_awake(int autosuspend_delay, bool awake)
{
	uint64_t start_ns = clock_ns(CLOCK_MONOTONIC);

	if (pwrite(autosuspend_delay, awake ? "-1" : "00", 2, 0) != 2)
		err(1, "autosuspend_delay_ms");

	return clock_ns(CLOCK_MONOTONIC) - start_ns;
}

static void expect_status(int runtime_status, const char *wanted)
{
	char text[32] = "";

	if (pread(runtime_status, text, sizeof(text) - 1, 0) < 0)
		err(1, "runtime_status");
	text[strcspn(text, "\n")] = '\0';
	if (strcmp(text, wanted) != 0)
		errx(1, "the device should be %s, but is %s", wanted, text);
}

/*
 * Add the delays of the frames that fell due while a call took @took_ns. Each would have waited
 * for the rest of the call. Without them, a stall of any length would be one sample at most,
 * and a percentile would not show it.
 */
static void add_missed_frames(struct side_state *state, uint64_t took_ns, size_t limit)
{
	for (; took_ns > FRAME_NS && state->count < limit; took_ns -= FRAME_NS)
		state->delays_ns[state->count++] = took_ns - FRAME_NS;
}

/* The device is awake for the first half of each frame. */
static void run_slice(struct side_state *state, int autosuspend_delay, int runtime_status)
{
	uint64_t took_ns, end_ns = clock_ns(CLOCK_MONOTONIC) + SLICE_FRAMES * FRAME_NS;
	size_t limit = state->count + SLICE_FRAMES;

	signal_side(state, SIGCONT);
	do {
		took_ns = set_awake(autosuspend_delay, true);
		state->delays_ns[state->count++] = took_ns;
		add_missed_frames(state, took_ns, limit);
		expect_status(runtime_status, "active");
		sleep_until(clock_ns(CLOCK_MONOTONIC) + FRAME_NS / 2);

		/* A resume has to wait for a suspend that is in progress. */
		add_missed_frames(state, set_awake(autosuspend_delay, false), limit);
		expect_status(runtime_status, "suspended");
		sleep_until(clock_ns(CLOCK_MONOTONIC) + FRAME_NS / 2);
	} while (state->count < limit && clock_ns(CLOCK_MONOTONIC) < end_ns);

	/* Until they have stopped, one of them may hold a lock. */
	signal_side(state, SIGSTOP);
	wait_stopped(state);
}

void bench_resume(char **args)
{
	size_t slices = strtoul(args[0], NULL, 10) * NS_PER_S / (SIDES * SLICE_FRAMES * FRAME_NS);
	size_t i;
	int autosuspend_delay = open_device_file(args[1], "power/autosuspend_delay_ms", O_WRONLY);
	int runtime_status = open_device_file(args[1], "power/runtime_status", O_RDONLY);
	atomic_ulong *reads = mmap(NULL, SIDES * sizeof(*reads), PROT_READ | PROT_WRITE,
				   MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	const struct sched_param realtime = { .sched_priority = 1 };
	struct side_state states[SIDES] = {}, *state;
	enum side side;

	for (side = 0; side < SIDES; side++) {
		state = &states[side];
		state->delays_ns = calloc(slices * SLICE_FRAMES, sizeof(uint64_t));
		if (!state->delays_ns || reads == MAP_FAILED)
			errx(1, "out of memory");
		start_side(state, side, args[1], &reads[side]);
	}

	/* Like a compositor, do not wait for the CPU: that wait would hide all others. */
	if (sched_setscheduler(0, SCHED_FIFO, &realtime))
		err(1, "SCHED_FIFO");

	for (i = 0; i < slices * SIDES; i++)
		run_slice(&states[i % SIDES], autosuspend_delay, runtime_status);

	for (side = 0; side < SIDES; side++) {
		state = &states[side];
		for (i = 0; i < state->num_pids; i++)
			stop(state->pids[i]);
		report(side_names[side], "resumes", state->count);
		report(side_names[side], "reads", reads[side]);
		report(side_names[side], "median", median(state->delays_ns, state->count));
		/* median() has sorted them. */
		i = state->count * 99 / 100;
		report(side_names[side], "p99", state->delays_ns[i]);
		free(state->delays_ns);
	}
}
