// SPDX-License-Identifier: MIT
/*
 * mock-kernel SCENARIO: run libdrmtelem against what a sound kernel of today never
 * sends, and print all that it reports. The socket calls below take the place of
 * libc's, so no message leaves the process.
 */
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include <drmtelem.h>
#include <netlink/genl/genl.h>

#include "drm_telemetry.h"

#define FAMILY_ID	42
#define FUTURE		200	/* a command or an attribute */
#define QUEUE_SIZE	64

struct datagram {
	struct nl_msg *msg;
	uint32_t port;
	int error;
};

struct queue {
	struct datagram at[QUEUE_SIZE];
	unsigned int head, tail;
};

static struct queue replies, events;
static const char *scenario;
static int events_fd = -1, dumps;

/* The devices are those with the ids first_id to last_id; each is at this seq. */
static uint32_t first_id = 1, last_id = 2, seq = 1;
static bool asleep;

static bool is(const char *name)
{
	return !strcmp(scenario, name);
}

static struct datagram *push(struct queue *queue, struct nl_msg *msg)
{
	struct datagram *datagram = &queue->at[queue->tail++ % QUEUE_SIZE];

	*datagram = (struct datagram){ .msg = msg };
	return datagram;
}

static struct nl_msg *message(uint16_t type, uint8_t cmd, uint32_t request)
{
	struct nl_msg *msg = nlmsg_alloc_size(16384);

	genlmsg_put(msg, 0, request, type, 0, 0, cmd, 1);
	if (is("future"))
		nla_put_string(msg, FUTURE, "to be skipped");
	return msg;
}

static struct nl_msg *family(uint32_t request)
{
	static const char *const names[] = { "newer", "sample", "mgmt" };
	struct nl_msg *msg = message(GENL_ID_CTRL, CTRL_CMD_NEWFAMILY, request);
	struct nlattr *groups, *group;

	nla_put_string(msg, CTRL_ATTR_FAMILY_NAME, DRM_TELEMETRY_FAMILY_NAME);
	nla_put_u16(msg, CTRL_ATTR_FAMILY_ID, FAMILY_ID);
	groups = nla_nest_start(msg, CTRL_ATTR_MCAST_GROUPS);
	for (int i = 0; i < 3; i++) {
		group = nla_nest_start(msg, i + 1);
		nla_put_u32(msg, CTRL_ATTR_MCAST_GRP_ID, 20 + i);
		nla_put_string(msg, CTRL_ATTR_MCAST_GRP_NAME, names[i]);
		nla_nest_end(msg, group);
	}
	nla_nest_end(msg, groups);
	return msg;
}

static struct nl_msg *device(uint8_t cmd, uint32_t request, uint32_t id)
{
	struct nl_msg *msg = message(FAMILY_ID, cmd, request);

	nla_put_u32(msg, DRM_TELEMETRY_A_DEV_ID, id);
	nla_put_u32(msg, DRM_TELEMETRY_A_DEV_PRIMARY_MINOR, id);
	return msg;
}

/* Each window lasts 1000 ns. Engine N is busy for N of them. */
static struct nl_msg *sample(uint8_t cmd, uint32_t request, uint32_t id, uint32_t number)
{
	struct nl_msg *msg = message(FAMILY_ID, cmd, request);

	nla_put_u32(msg, DRM_TELEMETRY_A_SAMPLE_ID, id);
	nla_put_u32(msg, DRM_TELEMETRY_A_SAMPLE_SEQ, number);
	nla_put_u64(msg, DRM_TELEMETRY_A_SAMPLE_TIMESTAMP_NS, (1ULL << 32) + 1000ULL * number);
	nla_put_u32(msg, DRM_TELEMETRY_A_SAMPLE_WINDOW_NS, 1000);
	if (asleep)
		nla_put_flag(msg, DRM_TELEMETRY_A_SAMPLE_SUSPENDED);
	for (int i = 1; i <= (is("future") ? 100 : 1); i++) {
		struct nlattr *nest = nla_nest_start(msg, DRM_TELEMETRY_A_SAMPLE_ENGINE);
		char name[16];

		snprintf(name, sizeof(name), "e%d", i);
		nla_put_u32(msg, FUTURE, 1);
		nla_put_string(msg, DRM_TELEMETRY_A_ENGINE_NAME, name);
		nla_put_u32(msg, DRM_TELEMETRY_A_ENGINE_WINDOW_BUSY_NS, i);
		nla_nest_end(msg, nest);
	}
	return msg;
}

static struct nl_msg *status(const struct nlmsghdr *request, int type, int error, const char *why)
{
	struct nl_msg *msg = nlmsg_alloc_simple(type, why ? NLM_F_ACK_TLVS : 0);

