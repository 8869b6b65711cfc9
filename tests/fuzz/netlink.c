// SPDX-License-Identifier: MIT
/*
 * The input is a transcript of everything that the kernel sends to a subscriber. It is run
 * twice: through the library alone, and then through the live source into each output
 * format. The linker substitutes the __wrap functions for those that would use a socket.
 */
#include <errno.h>
#include <sanitizer/asan_interface.h>

#include <drmtelem.h>
#include <netlink/msg.h>

#include "../mock/transcript.h"
#include "check.h"
#include "model/source.h"

static const uint8_t *next, *end;
static uint32_t request_seq;

int __wrap_nl_connect(struct nl_sock *sock, int protocol)
{
	return 0;
}

int __wrap_nl_socket_add_membership(struct nl_sock *sock, int group)
{
	return 0;
}

int __wrap_nl_socket_set_buffer_size(struct nl_sock *sock, int receive, int send)
{
	return 0;
}

int __wrap_setsockopt(int fd, int level, int name, const void *value, socklen_t len)
{
	return 0;
}

int __wrap_nl_send(struct nl_sock *sock, struct nl_msg *msg)
{
	request_seq = nlmsg_hdr(msg)->nlmsg_seq;
	return 0;
}

ssize_t __wrap_recvfrom(int fd, void *buf, size_t size, int flags, struct sockaddr_nl *from,
			socklen_t *from_len)
{
	struct transcript_entry entry;
	size_t len;

	if ((size_t)(end - next) < sizeof(entry)) {
		next = end;
		errno = EIO;
		return -1;
	}
	memcpy(&entry, next, sizeof(entry));
	next += sizeof(entry);
	errno = entry.error;
	if (entry.error)
		return -1;

	len = min_u64(entry.len, end - next);
	ASAN_UNPOISON_MEMORY_REGION(buf, len);
	memcpy(buf, next, len);
	ASAN_POISON_MEMORY_REGION((char *)buf + len, size - len);
	next += len;
	from->nl_pid = entry.from_process;
	/*
	 * Fix the sequence number, so that a reply matches even if a mutation changed the
	 * requests.
	 */
	if (len >= NLMSG_HDRLEN)
		((struct nlmsghdr *)buf)->nlmsg_seq = request_seq;
	return (ssize_t)len;
}

static void check_error(struct drmtelem *ctx, int err)
{
	assert(err <= 0 && err >= -4095);
	assert(!err || (*drmtelem_error(ctx) && !strchr(drmtelem_error(ctx), '\n')));
}

static void check_list(struct drmtelem *ctx)
{
	struct drmtelem_device *dev;
	uint64_t least = 0;

	for (size_t i = 0; (dev = drmtelem_device_at(ctx, i)); i++) {
		uint64_t id = drmtelem_device_get(dev, DRMTELEM_DEVICE_ID);

		assert(id >= least && id <= UINT32_MAX);
		least = id + 1;
	}
}

/* Each device gets user data when we learn of it, so only an ADDED event may find none. */
static void check_event(struct drmtelem *ctx, const struct drmtelem_event *event, bool *lost)
{
	enum drmtelem_event_type type = drmtelem_event_get_type(event);
	const struct drmtelem_sample *sample = drmtelem_event_sample(event);
	struct drmtelem_device *dev = drmtelem_event_device(event);
	double load;
	int err;

	assert(!drmtelem_device_data(dev) == (type == DRMTELEM_EVENT_ADDED));
	drmtelem_device_set_data(dev, ctx);
	assert(!sample == (type != DRMTELEM_EVENT_SAMPLE));
	assert(!*lost || sample);
	*lost = drmtelem_event_lost(event);
	assert(*lost == (type == DRMTELEM_EVENT_LOST));
	if (!sample)
		return;

	check_load(drmtelem_sample_load(sample));
	/* Use the length of the remaining input to choose what to call next. */
	switch ((end - next) % 8) {
	case 1:
		err = drmtelem_query_load(dev, &load);
		check_error(ctx, err);
		check_load(err ? 0 : load);
		break;
	case 2:
		check_error(ctx, drmtelem_scan(ctx));
		break;
	case 3:
		drmtelem_device_mute(dev, 1);
		break;
	}
}

static void run_library(void)
{
	struct drmtelem *ctx = drmtelem_new();
	int refused = drmtelem_subscribe(ctx, DRMTELEM_SUBSCRIBE_SAMPLES);
	const struct drmtelem_event *event;
	struct drmtelem_device *dev;
	bool lost = false;

	check_error(ctx, refused);
	for (size_t i = 0; (dev = drmtelem_device_at(ctx, i)); i++)
		drmtelem_device_set_data(dev, ctx);
	while (!refused && next < end) {
		int err = drmtelem_read(ctx, 0, &event);

		check_error(ctx, err);
		check_list(ctx);
		if (!err)
			check_event(ctx, event, &lost);
	}
	drmtelem_free(ctx);
}

static void run_source(void)
{
	static const struct selector all;
	struct live_options options = { .mode = LIVE_WINDOWS, .selector = &all };
	struct source *src = source_live(&options);
	struct dt_meter meter = {};
	struct event event;

	while (src && next < end) {
		if (source_next(src, 0, &event) != SOURCE_EVENT || !event.sample)
			continue;
		check_sample(event.sample);
		check_row(sample_fields, NULL, row_of_sample(event.device, event.sample));
		source_feed(src, event.device, &meter, event.sample);
		check_sample(&meter.reading);
	}
	dt_meter_release(&meter);
	source_close(src, NULL);
}

int fuzz_one(const uint8_t *data, size_t size)
{
	next = data;
	end = data + size;
	run_library();
	next = data;
	run_source();
	return 0;
}
