// SPDX-License-Identifier: MIT
/*
 * frames KIND FRAME_MS WORK_MS [COUNT]: run the library's meter on a made-up GPU that works at
 * 600 MHz at the start of each frame, sleeps for the rest, and stops after COUNT frames.
 * KIND is "clock", "clockless" or "unseen". The period is 50 ms.
 *
 * It measures as drmtelem_measure() does, from each millisecond of the third frame, or of
 * the last. For each it prints the load, the clock in MHz, and how many ms that took.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/meter.h"

#define MS	UINT64_C(1000000)
#define PERIOD	(50 * MS)

static const char *kind;
static uint64_t frame_ns, work_ns, count = UINT32_MAX;

/* The kernel's answer to a query: the sleep so far, or while awake the sleep before. */
static struct drmtelem_sample query(uint64_t now)
{
	uint64_t frame = now / frame_ns < count ? now / frame_ns : count - 1;
	bool asleep = now - frame * frame_ns >= work_ns, unseen = !strcmp(kind, "unseen");
	uint64_t done = frame + asleep, end = asleep ? now : frame * frame_ns;
	struct drmtelem_sample sample = {
		.timestamp_ns = end,
		.suspended = asleep,
		.window_ns = end - ((done - 1) * frame_ns + work_ns),
		.busy_ns = unseen ? DRMTELEM_UNKNOWN : done * work_ns,
		.busy_cycles = strcmp(kind, "clock") != 0 ? DRMTELEM_UNKNOWN :
							    done * work_ns * 6 / 10,
		.freq_hz = DRMTELEM_UNKNOWN,
		.busy_source = DRMTELEM_BUSY_SOURCE_JOBS,
		.suspended_ns = end - done * work_ns,
		.unseen_ns = unseen ? done * work_ns : 0,
		.window_suspended_ns = DRMTELEM_UNKNOWN,
	};

	dt_sample_derive(&sample);
	return sample;
}

static void measure(uint64_t start)
{
	struct dt_meter meter = {};
	uint64_t now = start;

	for (;; now += PERIOD + 137000) {
		struct drmtelem_sample sample = query(now);

		if (dt_meter_feed(&meter, &sample, PERIOD, 0))
			break;
	}
	printf("%.1f %d %ju\n", meter.reading.load_percent,
	       meter.reading.freq_hz == DRMTELEM_UNKNOWN ? 0 : (int)(meter.reading.freq_hz / MS),
	       (uintmax_t)((now - start) / MS));
	dt_meter_release(&meter);
}

int main(int argc, char **argv)
{
	uint64_t first;

	if (argc < 4)
		return EXIT_FAILURE;
	kind = argv[1];
	frame_ns = strtoull(argv[2], NULL, 10) * MS;
	work_ns = strtoull(argv[3], NULL, 10) * MS;
	if (argc > 4)
		count = strtoull(argv[4], NULL, 10);
	first = (argc > 4 ? count - 1 : 2) * frame_ns;
	for (uint64_t start = first + MS / 2; start < first + frame_ns; start += MS)
		measure(start);
	return EXIT_SUCCESS;
}
