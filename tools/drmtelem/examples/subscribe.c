// SPDX-License-Identifier: MIT
/* cc subscribe.c $(pkg-config --cflags --libs libdrmtelem) */
#include <err.h>
#include <errno.h>
#include <stdio.h>

#include <drmtelem.h>

int main(void)
{
	struct drmtelem *ctx = drmtelem_new();
	const struct drmtelem_event *event;
	int ret;

	if (!ctx)
		errx(1, "out of memory");
	ret = drmtelem_subscribe(ctx, DRMTELEM_SUBSCRIBE_SAMPLES);
	while (!ret || ret == -EINTR) {
		ret = drmtelem_read(ctx, -1, &event);
		if (ret || drmtelem_event_get_type(event) != DRMTELEM_EVENT_SAMPLE)
			continue;
		/* The load is NaN for a device that reports only memory. */
		printf("%s %.1f%%\n", drmtelem_device_name(drmtelem_event_device(event)),
		       drmtelem_sample_load(drmtelem_event_sample(event)));
		fflush(stdout);
	}
	warnx("%s", drmtelem_error(ctx));
	drmtelem_free(ctx);
	return 1;
}
