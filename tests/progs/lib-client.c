// SPDX-License-Identifier: MIT
/*
 * Exercises the parts of libdrmtelem that drmtelem itself does not use. Prints JSON lines.
 *
 * lib-client load BUS_ID: for each line of stdin, print the load since the previous line.
 * lib-client poll COUNT: print COUNT events. Wait in poll(), even while access is refused.
 * lib-client spans COUNT: measure all devices, and print COUNT spans of each, 300 ms apart.
 */
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <drmtelem.h>

static unsigned int waits;

/* Replaces libc's, to count the library's waits. */
int nanosleep(const struct timespec *length, struct timespec *left)
{
	waits++;
	errno = clock_nanosleep(CLOCK_MONOTONIC, 0, length, left);
	return errno ? -1 : 0;
}

static int print_span(struct drmtelem_device *dev)
{
	const struct drmtelem_sample *span;
	int err;

	waits = 0;
	err = drmtelem_query_span(dev, &span);
	if (err)
		return err;
	printf("{\"device\":\"%s\",\"waits\":%u,\"load\":%f,", drmtelem_device_name(dev), waits,
	       drmtelem_sample_load(span));
	printf("\"end_ns\":%ju,\"window_ns\":%ju,\"engine_ns\":%ju}\n",
	       (uintmax_t)drmtelem_sample_get(span, DRMTELEM_SAMPLE_TIMESTAMP_NS),
	       (uintmax_t)drmtelem_sample_get(span, DRMTELEM_SAMPLE_WINDOW_NS),
	       (uintmax_t)drmtelem_engine_get(span, 0, DRMTELEM_ENGINE_WINDOW_BUSY_NS));
	return 0;
}

static int spans(struct drmtelem *ctx, long count)
{
	struct drmtelem_device *dev;
	int err;

	/* Let the last windows grow stale, so that a first reading has to wait. */
	poll(NULL, 0, 300);
	err = drmtelem_scan(ctx) ?: drmtelem_measure_all(ctx);
	while (!err && count--) {
		for (size_t i = 0; !err && (dev = drmtelem_device_at(ctx, i)); i++)
			err = print_span(dev);
		poll(NULL, 0, count ? 300 : 0);
	}
	return err;
}

static int loads(struct drmtelem *ctx, const char *bus_id)
{
	int err = drmtelem_scan(ctx);
	struct drmtelem_device *dev;
	char line[16];
	double percent;

	for (size_t i = 0; (dev = drmtelem_device_at(ctx, i)); i++)
		if (!strcmp(drmtelem_device_bus_id(dev) ?: "", bus_id))
			break;
	while (!err && dev && fgets(line, sizeof(line), stdin)) {
		err = drmtelem_query_load(dev, &percent);
		if (!err)
			printf("%f\n", percent);
	}
	return err;
}

static void print_event(const struct drmtelem_event *event)
{
	const struct drmtelem_sample *sample = drmtelem_event_sample(event);
	const struct drmtelem_device *dev = drmtelem_event_device(event);

	printf("{\"type\":%d,\"period_ns\":%ju", drmtelem_event_get_type(event),
	       (uintmax_t)drmtelem_device_get(dev, DRMTELEM_DEVICE_PERIOD_NS));
	if (sample)
		printf(",\"seq\":%ju,\"newer_key_is_unknown\":%d",
		       (uintmax_t)drmtelem_sample_get(sample, DRMTELEM_SAMPLE_SEQ),
		       drmtelem_sample_get(sample, 1000) == DRMTELEM_UNKNOWN);
	puts("}");
}

static int events(struct drmtelem *ctx, long count)
{
	int err = drmtelem_subscribe(ctx, DRMTELEM_SUBSCRIBE_SAMPLES);
	struct pollfd pfd = { .fd = drmtelem_fd(ctx), .events = POLLIN };
	const struct drmtelem_event *event;

	while (!err && count) {
		err = drmtelem_read(ctx, 0, &event);
		if (err == -EPERM)
			puts("{\"refused\":true}");
		if (err == -EAGAIN || err == -EPERM) {
			err = poll(&pfd, 1, -1) < 0 ? -errno : 0;
		} else if (!err) {
			print_event(event);
			count--;
		}
	}
	return err;
}

int main(int argc, char **argv)
{
	struct drmtelem *ctx = drmtelem_new();
	int err = -EINVAL;

	setlinebuf(stdout);
	if (argc == 3 && !strcmp(argv[1], "load"))
		err = loads(ctx, argv[2]);
	else if (argc == 3 && !strcmp(argv[1], "poll"))
		err = events(ctx, strtol(argv[2], NULL, 10));
	else if (argc == 3 && !strcmp(argv[1], "spans"))
		err = spans(ctx, strtol(argv[2], NULL, 10));
	if (err)
		fprintf(stderr, "lib-client: %s: %s\n", strerror(-err), drmtelem_error(ctx));
	drmtelem_free(ctx);
	return !!err;
}