	nlmsg_hdr(msg)->nlmsg_seq = request->nlmsg_seq;
	nlmsg_append(msg, &error, sizeof(error), NLMSG_ALIGNTO);
	if (type == NLMSG_ERROR)
		nlmsg_append(msg, (void *)request, request->nlmsg_len, NLMSG_ALIGNTO);
	if (why)
		nla_put_string(msg, NLMSGERR_ATTR_MSG, why);
	return msg;
}

static void answer_dump(const struct nlmsghdr *request)
{
	bool interrupted = (++dumps < 4 && is("interrupted")) || is("always-interrupted");
	bool failed = is("failed-dump");

	for (uint32_t id = first_id; id <= (interrupted || failed ? first_id : last_id); id++) {
		struct nl_msg *msg = device(DRM_TELEMETRY_CMD_DEV_GET, request->nlmsg_seq, id);

		nlmsg_hdr(msg)->nlmsg_flags = NLM_F_MULTI | (interrupted ? NLM_F_DUMP_INTR : 0);
		push(&replies, msg);
	}
	push(&replies, status(request, NLMSG_DONE, failed ? -EPERM : 0, failed ? "no more" : NULL));
}

ssize_t sendmsg(int fd, const struct msghdr *message, int flags)
{
	struct nlmsghdr *request = message->msg_iov->iov_base;

	if (request->nlmsg_type == GENL_ID_CTRL)
		push(&replies, family(request->nlmsg_seq));
	else if (request->nlmsg_flags & NLM_F_DUMP)
		answer_dump(request);
	else if (is("refused-query"))
		push(&replies, status(request, NLMSG_ERROR, -EPERM, "not for you"));
	else
		push(&replies, sample(DRM_TELEMETRY_CMD_SAMPLE_GET, request->nlmsg_seq,
				      nla_get_u32(nlmsg_attrdata(request, GENL_HDRLEN)), seq));
	return request->nlmsg_len;
}

/* With _GNU_SOURCE, libc declares the address as a union, and may wrap the function. */
ssize_t mock_recvfrom(int fd, void *buf, size_t size, int flags, struct sockaddr_nl *from,
		      socklen_t *from_len) __asm__("recvfrom");

ssize_t mock_recvfrom(int fd, void *buf, size_t size, int flags, struct sockaddr_nl *from,
		      socklen_t *from_len)
{
	struct queue *queue = fd == events_fd ? &events : &replies;
	const struct datagram *datagram = &queue->at[queue->head % QUEUE_SIZE];
	size_t len;

	errno = EAGAIN;
	if (queue->head == queue->tail)
		return -1;
	queue->head++;
	errno = datagram->error;
	if (!datagram->msg)
		return -1;
	len = nlmsg_hdr(datagram->msg)->nlmsg_len;
	memcpy(buf, nlmsg_hdr(datagram->msg), len);
	nlmsg_free(datagram->msg);
	from->nl_pid = datagram->port;
	return (ssize_t)len;
}

int setsockopt(int fd, int level, int name, const void *value, socklen_t len)
{
	return 0;
}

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

/* Stops at the first error. */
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

static struct datagram *notify(uint32_t id, uint32_t number)
{
	return push(&events, sample(DRM_TELEMETRY_CMD_SAMPLE_NTF, 0, id, number));
}

static void play(void)
{
	if (is("future")) {
		push(&events, device(FUTURE, 0, 1));
		push(&events, message(FAMILY_ID + 1, DRM_TELEMETRY_CMD_DEV_DEL_NTF, 0));
		notify(1, 2);
	} else if (is("not-the-kernel")) {
		push(&events, device(DRM_TELEMETRY_CMD_DEV_DEL_NTF, 0, 1))->port = 1234;
		notify(1, 99)->port = 1234;
		notify(1, 2);
	} else if (is("repeated")) {
		notify(1, 1);
		notify(1, 2);
		notify(1, 2);
	} else if (is("overrun") || is("overrun-asleep")) {
		/* The error overtakes what was queued. Then card1 left, and card3 came. */
		push(&events, NULL)->error = ENOBUFS;
		notify(2, 2);
		notify(2, 3);
		first_id = 2;
		last_id = 3;
		seq = 10;
		asleep = is("overrun-asleep");
	} else if (is("malformed")) {
		nlmsg_hdr(notify(1, 2)->msg)->nlmsg_len -= 4;
		notify(1, 3);
	}
}

int main(int argc, char **argv)
{
	struct drmtelem *ctx = drmtelem_new();
	int err;

	scenario = argc > 1 ? argv[1] : "";
	err = drmtelem_subscribe(ctx, DRMTELEM_SUBSCRIBE_SAMPLES);
	if (err) {
		printf("%s: %s; %s\n", strerror(-err), drmtelem_error(ctx),
		       drmtelem_device_at(ctx, 0) ? "some devices" : "no devices");
	} else {
		events_fd = drmtelem_fd(ctx);
		if (!drain(ctx)) {
			play();
			if (drain(ctx))
				drain(ctx);
		}
	}
	drmtelem_free(ctx);
	return 0;
}
