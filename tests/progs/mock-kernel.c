// SPDX-License-Identifier: MIT
/* mock-kernel SCENARIO: run libdrmtelem against the mock, and print all that it reports. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include <drmtelem.h>

#include "../mock/kernel.h"

static void print_event(const struct drmtelem_event *event)
{
	static const char *const types[] = { "", "sample", "added", "removed", "changed", "lost" };
	const struct drmtelem_sample *s = drmtelem_event_sample(event);

	printf("%s %s", types[drmtelem_event_get_type(event)],
	       drmtelem_device_name(drmtelem_event_device(event)));
	if (drmtelem_event_lost(event))
		printf(" %ju", (uintmax_t)drmtelem_event_lost(event));
	if (s)
		printf(" seq %ju load %.1f", (uintmax_t)drmtelem_sample_get(s, DRMTELEM_SAMPLE_SEQ),
		       drmtelem_sample_load(s));
	putchar('\n');
}

/* Print the pending events, and stop at the first error. */
static int drain(struct drmtelem *ctx)
{
	const struct drmtelem_event *event;
	int err;

	while (!(err = drmtelem_read(ctx, 0, &event)))
		print_event(event);
	if (err != -EAGAIN)
		printf("%s: %s\n", strerror(-err), drmtelem_error(ctx));
	return err == -EAGAIN ? 0 : err;
}

int main(int argc, char **argv)
{
	struct drmtelem *ctx = drmtelem_new();
	int err;

	mock_scenario = argc > 1 ? argv[1] : "";
	err = drmtelem_subscribe(ctx, DRMTELEM_SUBSCRIBE_SAMPLES);
	if (err) {
		printf("%s: %s; %s\n", strerror(-err), drmtelem_error(ctx),
		       drmtelem_device_at(ctx, 0) ? "some devices" : "no devices");
	} else if (!drain(ctx)) {
		mock_play();
		if (drain(ctx))
			drain(ctx);
	}
	drmtelem_free(ctx);
	return 0;
}
